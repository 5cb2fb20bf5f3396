// Small scenes for tests.
#pragma once

#include "check.h"
#include "scene/scene_builder.h"

#include <glib.h>

// Attaches `mesh` to a new, unnamed root node.
static inline bool add_instance(SceneAsset *asset, uint32_t mesh, Affine3d transform) {
    Error error;
    return scene_asset_add_node(asset, "", NO_INDEX, transform, &error) &&
           scene_asset_attach_mesh(asset, asset->node_count - 1, mesh, &error);
}

// Copies `mesh`, with one instance for each of `transforms`, or one untransformed instance if
// `transform_count` is 0.
static inline SceneState *create_mesh_scene(Mesh mesh, bool double_sided, const Affine3d *transforms,
                                            size_t transform_count) {
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    Material material = material_get_default();
    material.double_sided = double_sided;
    require(asset && scene_asset_add_material(asset, material, &error) &&
            scene_asset_add_mesh_copy(asset, &mesh, &error));
    for (size_t i = 0; i < MAX(transform_count, 1); i++)
        require(add_instance(asset, 0, transform_count ? transforms[i] : AFFINE_IDENTITY));
    SceneState *scene = scene_state_create(asset, &error);
    require(scene);
    return scene;
}

// A heightfield of `cell_count` by `cell_count` unit cells over x and y, facing +z. `get_height` may be
// nullptr. Free it with mesh_deinit.
static inline Mesh create_grid_mesh(uint32_t cell_count, float (*get_height)(float x, float y)) {
    uint32_t row_length = cell_count + 1;
    Mesh mesh = {.vertex_count = row_length * row_length,
                 .positions = calloc((size_t)row_length * row_length, sizeof(vec3s)),
                 .indices = calloc((size_t)cell_count * cell_count * 6, sizeof(uint32_t))};
    require(mesh.positions && mesh.indices);
    for (uint32_t y = 0; y < row_length; y++) {
        for (uint32_t x = 0; x < row_length; x++) {
            uint32_t i = y * row_length + x;
            mesh.positions[i] = (vec3s){{x, y, get_height ? get_height(x, y) : 0}};
            if (x == cell_count || y == cell_count)
                continue;
            memcpy(mesh.indices + mesh.index_count,
                   (uint32_t[]){i, i + 1, i + row_length + 1, i, i + row_length + 1, i + row_length},
                   sizeof(uint32_t[6]));
            mesh.index_count += 6;
        }
    }
    return mesh;
}
