// Exponential smoothing, in closed form: the displayed pose converges on the goal, then snaps to it exactly.
// In each function, `damping` is the time constant in seconds, and 0 disables smoothing.
#pragma once

#include "pose_delta.h"

typedef struct PoseSmoother {
    tripod_pose goal, displayed;
    PoseDeltaBasis basis;
    PoseDelta residual; // goal - displayed
    bool is_moving;
    double scene_radius;
} PoseSmoother;

// Starts at rest at `pose`. `traits` are those of the active controller.
void pose_smoother_init(PoseSmoother *smoother, const tripod_pose *pose, uint32_t traits,
                        const tripod_host *host);

// Advances by `seconds` with a constant goal.
void pose_smoother_advance(PoseSmoother *smoother, double seconds, double damping);

// Makes `step->pose` the goal, assuming a constant rate of change over `seconds`. Unless `is_smoothed`, the
// change is displayed immediately.
void pose_smoother_apply_step(PoseSmoother *smoother, const tripod_step *step, double seconds,
                              bool is_smoothed, double damping);
