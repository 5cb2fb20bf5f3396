// An eased interpolation between two poses over a fixed duration, by the shortest rotation. The public API
// calls it a flight.
#pragma once

#include <tripod/controller.h>

typedef struct PoseTransition {
    tripod_pose from, to;
    tripod_vec3 up;
    double start_time, end_time;
} PoseTransition;

tripod_pose pose_transition_evaluate(const PoseTransition *transition, double time);
