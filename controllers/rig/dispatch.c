#include "dispatch.h"

#include "host_services.h"
#include "rig_state.h"

#include <string.h>

static tripod_vec3 clamp_to_unit_length(double x, double y, double z) {
    tripod_vec3 vector = {x, y, z};
    return tripod_vec3_dot(vector, vector) > 1 ? tripod_vec3_normalize(vector) : vector;
}

void rig_populate_step(tripod_rig *rig, ControllerInstance *instance, tripod_step *step) {
    const InputState *input = &rig->input;
    step->size = sizeof *step;
    step->host = &rig->host;
    step->pose = rig->smoother.goal;
    step->pivot = instance->controller->traits & TRIPOD_FIRST_PERSON ? step->pose.eye
                  : rig->is_pivot_picked                             ? rig->pivot
                                                                     : tripod_pose_target(&step->pose);
    step->parameters = instance->values;

    step->shown = tripod_rig_pose(rig);
    step->viewport = rig->viewport;
    step->pointer = rig->pointer.has_position && !rig->pointer.is_captured
                        ? rig->pointer.position
                        : (tripod_vec2){rig->viewport.x / 2, rig->viewport.y / 2};
    step->move = clamp_to_unit_length(input_state_get_axis(input, TRIPOD_AXIS_MOVE_X),
                                      input_state_get_axis(input, TRIPOD_AXIS_MOVE_Y),
                                      input_state_get_axis(input, TRIPOD_AXIS_MOVE_Z));
    tripod_vec3 look = clamp_to_unit_length(input_state_get_axis(input, TRIPOD_AXIS_LOOK_X),
                                            input_state_get_axis(input, TRIPOD_AXIS_LOOK_Y), 0);
    step->look = (tripod_vec2){look.x, look.y};
    step->buttons = input->buttons;
    step->modifiers = rig->modifiers;
    step->actions = input->actions;
    step->captured = rig->pointer.is_captured;
}

[[nodiscard]] static bool validate_step_output(const tripod_step *step, ErrorText *error) {
    const tripod_pose *pose = &step->pose;
    double orientation_length = tripod_quat_length(pose->orientation);
    if (!isfinite(tripod_vec3_length(pose->eye) + orientation_length + pose->distance + pose->fov +
                  tripod_vec3_length(step->pivot) + tripod_vec3_length(step->turn)))
        return FAIL_WITH_TEXT(error,
                              "step returned a pose, pivot or turn that is not finite (NaN or infinity)");
    if (!tripod_pose_valid(pose))
        return FAIL_WITH_TEXT(
            error,
            "step returned an invalid pose: orientation length %g (must be 1), distance %g "
            "(must be above 0), fov %g (must be between 0 and 180), projection %d (must be 0 or 1)",
            orientation_length, pose->distance, pose->fov, pose->projection);
    return true;
}

static uint32_t stop_with_fault(tripod_rig *rig, ControllerInstance *instance, const char *reason) {
    error_text_set(&rig->message, "the controller '%s' failed: %s", instance->controller->name, reason);
    rig->pending_log_line[0] = '\0';
    controller_instance_stop(instance);
    return TRIPOD_FAILED;
}

uint32_t rig_dispatch_step(tripod_rig *rig, ControllerInstance *instance, tripod_step *step) {
    const char *log_line = rig->pending_log_line;
    rig->running_controller_name = instance->controller->name;
    if (!controller_instance_start(instance, &rig->host))
        return stop_with_fault(rig, instance, log_line[0] ? log_line : "initialization failed");

    rig_populate_step(rig, instance, step);
    double values[TRIPOD_MAX_PARAMETERS];
    memcpy(values, instance->values, sizeof values);
    step->parameters = values;
    tripod_quat previous_orientation = step->pose.orientation;

    uint32_t result = instance->controller->step(instance->state, step);
    step->parameters = nullptr;
    if (result & TRIPOD_FAILED)
        return stop_with_fault(rig, instance,
                               log_line[0] ? log_line : "step returned TRIPOD_FAILED and logged no reason");
    rig_flush_log(rig);
    if (!validate_step_output(step, &rig->message))
        return stop_with_fault(rig, instance, rig->message.text);

    if (!tripod_quat_equal(previous_orientation, step->pose.orientation))
        step->pose.orientation = tripod_quat_normalize(step->pose.orientation);
    for (uint32_t i = 0; i < instance->own_parameter_count; i++)
        if (values[i] != instance->values[i])
            controller_instance_set_parameter(
                instance, i,
                tripod_clamp(values[i], instance->parameters[i].min, instance->parameters[i].max));
    return result;
}
