#include "pose_delta.h"

static double unwrap_angle(double degrees, double expected) {
    return degrees + 360 * round((expected - degrees) / 360);
}

static tripod_vec3 unwrap_rotation(tripod_vec3 rotation, tripod_vec3 expected) {
    double degrees = tripod_vec3_length(rotation);
    tripod_vec3 axis = tripod_vec3_normalize(degrees > 1e-9 ? rotation : expected);
    return tripod_vec3_scale(axis, unwrap_angle(degrees, tripod_vec3_dot(expected, axis)));
}

// The twist about `up` of a swing-twist decomposition, in degrees. A swing of 180 degrees has none.
static double extract_yaw(tripod_quat rotation, tripod_vec3 up) {
    double along_up = tripod_vec3_dot((tripod_vec3){rotation.x, rotation.y, rotation.z}, up);
    return fabs(along_up) + fabs(rotation.w) < 1e-9 ? 0 : 2 * atan2(along_up, rotation.w) / TRIPOD_RADIANS;
}

PoseDelta pose_delta_compute(const PoseDeltaBasis *basis, const tripod_pose *from, const tripod_pose *to,
                             const PoseDelta *expected) {
    PoseDelta delta = {.distance = to->distance - from->distance, .fov = to->fov - from->fov};
    if (basis->is_dolly_zoom)
        delta.half_height = pose_get_target_half_height(to) - pose_get_target_half_height(from);

    tripod_quat inverse_from = tripod_quat_inverse(from->orientation), without_yaw = to->orientation;
    if (basis->is_level) {
        delta.yaw = unwrap_angle(extract_yaw(tripod_quat_multiply(to->orientation, inverse_from), basis->up),
                                 expected->yaw);
        without_yaw = tripod_quat_multiply(tripod_quat_about(basis->up, -delta.yaw), without_yaw);
    }
    delta.rotation = unwrap_rotation(tripod_quat_to_turn(tripod_quat_multiply(inverse_from, without_yaw)),
                                     expected->rotation);
    delta.translation = basis->is_eye_linear ? tripod_vec3_sub(to->eye, from->eye)
                                             : tripod_vec3_sub(tripod_pose_local(to, basis->anchor),
                                                               tripod_pose_local(from, basis->anchor));
    return delta;
}

tripod_pose pose_subtract_delta(const PoseDeltaBasis *basis, const tripod_pose *to, const PoseDelta *delta) {
    tripod_pose pose = *to;
    pose.distance -= delta->distance;
    if (basis->is_dolly_zoom)
        pose_set_target_half_height(&pose, pose_get_target_half_height(to) - delta->half_height);
    else
        pose.fov -= delta->fov;

    tripod_quat without_rotation =
        tripod_quat_multiply(to->orientation, tripod_quat_inverse(tripod_quat_from_turn(delta->rotation)));
    pose.orientation = tripod_quat_multiply(tripod_quat_about(basis->up, -delta->yaw), without_rotation);
    if (basis->is_eye_linear) {
        pose.eye = tripod_vec3_sub(to->eye, delta->translation);
    } else {
        tripod_vec3 local_anchor = tripod_vec3_sub(tripod_pose_local(to, basis->anchor), delta->translation);
        pose.eye = tripod_vec3_sub(basis->anchor, tripod_quat_rotate(pose.orientation, local_anchor));
    }
    return pose;
}

PoseDelta pose_delta_blend(const PoseDelta *a, double weight_a, const PoseDelta *b, double weight_b) {
    return (PoseDelta){
        .yaw = a->yaw * weight_a + b->yaw * weight_b,
        .rotation = tripod_vec3_along(tripod_vec3_scale(a->rotation, weight_a), b->rotation, weight_b),
        .translation =
            tripod_vec3_along(tripod_vec3_scale(a->translation, weight_a), b->translation, weight_b),
        .distance = a->distance * weight_a + b->distance * weight_b,
        .fov = a->fov * weight_a + b->fov * weight_b,
        .half_height = a->half_height * weight_a + b->half_height * weight_b,
    };
}

bool pose_is_level(const tripod_pose *pose, tripod_vec3 up) {
    tripod_vec3 local_up = tripod_quat_rotate(tripod_quat_inverse(pose->orientation), up);
    return fabs(local_up.x) < 1e-9 && local_up.y > -1e-9;
}
