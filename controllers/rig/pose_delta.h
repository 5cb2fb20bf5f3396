// The difference between two poses, in components that scale linearly. Scaling a delta toward zero
// interpolates between the poses, for smoothing and for transitions.
#pragma once

#include <tripod/helpers.h>

// Selects the invariants of the interpolation.
typedef struct PoseDeltaBasis {
    tripod_vec3 up;
    bool is_level;      // separates yaw about `up` from pitch, so that the horizon stays level
    bool is_eye_linear; // the eye moves in a straight line; otherwise it rotates about `anchor`
    bool is_dolly_zoom; // derives the field of view from the view's half height at the target
    tripod_vec3 anchor;
} PoseDeltaBasis;

typedef struct PoseDelta {
    double yaw;              // degrees about the world's up; may exceed 180
    tripod_vec3 rotation;    // the remaining rotation vector in camera space, in degrees; may exceed 180
    tripod_vec3 translation; // of the eye in world space, or of the anchor in camera space
    double distance, fov;
    double half_height; // of the view at the target; 0 unless `is_dolly_zoom`
} PoseDelta;

// Returns `to - from`. Of the rotations that differ by multiples of 360 degrees, it selects the one closest
// to `expected`.
PoseDelta pose_delta_compute(const PoseDeltaBasis *basis, const tripod_pose *from, const tripod_pose *to,
                             const PoseDelta *expected);

// Returns `to - delta`.
tripod_pose pose_subtract_delta(const PoseDeltaBasis *basis, const tripod_pose *to, const PoseDelta *delta);

// Returns `a * weight_a + b * weight_b`.
PoseDelta pose_delta_blend(const PoseDelta *a, double weight_a, const PoseDelta *b, double weight_b);

static inline PoseDelta pose_delta_scale(const PoseDelta *delta, double factor) {
    return pose_delta_blend(delta, factor, delta, 0);
}

// Whether the camera's right vector is horizontal and the camera is not upside down.
bool pose_is_level(const tripod_pose *pose, tripod_vec3 up);

// Whether the field of view and the distance change in opposite directions. Interpolating the two
// independently would then make the target's size on screen overshoot.
static inline bool pose_is_dolly_zoom(const tripod_pose *from, const tripod_pose *to) {
    return (to->fov - from->fov) * (to->distance - from->distance) < 0;
}

// Returns distance * tan(fov / 2).
static inline double pose_get_target_half_height(const tripod_pose *pose) {
    return tripod_pose_half_height(pose, pose->distance);
}

// Changes the field of view, and keeps the distance.
static inline void pose_set_target_half_height(tripod_pose *pose, double half_height) {
    pose->fov = 2 * atan(half_height / pose->distance) / TRIPOD_RADIANS;
}
