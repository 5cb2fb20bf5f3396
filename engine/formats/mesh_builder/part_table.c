#include "formats/mesh_builder/part_table.h"

#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

bool add_root_node(const LoadContext *context) {
    g_autofree char *name = g_path_get_basename(context->request->path);
    return scene_asset_add_node(context->asset, name, NO_INDEX, AFFINE_IDENTITY, context->error);
}

static guint hash_submesh(const void *key) {
    const Submesh *submesh = key;
    return submesh->node * 0x9E3779B1u + submesh->material;
}

static gboolean are_submeshes_equal(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Submesh)) == 0;
}

bool part_table_init(PartTable *table, LoadContext *context) {
    *table = (PartTable){.context = context,
                         .submeshes = g_array_new(FALSE, FALSE, sizeof(Submesh)),
                         .submesh_indices =
                             g_hash_table_new_full(hash_submesh, are_submeshes_equal, g_free, g_free),
                         .node_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return add_root_node(context);
}

void part_table_deinit(PartTable *table) {
    g_clear_pointer(&table->submeshes, g_array_unref);
    g_clear_pointer(&table->submesh_indices, g_hash_table_unref);
    g_clear_pointer(&table->node_indices, g_hash_table_unref);
}

bool part_table_select_child(PartTable *table, const char *name, uint32_t *node) {
    SceneAsset *asset = table->context->asset;
    if (!*name)
        return true;
    g_autofree char *key = g_strdup_printf("%u/%.*s", *node, (int)MAX_NODE_NAME_LENGTH, name);
    const uint32_t *existing_node = g_hash_table_lookup(table->node_indices, key);
    if (existing_node) {
        *node = *existing_node;
        return true;
    }
    if (asset->node_count > MAX_PART_COUNT) {
        scene_asset_add_warning(asset, "the file has more than %u named parts; the rest have no nodes",
                                MAX_PART_COUNT);
        return true;
    }
    if (!scene_asset_add_node(asset, strchr(key, '/') + 1, *node, AFFINE_IDENTITY, table->context->error))
        return false;
    *node = asset->node_count - 1;
    g_hash_table_insert(table->node_indices, g_steal_pointer(&key), g_memdup2(node, sizeof *node));
    return true;
}

uint32_t part_table_intern_submesh(PartTable *table, Submesh submesh) {
    const uint32_t *existing_index = g_hash_table_lookup(table->submesh_indices, &submesh);
    if (existing_index)
        return *existing_index;
    uint32_t index = table->submeshes->len;
    g_array_append_val(table->submeshes, submesh);
    g_hash_table_insert(table->submesh_indices, g_memdup2(&submesh, sizeof submesh),
                        g_memdup2(&index, sizeof index));
    return index;
}
