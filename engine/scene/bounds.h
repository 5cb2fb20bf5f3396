// The support function and the tight bounds of instanced meshes, in world space.
#pragma once

#include "math/aabb.h"
#include "scene/scene_state.h"

// The vertices of the visible instances. There must be at least one.
typedef struct InstanceGeometry {
    const SceneState *scene;
    const Aabb3d *region; // unless nullptr, vertices outside it are ignored
} InstanceGeometry;

// Returns a point whose dot product with `direction` is the vertices' maximum. It is NaN if a transform is
// not finite.
tripod_vec3 instance_geometry_find_extreme_point(const InstanceGeometry *geometry, tripod_vec3 direction);

Aabb3d instance_geometry_compute_bounds(const InstanceGeometry *geometry);
