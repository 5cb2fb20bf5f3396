#include "pose_smoother.h"

// These make the final snap to the goal a few hundredths of a pixel.
static constexpr double CONVERGED_DEGREES = 2e-3;
static constexpr double CONVERGED_LENGTH = 2e-5; // relative to min(goal distance, scene radius)

void pose_smoother_init(PoseSmoother *smoother, const tripod_pose *pose, uint32_t traits,
                        const tripod_host *host) {
    *smoother = (PoseSmoother){
        .goal = *pose,
        .displayed = *pose,
        .basis = {.up = host->up,
                  .is_level = traits & TRIPOD_LEVEL,
                  .is_eye_linear = traits & TRIPOD_FIRST_PERSON,
                  .anchor = tripod_pose_target(pose)},
        .scene_radius = host->radius,
    };
}

static void snap_to_goal(PoseSmoother *smoother) {
    smoother->displayed = smoother->goal;
    smoother->residual = (PoseDelta){};
    smoother->basis.is_dolly_zoom = false;
    smoother->is_moving = false;
}

static void update_displayed_pose(PoseSmoother *smoother) {
    smoother->displayed = pose_subtract_delta(&smoother->basis, &smoother->goal, &smoother->residual);
    if (!tripod_pose_valid(&smoother->displayed)) // rounding error, after a zoom by many orders of magnitude
        snap_to_goal(smoother);
}

static bool has_converged(const PoseSmoother *smoother) {
    const PoseDelta *residual = &smoother->residual;
    double degrees = fabs(residual->yaw) + tripod_vec3_length(residual->rotation) + fabs(residual->fov);
    double length =
        tripod_vec3_length(residual->translation) + fabs(residual->distance) + fabs(residual->half_height);
    return degrees < CONVERGED_DEGREES * fmin(1, smoother->goal.fov / 45) &&
           length < CONVERGED_LENGTH * fmin(smoother->goal.distance, smoother->scene_radius);
}

void pose_smoother_advance(PoseSmoother *smoother, double seconds, double damping) {
    if (!smoother->is_moving || seconds == 0)
        return;
    smoother->residual = pose_delta_scale(&smoother->residual, damping > 0 ? exp(-seconds / damping) : 0);
    if (has_converged(smoother))
        snap_to_goal(smoother);
    else
        update_displayed_pose(smoother);
}

// The rotation in `step->turn`, which unlike the orientation can exceed 180 degrees.
static PoseDelta get_reported_rotation(const PoseDeltaBasis *basis, const tripod_step *step) {
    if (basis->is_level)
        return (PoseDelta){.yaw = tripod_vec3_dot(step->turn, basis->up)};
    return (PoseDelta){.rotation =
                           tripod_quat_rotate(tripod_quat_inverse(step->pose.orientation), step->turn)};
}

void pose_smoother_apply_step(PoseSmoother *smoother, const tripod_step *step, double seconds,
                              bool is_smoothed, double damping) {
    const tripod_pose previous_goal = smoother->goal, *goal = &smoother->goal;
    smoother->goal = step->pose;
    if (damping == 0 || previous_goal.projection != goal->projection ||
        (!is_smoothed && !smoother->is_moving)) {
        snap_to_goal(smoother);
        return;
    }
    if (!is_smoothed || tripod_pose_equal(&previous_goal, goal)) {
        if (!is_smoothed)
            update_displayed_pose(smoother);
        pose_smoother_advance(smoother, seconds, damping);
        return;
    }

    // The basis can change without a jump, because the residual is recomputed from the displayed pose.
    PoseDeltaBasis *basis = &smoother->basis;
    if (!tripod_quat_equal(previous_goal.orientation, goal->orientation))
        basis->anchor = step->pivot;
    basis->is_dolly_zoom |= pose_is_dolly_zoom(&previous_goal, goal);
    PoseDelta reported = get_reported_rotation(basis, step);
    PoseDelta change = pose_delta_compute(basis, &previous_goal, goal, &reported);
    PoseDelta expected = pose_delta_blend(&smoother->residual, 1, &change, 1);
    smoother->residual = pose_delta_compute(basis, &smoother->displayed, goal, &expected);
    smoother->is_moving = true;
    if (seconds == 0)
        return;

    // The exact solution for a goal with constant velocity, which is independent of the frame rate: the
    // previous residual is scaled by the decay, and the change by the decay's mean over the step.
    double exponent = seconds / damping;
    double decay = exp(-exponent), mean_decay = -expm1(-exponent) / exponent;
    smoother->residual = pose_delta_blend(&smoother->residual, decay, &change, mean_decay - decay);
    update_displayed_pose(smoother);
}
