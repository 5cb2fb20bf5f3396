// The slab test of a ray against an AABB.
#pragma once

#include "math/aabb.h"

#include <glib.h>
#include <string.h>
#include <tripod/vector.h>

typedef struct SlabRay {
    double origin[3], inverse_direction[3];
    // For each axis, the byte offsets in an Aabb of the planes where the ray enters and exits the slab.
    size_t near_offsets[3], far_offsets[3];
    // Widens each slab, to cover rounding in the tests of a box's contents. It has the direction's sign.
    double padding[3];
} SlabRay;

typedef struct RayInterval {
    double t_min, t_max; // empty unless t_min <= t_max
} RayInterval;

// `max_coordinate` bounds the magnitude of the coordinates of the boxes that will be tested.
static inline SlabRay slab_ray_make(tripod_vec3 origin, tripod_vec3 direction, double max_coordinate) {
    SlabRay ray = {.origin = {origin.x, origin.y, origin.z},
                   .inverse_direction = {1 / direction.x, 1 / direction.y, 1 / direction.z}};
    double padding = 1e-12 * (max_coordinate + tripod_vec3_length(origin));
    for (int axis = 0; axis < 3; axis++) {
        // Infinity would give NaN for an origin on a slab's plane.
        ray.inverse_direction[axis] = CLAMP(ray.inverse_direction[axis], -1e200, 1e200);
        bool is_negative = ray.inverse_direction[axis] < 0;
        size_t min_offset = offsetof(Aabb, min) + axis * sizeof(float);
        size_t max_offset = offsetof(Aabb, max) + axis * sizeof(float);
        ray.near_offsets[axis] = is_negative ? max_offset : min_offset;
        ray.far_offsets[axis] = is_negative ? min_offset : max_offset;
        ray.padding[axis] = is_negative ? -padding : padding;
    }
    return ray;
}

static inline float aabb_get_plane(const Aabb *box, size_t offset) {
    float coordinate;
    memcpy(&coordinate, (const char *)box + offset, sizeof coordinate);
    return coordinate;
}

// The part of the ray from `t_min` on that is inside `box`. Rounding is monotonic, so the interval of a box
// contains the interval of every box inside it.
static inline RayInterval slab_ray_clip(const SlabRay *ray, const Aabb *box, double t_min) {
    RayInterval interval = {t_min, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        double near_plane = aabb_get_plane(box, ray->near_offsets[axis]) - ray->padding[axis];
        double far_plane = aabb_get_plane(box, ray->far_offsets[axis]) + ray->padding[axis];
        double t_near = (near_plane - ray->origin[axis]) * ray->inverse_direction[axis];
        double t_far = (far_plane - ray->origin[axis]) * ray->inverse_direction[axis];
        interval.t_min = MAX(t_near, interval.t_min);
        interval.t_max = MIN(t_far, interval.t_max);
    }
    return interval;
}

// The distance at which the ray enters `box`: 0 from inside, and INFINITY if it misses.
static inline double slab_ray_intersect_box(const SlabRay *ray, const Aabb *box) {
    RayInterval interval = slab_ray_clip(ray, box, 0);
    return interval.t_min <= interval.t_max ? interval.t_min : INFINITY;
}
