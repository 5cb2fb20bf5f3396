// A map camera: pans by dragging the ground plane, and tilts and rotates.
#include <tripod/helpers.h>

enum { SENSITIVITY, TURN_SPEED, ZOOM_STEP, MAX_TILT, MIN_DISTANCE, MAX_DISTANCE };

static const tripod_parameter parameters[] = {
    [SENSITIVITY] = {"sensitivity", "Turn by drag", 0.3, 0.01, 3, "deg/px", TRIPOD_LOGARITHMIC},
    [TURN_SPEED] = {"turn_speed", "Turn by keys", 90, 5, 720, "deg/s", TRIPOD_LOGARITHMIC},
    [ZOOM_STEP] = {"zoom_step", "Distance after a notch", 0.85, 0.5, 0.99, "x", TRIPOD_NUMBER},
    [MAX_TILT] = {"max_tilt", "Furthest from straight down", 85, 0, 90, "deg", TRIPOD_NUMBER},
    [MIN_DISTANCE] = {"min_distance", "Nearest", 1e-4, 1e-6, 1e3, "R", TRIPOD_LOGARITHMIC},
    [MAX_DISTANCE] = {"max_distance", "Furthest", 1e3, 1e-3, 1e6, "R", TRIPOD_LOGARITHMIC},
    {0},
};

static const tripod_hint hints[] = {
    {"Move over the ground", TRIPOD_USES_LEFT_DRAG | TRIPOD_USES_MOVE_X | TRIPOD_USES_MOVE_Z, 0},
    {"Turn and tilt", TRIPOD_USES_RIGHT_DRAG | TRIPOD_USES_MIDDLE_DRAG | TRIPOD_USES_LOOK, 0},
    {"Zoom", TRIPOD_USES_WHEEL | TRIPOD_USES_MOVE_Y, 0},
    {0},
};

// The ground covered by one pixel is unbounded toward the horizon, so a ray's downward component is clamped
// to this.
static const double MIN_RAY_DESCENT = 0.08;

typedef struct MapState {
    tripod_grip grip; // the ground is the horizontal plane through its point
} MapState;

// Picks the surface under the pointer, else the bottom of the scene's bounds. A surface at eye level is
// skipped: its plane is seen edge on, so a drag would not move it.
static tripod_grip pick_ground_anchor(const tripod_step *step) {
    tripod_vec3 point;
    tripod_ray ray = tripod_pose_ray(&step->shown, step->viewport, step->pointer);
    if (fabs(tripod_vec3_dot(ray.direction, step->host->up)) >= MIN_RAY_DESCENT &&
        tripod_step_pick(step, &point))
        return tripod_step_grip(step, point);
    return (tripod_grip){.point = step->host->min};
}

// Intersects a pixel's ray with the horizontal plane through `ground`. Returns false if the ray had to be
// clamped.
static bool intersect_ground_plane(const tripod_step *step, tripod_vec2 pixel, tripod_vec3 ground,
                                   tripod_vec3 *point) {
    tripod_ray ray = tripod_pose_ray(&step->pose, step->viewport, pixel);
    double height = tripod_vec3_dot(tripod_vec3_sub(ray.origin, ground), step->host->up);
    double descent = -tripod_vec3_dot(ray.direction, step->host->up);
    bool is_from_below = step->pose.projection == TRIPOD_PERSPECTIVE ? height < 0 : descent < 0;
    double sign = is_from_below ? -1 : 1;
    *point =
        tripod_vec3_along(ray.origin, ray.direction, sign * height / fmax(sign * descent, MIN_RAY_DESCENT));
    return sign * descent >= MIN_RAY_DESCENT;
}

static void apply_pan(MapState *map, tripod_step *step) {
    tripod_vec2 screen_offset = tripod_grip_pull(&map->grip, step);
    tripod_vec2 previous_pointer = {step->pointer.x - screen_offset.x, step->pointer.y - screen_offset.y};
    tripod_vec3 previous_point, current_point;
    intersect_ground_plane(step, previous_pointer, map->grip.point, &previous_point);
    intersect_ground_plane(step, step->pointer, map->grip.point, &current_point);
    step->pose.eye = tripod_vec3_add(
        step->pose.eye, tripod_vec3_flatten(tripod_vec3_sub(previous_point, current_point), step->host->up));
}

static void apply_rotation(tripod_step *step, double time_fraction) {
    const double *values = step->parameters;
    tripod_vec2 degrees =
        tripod_step_look(step, true, values[SENSITIVITY], values[TURN_SPEED] * time_fraction);
    tripod_step_turn_level(step, degrees, -90, values[MAX_TILT] - 90);
}

static void apply_zoom(tripod_step *step) {
    const double *values = step->parameters;
    tripod_vec3 center;
    if (!intersect_ground_plane(step, step->pointer, pick_ground_anchor(step).point, &center))
        center = tripod_step_grab(step);
    tripod_step_zoom(step, center, pow(values[ZOOM_STEP], step->notches), values[MIN_DISTANCE],
                     values[MAX_DISTANCE]);
}

static void apply_movement(tripod_step *step) {
    tripod_pose *pose = &step->pose;
    double factor = tripod_step_zoom_within(step, pose->distance, exp(step->move.y * step->seconds),
                                            step->parameters[MIN_DISTANCE], step->parameters[MAX_DISTANCE]);
    double length = pose->distance * sqrt(factor) * step->seconds;
    tripod_vec3 right = tripod_pose_right(pose), forward = tripod_vec3_cross(step->host->up, right);
    tripod_vec3 translation =
        tripod_vec3_along(tripod_vec3_scale(right, step->move.x * length), forward, step->move.z * length);
    pose->eye = tripod_vec3_add(pose->eye, translation);
    step->pivot = tripod_vec3_add(step->pivot, translation);
    tripod_pose_dolly(pose, pose->distance * factor);
}

static uint32_t map_step(void *state, tripod_step *step) {
    MapState *map = state;
    switch (step->kind) {
    case TRIPOD_STEP_PRESS:
    case TRIPOD_STEP_RELEASE:
        if (step->buttons == TRIPOD_BUTTON_LEFT)
            map->grip = pick_ground_anchor(step);
        break;
    case TRIPOD_STEP_MOTION:
        if (step->buttons == TRIPOD_BUTTON_LEFT)
            apply_pan(map, step);
        else if (step->buttons)
            apply_rotation(step, 1);
        break;
    case TRIPOD_STEP_WHEEL: apply_zoom(step); break;
    case TRIPOD_STEP_TIME: // Strang splitting: half of the rotation on each side of the translation
        apply_rotation(step, 0.5);
        apply_movement(step);
        apply_rotation(step, 0.5);
        break;
    default: break;
    }
    return 0;
}

const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "map",
    .summary = "Drags the ground under the cursor, and tilts and turns",
    .parameters = parameters,
    .hints = hints,
    .traits = TRIPOD_LEVEL,
    .state_size = sizeof(MapState),
    .step = map_step,
};
