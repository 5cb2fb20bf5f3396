// A camera controller for tripod: drag to turn, scroll to zoom, and press R to spin.
//
// Try it, then edit and save while the window is open:
//     tripod --plugin my-camera.c --controller my-camera
// Test it:
//     tripod check my-camera.c
//
// tripod/controller.h specifies the interface, and tripod/helpers.h has the maths.
#include <tripod/helpers.h>

#include <string.h>

// Each parameter gets a slider, a line in the config file and a flag: --set my-camera.sensitivity=0.5
enum { SENSITIVITY, SPIN_SPEED }; // in the order of the table
static const tripod_parameter parameters[] = {
    // key, label, initial value, min, max, unit, kind
    {"sensitivity", "Turn by drag", 0.3, 0.01, 3, "deg/px", TRIPOD_LOGARITHMIC},
    {"spin_speed", "Spin", 45, -360, 360, "deg/s", TRIPOD_NUMBER},
    {0},
};

// Actions are the controller's own key bindings, which users can rebind.
enum { SPIN };
static const tripod_action actions[] = {
    {"spin", "Start or stop spinning", "r"},
    {0},
};

// The help (F1) is made from these and the actions.
static const tripod_hint hints[] = {
    {"Turn", TRIPOD_USES_LEFT_DRAG, 0},
    {"Zoom", TRIPOD_USES_WHEEL, 0},
    {0},
};

// State that persists between steps, zero-initialized. Do not cache the pose here: read it from each step, so
// that a switch from another controller never jumps.
typedef struct Camera {
    bool spinning;
} Camera;

// Called for each event. Change step->pose, and tripod smooths the view toward it.
static uint32_t camera_step(void *state, tripod_step *step) {
    Camera *camera = (Camera *)state;
    const double *values = step->parameters;

    switch (step->kind) {
    case TRIPOD_STEP_ADOPT: // after a switch or a change of view
        camera->spinning = false;
        break;
    case TRIPOD_STEP_MOTION:
        if (step->buttons & TRIPOD_BUTTON_LEFT) {
            tripod_vec2 degrees = {step->motion.x * values[SENSITIVITY],
                                   step->motion.y * values[SENSITIVITY]};
            tripod_step_turn_level(step, degrees, -89, 89);
        }
        break;
    case TRIPOD_STEP_WHEEL: {
        // The limits are in scene radii, so the behaviour is independent of the model's scale.
        double factor =
            tripod_step_zoom_within(step, step->pose.distance, pow(0.85, step->notches), 0.01, 100);
        tripod_pose_dolly(&step->pose, step->pose.distance * factor);
        break;
    }
    case TRIPOD_STEP_ACTION:
        if (step->action == SPIN)
            camera->spinning = !camera->spinning;
        break;
    case TRIPOD_STEP_TIME: // multiply speeds by step->seconds, and the frame rate will not matter
        if (camera->spinning)
            tripod_step_turn(step, step->host->up, values[SPIN_SPEED] * step->seconds);
        break;
    default: break;
    }

    // While no key is held, only a controller that returns TRIPOD_MOVING gets TRIPOD_STEP_TIME.
    return camera->spinning ? TRIPOD_MOVING : 0;
}

// Optional: serializes the state for the next build, so that a spin continues across a reload.
static uint32_t save_state(void *state, void *bytes) {
    memcpy(bytes, state, sizeof(Camera));
    return sizeof(Camera);
}

static void restore_state(void *state, const void *bytes, uint32_t size) {
    if (size == sizeof(Camera)) // otherwise the layout changed between the builds
        memcpy(state, bytes, size);
}

static const void *get_extension(const char *name) {
    static const tripod_handover handover = {save_state, restore_state};
    return strcmp(name, TRIPOD_HANDOVER) == 0 ? &handover : NULL;
}

#ifndef __cplusplus
const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "my-camera",
    .summary = "Turns, zooms and spins",
    .parameters = parameters,
    .actions = actions,
    .hints = hints,
    .traits = TRIPOD_LEVEL,
    .state_size = sizeof(Camera),
    .step = camera_step,
    .extension = get_extension,
};
#else // C++11 has no designated initializers
const tripod_controller tripod_plugin = {TRIPOD_ABI_VERSION,
                                         sizeof(tripod_controller),
                                         "my-camera",
                                         "Turns, zooms and spins",
                                         parameters,
                                         actions,
                                         hints,
                                         TRIPOD_LEVEL,
                                         sizeof(Camera),
                                         camera_step,
                                         NULL,
                                         NULL,
                                         get_extension};
#endif
