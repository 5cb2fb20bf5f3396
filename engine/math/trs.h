// A transform as translation, rotation and scale, which can be interpolated.
#pragma once

#include "math/affine.h"

typedef struct Trs {
    tripod_vec3 translation;
    tripod_quat rotation; // unit
    tripod_vec3 scale;
} Trs;

static constexpr Trs TRS_IDENTITY = {.rotation.w = 1, .scale = {1, 1, 1}};

// Scales, then rotates, then translates.
static inline Affine3d affine_from_trs(const Trs *trs) {
    double x = trs->rotation.x, y = trs->rotation.y, z = trs->rotation.z, w = trs->rotation.w;
    tripod_vec3 s = trs->scale, t = trs->translation;
    return (Affine3d){{
        {(1 - 2 * (y * y + z * z)) * s.x, 2 * (x * y - z * w) * s.y, 2 * (x * z + y * w) * s.z, t.x},
        {2 * (x * y + z * w) * s.x, (1 - 2 * (x * x + z * z)) * s.y, 2 * (y * z - x * w) * s.z, t.y},
        {2 * (x * z - y * w) * s.x, 2 * (y * z + x * w) * s.y, (1 - 2 * (x * x + y * y)) * s.z, t.z},
    }};
}
