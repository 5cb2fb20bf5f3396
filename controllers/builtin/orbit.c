// Orbits a target, and keeps the horizon level.
#include "builtin.h"

#include <tripod/helpers.h>

typedef enum ParameterIndex : uint32_t {
    SENSITIVITY,
    TURN_SPEED,
    ZOOM_STEP,
    ZOOM_TO_CURSOR,
    MIN_DISTANCE,
    MAX_DISTANCE,
    MIN_PITCH,
    MAX_PITCH,
    MAX_YAW
} ParameterIndex;

static const tripod_parameter parameters[] = {
    [SENSITIVITY] = {"sensitivity", "Turn by drag", 0.3, 0.01, 3, "deg/px", TRIPOD_LOGARITHMIC},
    [TURN_SPEED] = {"turn_speed", "Turn by keys", 90, 5, 720, "deg/s", TRIPOD_LOGARITHMIC},
    [ZOOM_STEP] = {"zoom_step", "Distance after a notch", 0.85, 0.5, 0.99, "x", TRIPOD_NUMBER},
    [ZOOM_TO_CURSOR] = {"zoom_to_cursor", "Zoom to the cursor", 1, 0, 1, "", TRIPOD_TOGGLE},
    [MIN_DISTANCE] = {"min_distance", "Nearest", 1e-4, 1e-6, 1e3, "R", TRIPOD_LOGARITHMIC},
    [MAX_DISTANCE] = {"max_distance", "Furthest", 1e3, 1e-3, 1e6, "R", TRIPOD_LOGARITHMIC},
    [MIN_PITCH] = {"min_pitch", "Lowest eye", -89, -90, 90, "deg", TRIPOD_NUMBER},
    [MAX_PITCH] = {"max_pitch", "Highest eye", 89, -90, 90, "deg", TRIPOD_NUMBER},
    [MAX_YAW] = {"max_yaw", "Furthest from the front", 180, 0, 180, "deg", TRIPOD_NUMBER},
    {},
};

static const tripod_hint hints[] = {
    {"Turn", TRIPOD_USES_LEFT_DRAG | TRIPOD_USES_LOOK, 0},
    {"Pan", TRIPOD_USES_RIGHT_DRAG | TRIPOD_USES_MIDDLE_DRAG | TRIPOD_USES_MOVE_X | TRIPOD_USES_MOVE_Y, 0},
    {"Pan", TRIPOD_USES_LEFT_DRAG, TRIPOD_SHIFT},
    {"Zoom", TRIPOD_USES_WHEEL | TRIPOD_USES_MOVE_Z, 0},
    {},
};

typedef struct OrbitState {
    bool is_panning;
    tripod_grip grip;
} OrbitState;

// Clamps a yaw of `degrees` to the right to `max_yaw` from the scene's front. A `max_yaw` of 180 is no limit.
static double limit_yaw(const tripod_step *step, double degrees) {
    double max_yaw = step->parameters[MAX_YAW];
    if (max_yaw >= 180)
        return degrees;
    tripod_vec3 right = tripod_pose_right(&step->pose);
    double sine = tripod_vec3_dot(tripod_vec3_cross((tripod_vec3){1, 0, 0}, right), step->host->up);
    double azimuth = atan2(sine, right.x) / TRIPOD_RADIANS;
    return azimuth - tripod_limit(azimuth, azimuth - degrees, -max_yaw, max_yaw);
}

static void apply_rotation(tripod_step *step) {
    const double *values = step->parameters;
    tripod_vec2 degrees = tripod_step_look(step, true, values[SENSITIVITY], values[TURN_SPEED]);
    degrees.x = limit_yaw(step, degrees.x);
    tripod_step_turn_level(step, degrees, -values[MAX_PITCH],
                           -values[MIN_PITCH]); // the view's pitch is the negated elevation of the eye
}

static void apply_zoom(tripod_step *step) {
    const double *values = step->parameters;
    tripod_vec3 center = values[ZOOM_TO_CURSOR] ? tripod_step_grab(step) : tripod_pose_target(&step->pose);
    tripod_step_zoom(step, center, pow(values[ZOOM_STEP], step->notches), values[MIN_DISTANCE],
                     values[MAX_DISTANCE]);
}

// Speeds are proportional to the distance, so they are constant on screen.
static void apply_movement(tripod_step *step) {
    tripod_pose *pose = &step->pose;
    double factor = tripod_step_zoom_within(step, pose->distance, exp(-step->move.z * step->seconds),
                                            step->parameters[MIN_DISTANCE], step->parameters[MAX_DISTANCE]);
    double pan_length = 0.5 * pose->distance * sqrt(factor) * step->seconds;
    tripod_pose_move(pose, step->move.x * pan_length, step->move.y * pan_length, 0);
    tripod_pose_dolly(pose, pose->distance * factor);
}

static uint32_t orbit_step(void *state, tripod_step *step) {
    OrbitState *orbit = state;
    switch (step->kind) {
    case TRIPOD_STEP_PRESS:
    case TRIPOD_STEP_RELEASE:
        orbit->is_panning =
            step->buttons & ~TRIPOD_BUTTON_LEFT || (step->buttons && step->modifiers & TRIPOD_SHIFT);
        if (orbit->is_panning)
            orbit->grip = tripod_step_grip(step, tripod_step_grab(step));
        break;
    case TRIPOD_STEP_MOTION:
        if (step->buttons && orbit->is_panning)
            tripod_step_pan(step, &orbit->grip);
        else if (step->buttons)
            apply_rotation(step);
        break;
    case TRIPOD_STEP_WHEEL: apply_zoom(step); break;
    case TRIPOD_STEP_TIME:
        apply_rotation(step);
        apply_movement(step);
        break;
    default: break;
    }
    return 0;
}

const tripod_controller tripod_orbit = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "orbit",
    .summary = "Circles a target and keeps the horizon level",
    .parameters = parameters,
    .hints = hints,
    .traits = TRIPOD_LEVEL,
    .state_size = sizeof(OrbitState),
    .step = orbit_step,
};
