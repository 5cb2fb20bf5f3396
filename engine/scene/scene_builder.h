// Constructs a SceneAsset. Elements are indexed in the order in which they are added.
//
//     SceneAsset *asset = scene_asset_create(&error);
//     scene_asset_add_material(asset, material_get_default(), &error);
//     scene_asset_add_mesh_copy(asset, &(Mesh){.vertex_count = 3, .positions = positions, ...}, &error);
//     scene_asset_add_node(asset, "part", NO_INDEX, AFFINE_IDENTITY, &error);
//     scene_asset_attach_mesh(asset, 0, 0, &error);
//     SceneState *scene = scene_state_create(asset, &error);
#pragma once

#include "scene/scene_state.h"

[[nodiscard]] SceneAsset *scene_asset_create(Error *error);

// Takes ownership of the mesh's arrays, even on failure, and zeroes `mesh`. Computes the bounds, and
// generates normals for triangles that have none, which may add vertices.
[[nodiscard]] bool scene_asset_add_mesh(SceneAsset *asset, Mesh *mesh, Error *error);

// The same, but copies the arrays.
[[nodiscard]] bool scene_asset_add_mesh_copy(SceneAsset *asset, const Mesh *mesh, Error *error);

// `name` is copied and sanitised, and may be "". `parent` is an existing node, or NO_INDEX for a root.
[[nodiscard]] bool scene_asset_add_node(SceneAsset *asset, const char *name, uint32_t parent,
                                        Affine3d transform, Error *error);
[[nodiscard]] bool scene_asset_attach_mesh(SceneAsset *asset, uint32_t node, uint32_t mesh, Error *error);

// Copies and sanitises `name`, and sets `*offset` to its offset in SceneAsset.names.
[[nodiscard]] bool scene_asset_add_name(SceneAsset *asset, const char *name, uint32_t *offset, Error *error);

// Appends `count` elements to a pointer-free array, or fails at its `max_count`. The first returns the new,
// uninitialised elements, and the second copies them. scene_state_create validates their contents.
[[nodiscard]] void *scene_asset_extend_array(SceneAsset *asset, SceneArray array, uint64_t count,
                                             Error *error);
[[nodiscard]] bool scene_asset_append(SceneAsset *asset, SceneArray array, const void *elements,
                                      uint64_t count, Error *error);

[[nodiscard]] bool scene_asset_add_material(SceneAsset *asset, Material material, Error *error);

// Takes ownership of the texels, which come from malloc, even on failure.
[[nodiscard]] bool scene_asset_add_texture(SceneAsset *asset, Texture texture, Error *error);

// Copies `path`. It does not check for duplicates.
[[nodiscard]] bool scene_asset_add_dependency(SceneAsset *asset, const char *path, Error *error);

// Drops duplicates, and every warning after the first 40.
[[gnu::format(printf, 2, 3)]] void scene_asset_add_warning(SceneAsset *asset, const char *format, ...);
