// Read-only queries of the pose and its motion.
#include "rig_state.h"

tripod_pose tripod_rig_pose(const tripod_rig *rig) {
    if (rig->is_in_transition)
        return pose_transition_evaluate(&rig->transition, rig->time);
    tripod_pose pose = rig->smoother.displayed;
    if (rig->roll != 0) {
        double roll =
            rig->roll * (1 - tripod_smoothstep((rig->time - rig->roll_start_time) / ROLL_REMOVAL_DURATION));
        pose.orientation =
            tripod_quat_multiply(pose.orientation, tripod_quat_about((tripod_vec3){0, 0, 1}, roll));
    }
    return pose;
}

tripod_pose tripod_rig_get_destination(const tripod_rig *rig) {
    return rig->is_in_transition ? rig->transition.to : rig->smoother.goal;
}

bool tripod_rig_moving(const tripod_rig *rig) {
    return rig->is_in_transition || rig->smoother.is_moving || rig->roll != 0 || rig_needs_time_steps(rig) ||
           rig->time < rig->pivot_marker_end_time;
}

bool tripod_rig_turning(const tripod_rig *rig, tripod_vec3 *pivot) {
    *pivot = rig->pivot;
    return rig->input.is_rotating || rig->time < rig->pivot_marker_end_time;
}
