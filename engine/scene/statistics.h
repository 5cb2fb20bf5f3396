// Totals over the visible instances of a scene, so a mesh counts once for each instance.
#pragma once

#include "scene/scene_state.h"

uint64_t scene_count_primitives(const SceneState *scene, PrimitiveTopology topology);

// Of the triangles, in the model's units.
typedef struct SurfaceMeasures {
    double area;
    double volume; // 0 unless is_closed. Solids that overlap count separately
    // Every edge has a reverse with equal positions, in its own mesh or in one with the same transform.
    bool is_closed;
} SurfaceMeasures;

SurfaceMeasures scene_measure_surface(const SceneState *scene);

static inline double scene_compute_surface_area(const SceneState *scene) {
    return scene_measure_surface(scene).area;
}
