// Shoemake's arcball: the pointer is projected onto a sphere around the pivot. The rotation depends only on
// the drag's endpoints, so it is path independent. Outside the sphere a drag is pure roll.
#include <tripod/helpers.h>

enum { BALL_SIZE, ZOOM_STEP, MIN_DISTANCE, MAX_DISTANCE };

static const tripod_parameter parameters[] = {
    [BALL_SIZE] = {"ball_size", "Ball, of the shorter side", 0.9, 0.2, 3, "x", TRIPOD_NUMBER},
    [ZOOM_STEP] = {"zoom_step", "Distance after a notch", 0.85, 0.5, 0.99, "x", TRIPOD_NUMBER},
    [MIN_DISTANCE] = {"min_distance", "Nearest", 1e-4, 1e-6, 1e3, "R", TRIPOD_LOGARITHMIC},
    [MAX_DISTANCE] = {"max_distance", "Furthest", 1e3, 1e-3, 1e6, "R", TRIPOD_LOGARITHMIC},
    {0},
};

static const tripod_hint hints[] = {
    {"Turn; near the edge, roll", TRIPOD_USES_LEFT_DRAG, 0},
    {"Pan", TRIPOD_USES_RIGHT_DRAG | TRIPOD_USES_MIDDLE_DRAG, 0},
    {"Zoom", TRIPOD_USES_WHEEL, 0},
    {0},
};

typedef struct ArcballState {
    tripod_quat start_orientation;
    tripod_vec2 drag_start, drag_end; // accumulated from motion, since a captured pointer has no position
    tripod_grip grip;
} ArcballState;

// Returns a unit vector in camera space.
static tripod_vec3 project_to_sphere(const tripod_step *step, tripod_vec2 pixel) {
    double radius = step->parameters[BALL_SIZE] * fmin(step->viewport.x, step->viewport.y) / 2;
    double x = (pixel.x - step->viewport.x / 2) / radius, y = (step->viewport.y / 2 - pixel.y) / radius;
    return tripod_vec3_normalize((tripod_vec3){x, y, sqrt(fmax(0, 1 - x * x - y * y))});
}

// The scene rotates by twice the arc, which makes successive drags compose. The camera rotates by the
// inverse.
static void apply_rotation(ArcballState *arcball, tripod_step *step) {
    arcball->drag_end =
        (tripod_vec2){arcball->drag_end.x + step->motion.x, arcball->drag_end.y + step->motion.y};
    tripod_vec3 from = project_to_sphere(step, arcball->drag_start),
                to = project_to_sphere(step, arcball->drag_end);
    tripod_vec3 axis = tripod_vec3_cross(to, from);
    tripod_quat orientation = tripod_quat_multiply(
        arcball->start_orientation, (tripod_quat){axis.x, axis.y, axis.z, tripod_vec3_dot(from, to)});
    tripod_pose_rotate(&step->pose, step->pivot,
                       tripod_quat_multiply(orientation, tripod_quat_inverse(step->pose.orientation)));
}

static void apply_zoom(tripod_step *step) {
    const double *values = step->parameters;
    tripod_step_zoom(step, tripod_step_grab(step), pow(values[ZOOM_STEP], step->notches),
                     values[MIN_DISTANCE], values[MAX_DISTANCE]);
}

static uint32_t arcball_step(void *state, tripod_step *step) {
    ArcballState *arcball = state;
    bool is_panning = step->buttons & ~TRIPOD_BUTTON_LEFT;
    if (step->kind == TRIPOD_STEP_PRESS || step->kind == TRIPOD_STEP_RELEASE) {
        *arcball = (ArcballState){.start_orientation = step->pose.orientation,
                                  .drag_start = step->pointer,
                                  .drag_end = step->pointer};
        if (is_panning)
            arcball->grip = tripod_step_grip(step, tripod_step_grab(step));
    } else if (step->kind == TRIPOD_STEP_MOTION && is_panning) {
        tripod_step_pan(step, &arcball->grip);
    } else if (step->kind == TRIPOD_STEP_MOTION && step->buttons) {
        apply_rotation(arcball, step);
    } else if (step->kind == TRIPOD_STEP_WHEEL) {
        apply_zoom(step);
    }
    return 0;
}

const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "arcball",
    .summary = "Rolls the scene freely, as if it were in a ball",
    .parameters = parameters,
    .hints = hints,
    .state_size = sizeof(ArcballState),
    .step = arcball_step,
};
