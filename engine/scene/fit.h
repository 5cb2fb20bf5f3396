// The geometry that a fitted view shows: the visible vertices, without distant outliers.
//
//     FitGeometry geometry = fit_geometry_compute(scene);
//     tripod_pose_fit_shape(&pose, &(tripod_scene){geometry.bounds.min, geometry.bounds.max, z_up},
//                           &(tripod_shape){&geometry, fit_geometry_find_extreme_point}, target, aspect);
#pragma once

#include "math/aabb.h"
#include "scene/scene_state.h"

typedef struct FitGeometry {
    const SceneState *scene;
    bool has_outliers;
    Aabb3d inlier_region; // set if has_outliers
    Aabb3d bounds;        // tight around the inliers
} FitGeometry;

// With no visible instance, the geometry is the scene's AABB. The result is valid until the scene's version
// changes.
FitGeometry fit_geometry_compute(const SceneState *scene);

// `geometry` is a FitGeometry; the signature is that of tripod_shape.find_extreme_point.
tripod_vec3 fit_geometry_find_extreme_point(void *geometry, tripod_vec3 direction);
