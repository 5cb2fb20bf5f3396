// A free-flying first-person camera.
#include "builtin.h"

#include <tripod/helpers.h>

typedef enum ParameterIndex : uint32_t {
    SENSITIVITY,
    TURN_SPEED,
    SPEED,
    SPEED_STEP,
    BOOST,
    MAX_PITCH
} ParameterIndex;

static const tripod_parameter parameters[] = {
    [SENSITIVITY] = {"sensitivity", "Look by pointer", 0.15, 0.01, 3, "deg/px", TRIPOD_LOGARITHMIC},
    [TURN_SPEED] = {"turn_speed", "Look by keys", 90, 5, 720, "deg/s", TRIPOD_LOGARITHMIC},
    [SPEED] = {"speed", "Speed", 1, 0.1, 30, "R/s", TRIPOD_LOGARITHMIC},
    [SPEED_STEP] = {"speed_step", "Speed after a notch", 1.15, 1.01, 2, "x", TRIPOD_NUMBER},
    [BOOST] = {"boost", "Speed with Shift", 3, 1, 20, "x", TRIPOD_NUMBER},
    [MAX_PITCH] = {"max_pitch", "Steepest look", 89, 0, 90, "deg", TRIPOD_NUMBER},
    {},
};

static const tripod_hint hints[] = {
    {"Look", TRIPOD_USES_LEFT_DRAG | TRIPOD_USES_CAPTURE | TRIPOD_USES_LOOK, 0},
    {"Forward, back", TRIPOD_USES_MOVE_Z, 0},
    {"Sideways", TRIPOD_USES_MOVE_X, 0},
    {"Down, up", TRIPOD_USES_MOVE_Y, 0},
    {"Faster", 0, TRIPOD_SHIFT},
    {"Change the speed", TRIPOD_USES_WHEEL, 0},
    {},
};

// Vertical input follows the world's up, which can be parallel to forward, so the sum is clamped to the
// input's length.
static void apply_movement(tripod_step *step, double seconds) {
    tripod_vec3 direction =
        tripod_quat_rotate(step->pose.orientation, (tripod_vec3){step->move.x, 0, -step->move.z});
    direction = tripod_vec3_along(direction, step->host->up, step->move.y);
    double speed = step->parameters[SPEED] * step->host->radius;
    if (step->modifiers & TRIPOD_SHIFT)
        speed *= step->parameters[BOOST];
    double input_length = tripod_vec3_length(step->move), length = tripod_vec3_length(direction);
    if (length > input_length)
        speed *= input_length / length;
    step->pivot = step->pose.eye = tripod_vec3_along(step->pose.eye, direction, speed * seconds);
}

static uint32_t fps_step(void *, tripod_step *step) {
    double *values = step->parameters;
    if (step->kind == TRIPOD_STEP_WHEEL)
        values[SPEED] *= pow(values[SPEED_STEP], step->notches); // the host clamps it to its range

    // Splitting the translation around the rotation (Strang splitting) is second-order accurate in the time
    // step.
    bool is_dragging = step->captured || step->buttons & TRIPOD_BUTTON_LEFT;
    apply_movement(step, step->seconds / 2);
    tripod_step_turn_level(step, tripod_step_look(step, is_dragging, values[SENSITIVITY], values[TURN_SPEED]),
                           -values[MAX_PITCH], values[MAX_PITCH]);
    apply_movement(step, step->seconds / 2);
    return 0;
}

const tripod_controller tripod_fps = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "fps",
    .summary = "Looks from the eye, and flies where it looks",
    .parameters = parameters,
    .hints = hints,
    .traits = TRIPOD_LEVEL | TRIPOD_FIRST_PERSON,
    .step = fps_step,
};
