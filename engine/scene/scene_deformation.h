// A SceneState's deformed meshes. Private to the scene module.
#pragma once

#include "scene/scene_state.h"

// Creates the deformed meshes, and points their instances at them. Meshes of `asset` that can never deform
// lose their deformer_vertices, and so count as static.
[[nodiscard]] bool scene_deformation_init(SceneState *scene, SceneAsset *asset, Error *error);
void scene_deformation_deinit(SceneState *scene);

// Deforms `deformed_meshes[index]` by the current world transforms and morph weights.
void scene_deformation_update(SceneState *scene, uint32_t index);

// For an asset without clips: moves each deformed mesh that has one instance into the asset, so that it gets
// LODs like any static mesh. Call it before another thread can read the asset.
[[nodiscard]] bool scene_deformation_bake(SceneState *scene, SceneAsset *asset, Error *error);

// From a skinned instance's deformed positions to world space. It translates to the first joint, which keeps
// the positions precise, and reflects if the skin is mirrored, which keeps their winding counter-clockwise.
Affine3d scene_deformation_compute_skin_transform(const SceneState *scene, uint32_t instance);
