#include "formats/obj/obj_groups.h"

static constexpr int MAX_GROUP_NAME_COUNT = 32; // in one statement

void obj_groups_deinit(ObjGroups *groups) {
    g_clear_pointer(&groups->object_name, g_free);
    g_clear_pointer(&groups->group_names, g_free);
}

// An object ends the current group, unless that group was named just before it.
void obj_groups_read_object(ObjGroups *groups, Stream *stream) {
    g_free(groups->object_name);
    groups->object_name = stream_read_name(stream);
    if (groups->is_group_used)
        g_clear_pointer(&groups->group_names, g_free);
}

void obj_groups_read_group(ObjGroups *groups, Stream *stream) {
    g_free(groups->group_names);
    groups->group_names = stream_read_name(stream);
    groups->is_group_used = false;
}

// "g bolt wheel" is either membership of two groups, which exporters list innermost first, or one name with a
// space. The path "wheel/bolt/bolt wheel" lets all three names select the faces.
bool obj_groups_select_node(ObjGroups *groups, PartTable *parts, uint32_t *node) {
    *node = ROOT_NODE;
    groups->is_group_used = true;
    if (groups->object_name && !part_table_select_child(parts, groups->object_name, node))
        return false;
    if (!groups->group_names || g_strcmp0(groups->group_names, groups->object_name) == 0)
        return true;
    g_auto(GStrv) names = g_strsplit_set(groups->group_names, " \t", MAX_GROUP_NAME_COUNT);
    for (guint i = names[0] && names[1] ? g_strv_length(names) : 0; i > 0; i--)
        if (!part_table_select_child(parts, names[i - 1], node))
            return false;
    return part_table_select_child(parts, groups->group_names, node);
}
