#include "formats/mesh_builder/submesh_partition.h"

#include "base/array.h"
#include "scene/scene_builder.h"

typedef struct Partition {
    const MeshBuilder *builder;
    const Mesh *mesh;
    uint32_t *remap;          // new vertex indices plus one; all zero between submeshes
    uint32_t *source_indices; // its inverse
} Partition;

typedef struct IndexList {
    uint32_t *indices;
    uint32_t count;
} IndexList;

static bool add_mesh(const MeshBuilder *builder, Mesh *mesh, uint32_t key) {
    SceneAsset *asset = builder->context->asset;
    Error *error = builder->context->error;
    const Submesh *submesh = builder->parts ? part_table_get_submesh(builder->parts, key) : nullptr;
    mesh->material = submesh ? submesh->material : key;
    mesh->origin = builder->origin;
    mesh->deformer = builder->deformer;
    if (mesh->topology == TOPOLOGY_POINTS) {
        g_clear_pointer(&mesh->indices, free);
        mesh->index_count = 0;
    }
    // These two arrays grew geometrically, so they are shrunk to fit.
    return array_resize(&mesh->positions, mesh->vertex_count, sizeof(vec3s), error) &&
           (!mesh->indices || array_resize(&mesh->indices, mesh->index_count, sizeof(uint32_t), error)) &&
           scene_asset_add_mesh(asset, mesh, error) &&
           (!submesh || scene_asset_attach_mesh(asset, submesh->node, asset->mesh_count - 1, error));
}

// Takes ownership of the list's indices.
static bool add_submesh(const Partition *partition, IndexList *list, uint32_t key) {
    Mesh submesh = {.topology = partition->mesh->topology,
                    .index_count = list->count,
                    .indices = g_steal_pointer(&list->indices)};
    uint32_t vertex_count = 0, *remap = partition->remap;
    for (size_t i = 0; i < submesh.index_count; i++) {
        uint32_t vertex = submesh.indices[i];
        if (!remap[vertex]) {
            partition->source_indices[vertex_count] = vertex;
            remap[vertex] = ++vertex_count;
        }
        submesh.indices[i] = remap[vertex] - 1;
    }
    for (uint32_t i = 0; i < vertex_count; i++)
        remap[partition->source_indices[i]] = 0;
    bool ok = mesh_copy_vertices(&submesh, partition->mesh, partition->source_indices, vertex_count,
                                 partition->builder->context->error) &&
              add_mesh(partition->builder, &submesh, key);
    mesh_deinit(&submesh);
    return ok;
}

bool add_submeshes(const MeshBuilder *builder, Mesh *mesh, uint32_t *keys) {
    Error *error = builder->context->error;
    uint32_t default_key = builder->parts ? 0 : builder->default_material;
    if (!keys)
        return add_mesh(builder, mesh, default_key);
    uint32_t key_count =
        builder->parts ? builder->parts->submeshes->len : builder->context->asset->material_count;
    g_autofree IndexList *lists = array_create_zeroed(key_count, sizeof *lists, error);
    g_autofree uint32_t *remap = array_create_zeroed(mesh->vertex_count, sizeof *remap, error);
    g_autofree uint32_t *source_indices = array_create(mesh->vertex_count, sizeof *source_indices, error);
    if (!lists || !remap || !source_indices)
        return false;
    for (size_t i = 0; i < mesh->index_count; i++) {
        keys[i] = keys[i] == NO_INDEX ? default_key : keys[i];
        lists[keys[i]].count++;
    }
    bool ok = true;
    for (uint32_t key = 0; ok && key < key_count; key++) {
        if (lists[key].count == 0)
            continue;
        lists[key] = (IndexList){.indices = array_create(lists[key].count, sizeof(uint32_t), error)};
        ok = lists[key].indices != nullptr;
    }
    for (size_t i = 0; ok && i < mesh->index_count; i++)
        lists[keys[i]].indices[lists[keys[i]].count++] = mesh->indices[i];
    g_clear_pointer(&mesh->indices, free); // lowers the peak
    Partition partition = {builder, mesh, remap, source_indices};
    for (uint32_t key = 0; key < key_count; key++) {
        ok = ok && (lists[key].count == 0 || add_submesh(&partition, &lists[key], key));
        free(lists[key].indices);
    }
    return ok;
}
