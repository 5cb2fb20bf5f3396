// Double-precision vectors and quaternions for cameras.
#ifndef TRIPOD_VECTOR_H
#define TRIPOD_VECTOR_H

#include <math.h>
#include <tripod/controller.h>

#define TRIPOD_RADIANS (3.14159265358979323846 / 180) // radians per degree

static inline tripod_vec3 tripod_vec3_make(double x, double y, double z) {
    tripod_vec3 v = {x, y, z};
    return v;
}

static inline tripod_vec3 tripod_vec3_add(tripod_vec3 a, tripod_vec3 b) {
    return tripod_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline tripod_vec3 tripod_vec3_sub(tripod_vec3 a, tripod_vec3 b) {
    return tripod_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline tripod_vec3 tripod_vec3_scale(tripod_vec3 v, double factor) {
    return tripod_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

// Multiply-add: from + direction * amount.
static inline tripod_vec3 tripod_vec3_along(tripod_vec3 from, tripod_vec3 direction, double amount) {
    return tripod_vec3_add(from, tripod_vec3_scale(direction, amount));
}

// Linear interpolation.
static inline tripod_vec3 tripod_vec3_mix(tripod_vec3 from, tripod_vec3 to, double fraction) {
    return tripod_vec3_along(from, tripod_vec3_sub(to, from), fraction);
}

static inline double tripod_vec3_dot(tripod_vec3 a, tripod_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tripod_vec3 tripod_vec3_cross(tripod_vec3 a, tripod_vec3 b) {
    return tripod_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double tripod_vec3_length(tripod_vec3 v) {
    return sqrt(tripod_vec3_dot(v, v));
}

static inline double tripod_vec3_distance(tripod_vec3 a, tripod_vec3 b) {
    return tripod_vec3_length(tripod_vec3_sub(a, b));
}

// In degrees; accurate for tiny angles too.
static inline double tripod_vec3_angle(tripod_vec3 a, tripod_vec3 b) {
    return atan2(tripod_vec3_length(tripod_vec3_cross(a, b)), tripod_vec3_dot(a, b)) / TRIPOD_RADIANS;
}

// The projection of `v` onto the plane with the given unit normal.
static inline tripod_vec3 tripod_vec3_flatten(tripod_vec3 v, tripod_vec3 normal) {
    return tripod_vec3_along(v, normal, -tripod_vec3_dot(v, normal));
}

// The zero vector stays zero.
static inline tripod_vec3 tripod_vec3_normalize(tripod_vec3 v) {
    double length = tripod_vec3_length(v);
    return length > 0 ? tripod_vec3_scale(v, 1 / length) : v;
}

static inline tripod_vec3 tripod_quat_rotate(tripod_quat q, tripod_vec3 v) {
    tripod_vec3 axis = {q.x, q.y, q.z};
    tripod_vec3 twice = tripod_vec3_scale(tripod_vec3_cross(axis, v), 2);
    return tripod_vec3_add(tripod_vec3_add(v, tripod_vec3_scale(twice, q.w)), tripod_vec3_cross(axis, twice));
}

static inline bool tripod_quat_equal(tripod_quat a, tripod_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

// The Hamilton product: the rotation `first`, then `second`.
static inline tripod_quat tripod_quat_multiply(tripod_quat second, tripod_quat first) {
    tripod_quat q = {second.w * first.x + second.x * first.w + second.y * first.z - second.z * first.y,
                     second.w * first.y - second.x * first.z + second.y * first.w + second.z * first.x,
                     second.w * first.z + second.x * first.y - second.y * first.x + second.z * first.w,
                     second.w * first.w - second.x * first.x - second.y * first.y - second.z * first.z};
    return q;
}

static inline tripod_quat tripod_quat_inverse(tripod_quat unit) {
    tripod_quat q = {-unit.x, -unit.y, -unit.z, unit.w};
    return q;
}

static inline double tripod_quat_length(tripod_quat q) {
    return sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

static inline tripod_quat tripod_quat_normalize(tripod_quat q) {
    double scale = 1 / tripod_quat_length(q);
    tripod_quat unit = {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
    return unit;
}

// From an axis and an angle: counter-clockwise as seen from the tip of the unit axis.
static inline tripod_quat tripod_quat_about(tripod_vec3 axis, double degrees) {
    double half = degrees * TRIPOD_RADIANS / 2;
    tripod_vec3 v = tripod_vec3_scale(axis, sin(half));
    tripod_quat q = {v.x, v.y, v.z, cos(half)};
    return q;
}

// From a rotation vector (a "turn"), which is axis * degrees.
static inline tripod_quat tripod_quat_from_turn(tripod_vec3 turn) {
    return tripod_quat_about(tripod_vec3_normalize(turn), tripod_vec3_length(turn));
}

// To the rotation vector of the shortest arc.
static inline tripod_vec3 tripod_quat_to_turn(tripod_quat q) {
    tripod_vec3 axis = {q.x, q.y, q.z};
    double degrees = 2 * atan2(tripod_vec3_length(axis), fabs(q.w)) / TRIPOD_RADIANS;
    return tripod_vec3_scale(tripod_vec3_normalize(axis), q.w < 0 ? -degrees : degrees);
}

// From a rotation matrix, whose columns are three orthonormal, right-handed axes.
static inline tripod_quat tripod_quat_from_axes(tripod_vec3 x, tripod_vec3 y, tripod_vec3 z) {
    // Each row is the result scaled by one of its components; the longest is the most accurate.
    tripod_quat rows[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                           {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                           {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                           {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (tripod_quat_length(rows[i]) > tripod_quat_length(rows[best]))
            best = i;
    return tripod_quat_normalize(rows[best]);
}

#endif
