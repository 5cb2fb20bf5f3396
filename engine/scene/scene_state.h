// The mutable state of a SceneAsset: the pose, the visibility and the animated values, and the flat instance
// array that is derived from them. One thread owns it; worker threads may read only `asset`.
//
// Call the setters, then scene_state_update; or call scene_state_animate. A consumer that caches derived data
// stores the `version` that it saw, and later refreshes only what has a greater one.
#pragma once

#include "scene/mesh_instance.h"
#include "scene/scene_asset.h"

typedef struct NodeState {
    Affine3d local_transform, world_transform;
    bool hidden;         // by the user
    bool meshes_hidden;  // by the user; affects only its own attachments
    bool hidden_by_file; // at rest, or by the animation
    bool visible;        // neither this node nor any ancestor is hidden
    bool dirty;          // changed since the last update
} NodeState;

// A skinned or morphed copy of an asset's mesh. Only its positions, normals, tangents and bounds differ.
typedef struct DeformedMesh {
    Mesh mesh;
    uint64_t version;    // SceneState.version when it last changed
    uint32_t attachment; // the first of the consecutive attachments that share it
    bool is_valid;       // all positions are finite; otherwise its instances are not visible
} DeformedMesh;

typedef struct ClipPlayback ClipPlayback;

typedef struct SceneState {
    const SceneAsset *asset;
    uint64_t version; // starts at 1, and increases with each update that changes anything

    NodeState *nodes;        // parallel to asset->nodes
    MeshInstance *instances; // parallel to asset->attachments, so hiding a node changes no index
    uint32_t instance_count, visible_instance_count;

    // Fixed in number. MeshInstance.mesh refers to these from asset->mesh_count on.
    DeformedMesh *deformed_meshes;
    uint32_t deformed_mesh_count;

    // The current values, parallel to the asset's arrays. Animation changes only their floats.
    Material *materials;
    uint64_t *material_versions; // SceneState.version when each last changed
    SceneCamera *cameras;
    SceneLight *lights;
    float *morph_weights;

    uint32_t clip; // NO_INDEX for the rest pose
    double time;   // in the clip, in seconds
    ClipPlayback *playback;

    // A world-space AABB that contains the visible instances. scene_state_update makes it tight, and
    // scene_state_animate only grows it, so the grid and the depth range stay steady during playback.
    tripod_vec3 min, max;
    bool has_tight_bounds;
} SceneState;

// Takes ownership of `asset`, even on failure, and shows its rest pose. Fails if the asset is invalid or has
// no mesh attachment, or if the bounds are not finite.
[[nodiscard]] SceneState *scene_state_create(SceneAsset *asset, Error *error);

// The default scene: a cube of side 2 at the origin.
[[nodiscard]] SceneState *scene_state_create_cube(Error *error);

// Also destroys the asset. Accepts nullptr.
void scene_state_destroy(SceneState *scene);

// Hiding a node hides its subtree.
void scene_state_set_node_hidden(SceneState *scene, uint32_t node, bool hidden);
// Hides only the node's own meshes, and not those of its descendants.
void scene_state_set_node_meshes_hidden(SceneState *scene, uint32_t node, bool hidden);
void scene_state_set_node_transform(SceneState *scene, uint32_t node, Affine3d local_transform);

// Selects a material variant, or the default materials for NO_INDEX.
[[nodiscard]] bool scene_state_set_variant(SceneState *scene, uint32_t variant, Error *error);

// Restores what the previous clip changed, then poses the scene at `time` in `clip`, or at rest for NO_INDEX.
[[nodiscard]] bool scene_state_set_clip(SceneState *scene, uint32_t clip, double time, Error *error);

// Propagates the setters' changes to the descendants, the instances and the deformed meshes, and makes the
// bounds tight unless no instance is visible.
void scene_state_update(SceneState *scene);

// Poses the scene at `time` in the current clip, clamped to its keys; no scene_state_update is needed. The
// cost depends only on what the clip animates.
void scene_state_animate(SceneState *scene, double time);

// Meshes are numbered through the asset's, then the deformed ones.
static inline uint32_t scene_state_get_mesh_count(const SceneState *scene) {
    return scene->asset->mesh_count + scene->deformed_mesh_count;
}

static inline const Mesh *scene_state_get_mesh_at(const SceneState *scene, uint32_t mesh) {
    uint32_t static_count = scene->asset->mesh_count;
    return mesh < static_count ? &scene->asset->meshes[mesh]
                               : &scene->deformed_meshes[mesh - static_count].mesh;
}

static inline const Mesh *scene_state_get_mesh(const SceneState *scene, const MeshInstance *instance) {
    return scene_state_get_mesh_at(scene, instance->mesh);
}
