// Intersection of points and lines with a ray's tolerance cone.
//
// The tests run in ray space, where the ray is the positive z axis, z is the distance along it, and x and y
// are in world units. The primitives are transformed, not the ray, so the cone stays circular under any
// scale.
#pragma once

#include "raycast/closest_hit.h"

typedef struct RayCone {
    Affine3d to_ray_space; // from world space, relative to the ray's origin
    tripod_vec3 origin;
    double radius, slope; // the radius at z is `radius + slope * z`
} RayCone;

RayCone ray_cone_make(const Ray *ray);

static inline double ray_cone_get_radius(const RayCone *cone, double distance) {
    return cone->radius + cone->slope * distance;
}

// A lower bound of the distance of any hit inside `box`, whose coordinates are relative to `box_origin` in
// world space. INFINITY if there is none.
double ray_cone_intersect_box(const RayCone *cone, const Aabb *box, tripod_vec3 box_origin);

// These replace `closest` with any closer hit, but do not set its normal.
void intersect_line_instance(const InstanceTarget *target, const RayCone *cone, RayHit *closest);

// `point_spacing` is the mesh's estimate_point_spacing. The ray also hits where the points of a surface
// enclose it, so that it does not reach a farther surface through the gaps between them.
void intersect_point_instance(const InstanceTarget *target, const RayCone *cone, double point_spacing,
                              RayHit *closest);
