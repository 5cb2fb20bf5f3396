#pragma once

#include "math/affine.h"

#include <stdint.h>

// A mesh at its node's world transform: what the renderer and the raycaster consume.
typedef struct MeshInstance {
    Affine3d transform; // from the mesh's positions to world space
    uint64_t version;   // SceneState.version when any field, or its deformed mesh, last changed
    uint32_t mesh;      // for scene_state_get_mesh_at
    uint32_t material;  // in SceneState.materials; a variant may make it differ from the mesh's
    uint32_t node;
    bool visible;
} MeshInstance;
