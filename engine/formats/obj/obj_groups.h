// OBJ's `o` and `g` statements, as nodes: the file, then the object, then the group.
#pragma once

#include "formats/common/stream.h"
#include "formats/mesh_builder/part_table.h"

// Zero-initialise it.
typedef struct ObjGroups {
    char *object_name, *group_names; // the arguments of the last `o` and `g`; may be nullptr
    bool is_group_used;
} ObjGroups;

void obj_groups_deinit(ObjGroups *groups);

// These read the rest of the statement.
void obj_groups_read_object(ObjGroups *groups, Stream *stream);
void obj_groups_read_group(ObjGroups *groups, Stream *stream);

// Sets `*node` for the next primitives. Nodes are added only here, so an empty group has none.
[[nodiscard]] bool obj_groups_select_node(ObjGroups *groups, PartTable *parts, uint32_t *node);
