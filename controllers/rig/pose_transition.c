#include "pose_transition.h"

#include "pose_delta.h"

tripod_pose pose_transition_evaluate(const PoseTransition *transition, double time) {
    const tripod_pose *from = &transition->from, *to = &transition->to;
    if (time >= transition->end_time)
        return *to;
    double progress =
        tripod_smoothstep((time - transition->start_time) / (transition->end_time - transition->start_time));

    PoseDeltaBasis basis = {.up = transition->up,
                            .is_level =
                                pose_is_level(from, transition->up) && pose_is_level(to, transition->up),
                            .is_eye_linear = true};
    PoseDelta total = pose_delta_compute(&basis, from, to, &(PoseDelta){});
    PoseDelta remaining = pose_delta_scale(&total, 1 - progress);
    tripod_pose pose = pose_subtract_delta(&basis, to, &remaining);

    // The distance is interpolated geometrically, which gives a constant zoom rate. The target moves in
    // proportion to the distance, which bounds the scene's speed on screen during a close-up.
    double log_ratio = log(to->distance / from->distance);
    double target_progress =
        fabs(log_ratio) > 1e-9 ? expm1(log_ratio * progress) / expm1(log_ratio) : progress;
    pose.distance = from->distance * exp(log_ratio * progress);
    pose.eye = tripod_vec3_mix(tripod_pose_target(from), tripod_pose_target(to), target_progress);
    tripod_pose_move(&pose, 0, 0, -pose.distance);

    if (pose_is_dolly_zoom(from, to)) {
        double start_height = pose_get_target_half_height(from), end_height = pose_get_target_half_height(to);
        pose_set_target_half_height(&pose, start_height * pow(end_height / start_height, progress));
    }
    return pose;
}
