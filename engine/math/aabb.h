// Axis-aligned bounding boxes.
#pragma once

#include "math/affine.h"

typedef struct Aabb {
    vec3s min, max;
} Aabb;

typedef struct Aabb3d {
    tripod_vec3 min, max;
} Aabb3d;

static inline bool aabb3d_contains_point(const Aabb3d *box, tripod_vec3 point) {
    return point.x >= box->min.x && point.y >= box->min.y && point.z >= box->min.z && point.x <= box->max.x &&
           point.y <= box->max.y && point.z <= box->max.z;
}

static inline Aabb3d aabb3d_merge(Aabb3d a, Aabb3d b) {
    return (Aabb3d){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y,
                     a.min.z < b.min.z ? a.min.z : b.min.z},
                    {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y,
                     a.max.z > b.max.z ? a.max.z : b.max.z}};
}

// The AABB of the transformed box.
static inline Aabb3d aabb_transform(Aabb box, const Affine3d *transform) {
    double min[3], max[3];
    for (int row = 0; row < 3; row++) {
        min[row] = max[row] = transform->rows[row][3];
        for (int i = 0; i < 3; i++) {
            double a = transform->rows[row][i] * box.min.raw[i], b = transform->rows[row][i] * box.max.raw[i];
            min[row] += a < b ? a : b;
            max[row] += a > b ? a : b;
        }
    }
    return (Aabb3d){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}
