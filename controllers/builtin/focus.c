// Rotates about a focus point in camera space, so it has no pitch limit and tumbles over the poles.
#include "builtin.h"

#include <tripod/helpers.h>

typedef enum ParameterIndex : uint32_t {
    SENSITIVITY,
    TURN_SPEED,
    SPEED,
    WHEEL_STEP,
    MIN_DISTANCE,
    MIN_FOV,
    MAX_FOV
} ParameterIndex;

// A "unit" is 1 for the default cube, and scales with the scene.
static constexpr double CUBE_RADIUS = 1.7320508075688772;

static const tripod_parameter parameters[] = {
    [SENSITIVITY] = {"sensitivity", "Turn across the window", 360, 10, 1440, "deg", TRIPOD_LOGARITHMIC},
    [TURN_SPEED] = {"turn_speed", "Turn by keys", 90, 5, 720, "deg/s", TRIPOD_LOGARITHMIC},
    [SPEED] = {"speed", "Speed", 1, 0.01, 30, "R/s", TRIPOD_LOGARITHMIC},
    [WHEEL_STEP] = {"wheel_step", "Move by a notch", 1, 0.01, 10, "units", TRIPOD_LOGARITHMIC},
    [MIN_DISTANCE] = {"min_distance", "Nearest", 0.3, 1e-4, 100, "units", TRIPOD_LOGARITHMIC},
    [MIN_FOV] = {"min_fov", "Narrowest view", 1, 0.1, 170, "deg", TRIPOD_LOGARITHMIC},
    [MAX_FOV] = {"max_fov", "Widest view", 45, 0.1, 170, "deg", TRIPOD_LOGARITHMIC},
    {},
};

static const tripod_hint hints[] = {
    {"Turn", TRIPOD_USES_LEFT_DRAG | TRIPOD_USES_RIGHT_DRAG | TRIPOD_USES_LOOK, 0},
    {"Closer, further", TRIPOD_USES_WHEEL | TRIPOD_USES_MOVE_Z, 0},
    {"Pan", TRIPOD_USES_MIDDLE_DRAG | TRIPOD_USES_MOVE_X | TRIPOD_USES_MOVE_Y, 0},
    {"Field of view", TRIPOD_USES_WHEEL, TRIPOD_CONTROL},
    {},
};

typedef struct FocusState {
    tripod_grip grip;
} FocusState;

static double get_unit_length(const tripod_step *step) {
    return step->host->radius / CUBE_RADIUS;
}

// Stops at `min_distance` for any `length`, so the eye never passes through the focus.
static void dolly_toward_focus(tripod_step *step, double length) {
    double distance = step->pose.distance,
           min_distance = step->parameters[MIN_DISTANCE] * get_unit_length(step);
    tripod_pose_dolly(&step->pose, tripod_limit(distance, distance - length, min_distance, INFINITY));
}

static void rotate_by_drag(tripod_step *step) {
    double degrees_per_viewport = step->parameters[SENSITIVITY];
    tripod_step_turn(step, tripod_pose_up(&step->pose),
                     -degrees_per_viewport * step->motion.x / step->viewport.x);
    tripod_step_turn(step, tripod_pose_right(&step->pose),
                     -degrees_per_viewport * step->motion.y / step->viewport.y);
}

// Simultaneous yaw and pitch are one rotation about their combined axis, which is independent of the frame
// rate.
static void rotate_by_keys(tripod_step *step, double seconds) {
    tripod_vec3 axis =
        tripod_quat_rotate(step->pose.orientation, (tripod_vec3){-step->look.y, -step->look.x, 0});
    tripod_step_turn(step, tripod_vec3_normalize(axis),
                     tripod_vec3_length(axis) * step->parameters[TURN_SPEED] * seconds);
}

static void move_by_keys(tripod_step *step) {
    double length = step->parameters[SPEED] * step->host->radius * step->seconds;
    tripod_vec3 eye = step->pose.eye;
    tripod_pose_move(&step->pose, step->move.x * length, step->move.y * length, 0);
    step->pivot = tripod_vec3_add(step->pivot, tripod_vec3_sub(step->pose.eye, eye));
    dolly_toward_focus(step, step->move.z * length);
}

static uint32_t focus_step(void *state, tripod_step *step) {
    FocusState *focus = state;
    const double *values = step->parameters;
    switch (step->kind) {
    case TRIPOD_STEP_PRESS:
        if (step->button == TRIPOD_BUTTON_MIDDLE)
            focus->grip = tripod_step_grip(step, tripod_step_grab(step));
        break;
    case TRIPOD_STEP_MOTION:
        if (step->buttons & TRIPOD_BUTTON_MIDDLE)
            tripod_step_pan(step, &focus->grip);
        else if (step->buttons)
            rotate_by_drag(step);
        break;
    case TRIPOD_STEP_WHEEL:
        if (step->modifiers & TRIPOD_CONTROL)
            step->pose.fov = tripod_limit(step->pose.fov, step->pose.fov - step->notches, values[MIN_FOV],
                                          values[MAX_FOV]);
        else
            dolly_toward_focus(step, step->notches * values[WHEEL_STEP] * get_unit_length(step));
        break;
    case TRIPOD_STEP_TIME:
        rotate_by_keys(step, step->seconds / 2);
        move_by_keys(step);
        rotate_by_keys(step, step->seconds / 2);
        break;
    default: break;
    }
    return 0;
}

const tripod_controller tripod_focus = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "focus",
    .summary = "Turns about a focus, and tumbles over the poles",
    .parameters = parameters,
    .hints = hints,
    .state_size = sizeof(FocusState),
    .step = focus_step,
};
