#include "update.h"

#include "dispatch.h"
#include "host_services.h"
#include "rig_state.h"

static double get_shared_value(const tripod_rig *rig, SharedParameter parameter) {
    return controller_instance_get_shared_value(rig_get_active_instance(rig), parameter);
}

// If the active controller is TRIPOD_LEVEL, removes the roll from `pose` and returns it in degrees.
static double remove_roll(const tripod_rig *rig, tripod_pose *pose) {
    if (!rig_has_trait(rig, TRIPOD_LEVEL) || pose_is_level(pose, rig->host.up))
        return 0;
    tripod_vec3 local_up = tripod_quat_rotate(tripod_quat_inverse(pose->orientation), rig->host.up);
    double roll = atan2(local_up.x, local_up.y) / TRIPOD_RADIANS;
    pose->orientation = tripod_quat_normalize(
        tripod_quat_multiply(pose->orientation, tripod_quat_about((tripod_vec3){0, 0, 1}, -roll)));
    return roll;
}

// Reports `rig->message`, and continues under orbit from the last valid pose.
static void recover_from_fault(tripod_rig *rig) {
    rig_send_notice(rig, TRIPOD_NOTICE_FAULT);
    rig->input = (InputState){};
    rig->is_controller_moving = false;
    if (rig->active_index != FALLBACK_CONTROLLER_INDEX) {
        rig->faulted_instance = rig_get_active_instance(rig);
        rig_activate_controller(rig, FALLBACK_CONTROLLER_INDEX);
    }
}

void rig_reset_pose(tripod_rig *rig, tripod_pose pose) {
    ControllerInstance *instance = rig_get_active_instance(rig);
    rig->is_in_transition = rig->is_pivot_picked = false;
    rig->pivot_marker_end_time = rig->roll_start_time = rig->time;
    rig->input.buttons = 0;
    rig->input.is_rotating = false;
    rig->roll = remove_roll(rig, &pose);
    pose_smoother_init(&rig->smoother, &pose, instance->controller->traits, &rig->host);

    // This step's pose is discarded, so no plugin can make a switch jump.
    tripod_step step = {.kind = TRIPOD_STEP_ADOPT};
    uint32_t result = rig_dispatch_step(rig, instance, &step);
    rig->adopt_result = step.pose;
    rig->is_controller_moving = result & TRIPOD_MOVING;
    if (result & TRIPOD_FAILED)
        recover_from_fault(rig);
}

void rig_activate_controller(tripod_rig *rig, uint32_t index) {
    rig->input = (InputState){};
    rig->active_index = index;
    rig_reset_pose(rig, tripod_rig_pose(rig));
}

void rig_start_transition(tripod_rig *rig, tripod_pose destination) {
    double duration = get_shared_value(rig, SHARED_PARAMETER_FLIGHT_TIME);
    tripod_pose origin = tripod_rig_pose(rig);
    remove_roll(rig, &destination);
    if (duration == 0 || tripod_pose_equal(&origin, &destination)) {
        rig_reset_pose(rig, destination);
        return;
    }
    rig->transition = (PoseTransition){origin, destination, rig->host.up, .start_time = rig->time,
                                       .end_time = rig->time + duration};
    rig->is_in_transition = true;
    rig->pivot_marker_end_time = rig->time;
}

static bool is_in_viewport(const tripod_rig *rig, tripod_vec3 point) {
    tripod_vec2 pixel;
    return tripod_pose_project(&rig->smoother.goal, rig->viewport, point, &pixel) && pixel.x >= 0 &&
           pixel.y >= 0 && pixel.x <= rig->viewport.x && pixel.y <= rig->viewport.y;
}

void rig_step_controller(tripod_rig *rig, tripod_step *step) {
    double seconds = step->seconds; // the controller can overwrite any field
    uint32_t result = rig_dispatch_step(rig, rig_get_active_instance(rig), step);
    if (result & TRIPOD_FAILED) {
        recover_from_fault(rig);
        return;
    }
    rig->is_controller_moving = result & TRIPOD_MOVING;

    bool has_rotated = !tripod_quat_equal(step->pose.orientation, rig->smoother.goal.orientation);
    if (has_rotated && !rig_has_trait(rig, TRIPOD_FIRST_PERSON)) {
        rig->input.is_rotating = input_state_is_any_held(&rig->input);
        rig->pivot = step->pivot;
    }
    pose_smoother_apply_step(&rig->smoother, step, seconds, !(result & TRIPOD_UNEASED),
                             get_shared_value(rig, SHARED_PARAMETER_DAMPING));
    // Rotating about an off-screen point is disorienting, so such a pivot expires.
    rig->is_pivot_picked = rig->is_pivot_picked && is_in_viewport(rig, rig->pivot);
}

void rig_advance_time(tripod_rig *rig, double time) {
    double seconds = time - rig->time;
    if (!(seconds > 0) || !isfinite(seconds))
        return;
    rig->time = time;
    if (time >= rig->roll_start_time + ROLL_REMOVAL_DURATION)
        rig->roll = 0;

    if (rig->is_in_transition) {
        if (time >= rig->transition.end_time)
            rig_reset_pose(rig, rig->transition.to);
    } else if (!rig_needs_time_steps(rig)) {
        pose_smoother_advance(&rig->smoother, seconds, get_shared_value(rig, SHARED_PARAMETER_DAMPING));
    } else if (rig->frame_time_budget > 0) {
        seconds = fmin(seconds, rig->frame_time_budget);
        rig->frame_time_budget -= seconds;
        rig_step_controller(rig, &(tripod_step){.kind = TRIPOD_STEP_TIME, .seconds = seconds});
    }
}

tripod_pose tripod_rig_frame(tripod_rig *rig, double time) {
    rig_advance_time(rig, time);
    rig->frame_time_budget = MAX_FRAME_DURATION;
    return tripod_rig_pose(rig);
}
