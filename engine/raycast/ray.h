// The input and the result of a ray query.
#pragma once

#include <stdint.h>
#include <tripod/controller.h>

// The cone in which a ray hits points and lines, which have no area. At a distance d from the ray's origin
// its radius is `radius + slope * d`, in world units. Neither is negative. If both are 0, only triangles are
// hit.
typedef struct RayTolerance {
    double radius, slope;
} RayTolerance;

// A few pixels of a view that is `viewport_height` pixels tall: a cone in perspective, else a cylinder.
RayTolerance ray_tolerance_from_view(const tripod_pose *pose, double viewport_height);

typedef struct Ray {
    tripod_vec3 origin;
    tripod_vec3 direction; // distances are in multiples of its length
    double max_distance;   // may be INFINITY
    RayTolerance tolerance;
} Ray;

// Whether the origin and the direction are finite, and the direction is not zero.
bool ray_is_valid(tripod_vec3 origin, tripod_vec3 direction);

typedef struct RayHit {
    double distance;    // for a point or a line, that of its projection onto the ray
    tripod_vec3 normal; // unit, facing the ray's origin; for a point or a line, opposite to the ray
    uint32_t instance;  // into SceneState.instances
    uint32_t primitive; // in the instance's mesh
} RayHit;

// A total order, which makes the closest hit independent of the order of traversal.
static inline bool ray_hit_is_closer(const RayHit *hit, const RayHit *other) {
    if (hit->distance != other->distance)
        return hit->distance < other->distance;
    return hit->instance != other->instance ? hit->instance < other->instance
                                            : hit->primitive < other->primitive;
}
