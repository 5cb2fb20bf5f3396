// Loading from memory, and the invariants of scene_asset.h and mesh.h that every loaded scene must satisfy.
#pragma once

#include "formats/model.h"

static inline bool is_mesh_valid(const Mesh *mesh, const SceneAsset *asset) {
    bool is_valid = mesh->vertex_count > 0 && mesh->material < asset->material_count &&
                    (mesh->index_count == 0) == (mesh->topology == TOPOLOGY_POINTS) &&
                    mesh->index_count % topology_get_vertex_count(mesh->topology) == 0 &&
                    (mesh->normals || mesh->topology != TOPOLOGY_TRIANGLES);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        is_valid = is_valid && mesh->indices[i] < mesh->vertex_count;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3s normal = mesh->normals ? normal_unpack(mesh->normals[i]) : (vec3s){{1, 0, 0}};
        is_valid = is_valid && position_is_finite(mesh->positions[i]) &&
                   fabsf(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z - 1) < 0.01f &&
                   (!mesh->uvs[0] || isfinite(mesh->uvs[0][i].x * 0 + mesh->uvs[0][i].y * 0)) &&
                   (!mesh->colors || mesh->colors[i].a == 255); // only glTF has alpha, and no sample uses it
    }
    return is_valid;
}

static inline bool is_scene_valid(const SceneState *scene) {
    const SceneAsset *asset = scene->asset;
    bool is_valid = scene->instance_count > 0 && scene->min.x <= scene->max.x;
    for (uint32_t i = 0; i < asset->mesh_count; i++)
        is_valid = is_valid && is_mesh_valid(&asset->meshes[i], asset);
    for (uint32_t i = 0; i < asset->node_count; i++)
        is_valid = is_valid && (asset->nodes[i].parent < i || asset->nodes[i].parent == NO_INDEX);
    for (uint32_t i = 0; i < scene->instance_count; i++)
        is_valid = is_valid && scene->instances[i].mesh < asset->mesh_count &&
                   scene->instances[i].node < asset->node_count;
    return is_valid;
}

// `path` determines the format, and the directory of any material files.
static inline SceneState *read_bytes(const char *path, const void *bytes, size_t size, Error *error) {
    ModelRequest request = {.path = path, .importer_directory = "/nonexistent"};
    return model_read(&request, byte_source_from_memory(bytes, size), error);
}
