// Translates events into controller steps and view changes, and tracks the input state.
#include "dispatch.h"
#include "rig_state.h"
#include "update.h"

static constexpr double CLICK_TOLERANCE = 4;         // window units
static constexpr double DOUBLE_CLICK_INTERVAL = 0.4; // seconds from the first release to the second press
static constexpr double PIVOT_MARKER_DURATION = 0.5; // seconds
static constexpr double MAX_WINDOW_COORDINATE = 1e12;
static constexpr double MAX_WHEEL_NOTCHES = 1000;
static constexpr double ISOMETRIC_ELEVATION = 35.264389682754654; // degrees, of a cube's diagonal

static void cancel_transition(tripod_rig *rig) {
    if (rig->is_in_transition)
        rig_reset_pose(rig, tripod_rig_pose(rig));
}

static void update_rotation_flag(InputState *input) {
    input->is_rotating = input->is_rotating && input_state_is_any_held(input);
}

// ---- Pointer ----

// The image does not change: the pivot may be off center, and the target moves to its depth.
static void pick_pivot(tripod_rig *rig) {
    tripod_step step = {};
    tripod_vec3 point;
    rig_populate_step(rig, rig_get_active_instance(rig), &step);
    if (rig_has_trait(rig, TRIPOD_FIRST_PERSON) || !tripod_step_pick(&step, &point))
        return;

    tripod_pose pose = step.shown;
    double depth = tripod_pose_depth(&pose, point);
    // In an orthographic view the distance sets the scale, and the eye's depth has no visible effect.
    if (pose.projection == TRIPOD_ORTHOGRAPHIC)
        tripod_pose_move(&pose, 0, 0, depth - pose.distance);
    else
        pose.distance = depth;
    if (!tripod_pose_valid(&pose))
        return;
    rig_reset_pose(rig, pose);
    rig->is_pivot_picked = true;
    rig->pivot = point;
    rig->pivot_marker_end_time = rig->time + PIVOT_MARKER_DURATION;
}

static void handle_pointer_motion(tripod_rig *rig, tripod_vec2 position) {
    if (!(fabs(position.x) < MAX_WINDOW_COORDINATE && fabs(position.y) < MAX_WINDOW_COORDINATE))
        return;
    PointerState *pointer = &rig->pointer;
    InputState *input = &rig->input;
    tripod_vec2 motion = {position.x - pointer->position.x, position.y - pointer->position.y};
    bool has_moved = pointer->has_position && (motion.x != 0 || motion.y != 0);
    pointer->position = position;
    pointer->has_position = true;
    if (hypot(position.x - input->click_position.x, position.y - input->click_position.y) > CLICK_TOLERANCE)
        input->is_clicking = input->has_first_click = false;

    bool is_mouse_look = pointer->is_captured && !pointer->is_unfocused;
    if (has_moved && (input->buttons || is_mouse_look)) {
        cancel_transition(rig);
        rig_step_controller(rig, &(tripod_step){.kind = TRIPOD_STEP_MOTION, .motion = motion});
    }
}

static void press_button(tripod_rig *rig, uint32_t button) {
    InputState *input = &rig->input;
    cancel_transition(rig);
    input->buttons |= button;
    input->is_clicking = input->buttons == TRIPOD_BUTTON_LEFT;
    input->has_first_click = input->has_first_click && rig->time - input->click_time <= DOUBLE_CLICK_INTERVAL;
    if (!input->has_first_click) // both clicks share one tolerance, so two short drags are no double click
        input->click_position = rig->pointer.position;
    rig_step_controller(rig, &(tripod_step){.kind = TRIPOD_STEP_PRESS, .button = button});
}

static void release_button(tripod_rig *rig, uint32_t button) {
    InputState *input = &rig->input;
    input->buttons &= ~button;
    update_rotation_flag(input);
    rig_step_controller(rig, &(tripod_step){.kind = TRIPOD_STEP_RELEASE, .button = button});
}

static void finish_click(tripod_rig *rig) {
    InputState *input = &rig->input;
    bool is_double_click = input->is_clicking && input->has_first_click;
    input->has_first_click = input->is_clicking && !is_double_click;
    input->is_clicking = false;
    input->click_time = rig->time;
    if (is_double_click)
        pick_pivot(rig);
}

static void handle_button(tripod_rig *rig, uint32_t button, bool is_pressed) {
    bool is_valid =
        button == TRIPOD_BUTTON_LEFT || button == TRIPOD_BUTTON_MIDDLE || button == TRIPOD_BUTTON_RIGHT;
    if (!is_valid || is_pressed == (bool)(rig->input.buttons & button))
        return;
    if (is_pressed) {
        press_button(rig, button);
    } else {
        release_button(rig, button);
        finish_click(rig);
    }
}

static void handle_wheel(tripod_rig *rig, double notches) {
    if (notches == 0 || isnan(notches))
        return;
    cancel_transition(rig);
    rig_step_controller(
        rig, &(tripod_step){.kind = TRIPOD_STEP_WHEEL,
                            .notches = tripod_clamp(notches, -MAX_WHEEL_NOTCHES, MAX_WHEEL_NOTCHES)});
}

static void handle_capture(tripod_rig *rig, bool is_captured) {
    if (rig->pointer.is_captured != is_captured)
        rig->pointer.has_position = false;
    rig->pointer.is_captured = is_captured;
}

static void handle_focus(tripod_rig *rig, bool is_focused) {
    rig->pointer.is_unfocused = !is_focused;
    if (rig->pointer.is_captured)
        rig->pointer.has_position = false;
    if (is_focused)
        return;
    for (uint32_t button = TRIPOD_BUTTON_LEFT; button <= TRIPOD_BUTTON_RIGHT; button <<= 1)
        if (rig->input.buttons & button)
            release_button(rig, button);
    rig->input = (InputState){};
    rig->modifiers = 0;
}

// ---- Keys, sticks and actions ----

static void handle_axis(tripod_rig *rig, const tripod_event *event) {
    if (event->code >= TRIPOD_AXIS_COUNT || isnan(event->value))
        return;
    bool is_key = event->kind == TRIPOD_EVENT_KEY;
    if (is_key ? event->on : event->value != 0)
        cancel_transition(rig);
    if (is_key)
        rig->input.keys[event->code][event->value > 0] = event->on;
    else
        rig->input.sticks[event->code] = tripod_clamp(event->value, -1, 1);
    update_rotation_flag(&rig->input);
}

static void handle_action(tripod_rig *rig, uint32_t action, bool is_pressed) {
    if (is_pressed)
        cancel_transition(rig);
    if (action >= rig_get_active_instance(rig)->action_count ||
        is_pressed == (bool)(rig->input.actions >> action & 1))
        return;
    rig->input.actions ^= 1U << action;
    update_rotation_flag(&rig->input);
    if (is_pressed)
        rig_step_controller(rig, &(tripod_step){.kind = TRIPOD_STEP_ACTION, .action = action});
}

// ---- View changes ----

static void switch_controller(tripod_rig *rig, uint32_t index) {
    if (index >= rig->instance_count)
        return;
    rig->faulted_instance = nullptr;
    if (index != rig->active_index)
        rig_activate_controller(rig, index);
}

static void move_to_pose(tripod_rig *rig, tripod_pose pose, bool is_immediate) {
    if (!tripod_pose_valid(&pose))
        return;
    if (fabs(tripod_quat_length(pose.orientation) - 1) > 1e-12)
        pose.orientation = tripod_quat_normalize(pose.orientation);
    rig->input = (InputState){};
    if (is_immediate)
        rig_reset_pose(rig, pose);
    else
        rig_start_transition(rig, pose);
}

static void fit_scene_bounds(tripod_rig *rig) {
    tripod_pose pose = tripod_rig_get_destination(rig);
    tripod_pose_fit(&pose, &rig->scene, rig->viewport.x / rig->viewport.y);
    move_to_pose(rig, pose, false);
}

static void view_from_direction(tripod_rig *rig, tripod_vec3 direction) {
    if (!(tripod_vec3_length(direction) > 0))
        return;
    tripod_pose pose = tripod_rig_get_destination(rig);
    pose.eye = tripod_pose_target(&pose);
    pose.orientation =
        tripod_look_along(tripod_vec3_scale(tripod_vec3_normalize(direction), -1), rig->host.up);
    tripod_pose_move(&pose, 0, 0, -pose.distance);
    move_to_pose(rig, pose, false);
}

static void toggle_projection(tripod_rig *rig) {
    int32_t projection = tripod_rig_get_destination(rig).projection == TRIPOD_PERSPECTIVE
                             ? TRIPOD_ORTHOGRAPHIC
                             : TRIPOD_PERSPECTIVE;
    rig->smoother.goal.projection = rig->smoother.displayed.projection = rig->transition.to.projection =
        projection;
}

void tripod_rig_send(tripod_rig *rig, const tripod_event *event) {
    rig_advance_time(rig, event->time);
    switch (event->kind) {
    case TRIPOD_EVENT_VIEWPORT:
        if (event->point.x >= 1 && event->point.y >= 1 &&
            event->point.x + event->point.y < MAX_WINDOW_COORDINATE)
            rig->viewport = event->point;
        break;
    case TRIPOD_EVENT_POINTER: handle_pointer_motion(rig, event->point); break;
    case TRIPOD_EVENT_BUTTON: handle_button(rig, event->code, event->on); break;
    case TRIPOD_EVENT_WHEEL: handle_wheel(rig, event->value); break;
    case TRIPOD_EVENT_MODIFIERS: rig->modifiers = event->code; break;
    case TRIPOD_EVENT_KEY:
    case TRIPOD_EVENT_STICK: handle_axis(rig, event); break;
    case TRIPOD_EVENT_ACTION: handle_action(rig, event->code, event->on); break;
    case TRIPOD_EVENT_CAPTURE: handle_capture(rig, event->on); break;
    case TRIPOD_EVENT_FOCUS: handle_focus(rig, event->on); break;
    case TRIPOD_EVENT_SWITCH: switch_controller(rig, event->code); break;
    case TRIPOD_EVENT_NEXT: switch_controller(rig, (rig->active_index + 1) % rig->instance_count); break;
    case TRIPOD_EVENT_PREVIOUS:
        switch_controller(rig, (rig->active_index + rig->instance_count - 1) % rig->instance_count);
        break;
    case TRIPOD_EVENT_JUMP: move_to_pose(rig, event->pose, true); break;
    case TRIPOD_EVENT_FLY: move_to_pose(rig, event->pose, false); break;
    case TRIPOD_EVENT_HOME: move_to_pose(rig, rig->home, rig_has_trait(rig, TRIPOD_FIRST_PERSON)); break;
    case TRIPOD_EVENT_FIT: fit_scene_bounds(rig); break;
    case TRIPOD_EVENT_VIEW_FROM: view_from_direction(rig, event->direction); break;
    case TRIPOD_EVENT_ISOMETRIC:
        view_from_direction(rig, tripod_scene_direction(&rig->scene, 45, ISOMETRIC_ELEVATION));
        break;
    case TRIPOD_EVENT_ORTHOGRAPHIC: toggle_projection(rig); break;
    case TRIPOD_EVENT_PICK_PIVOT: pick_pivot(rig); break;
    }
}
