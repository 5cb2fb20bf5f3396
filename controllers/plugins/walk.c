// A first-person character controller, with gravity, jumping, step climbing and wall collision.
#include <tripod/helpers.h>

enum { SENSITIVITY, TURN_SPEED, SPEED, BOOST, EYE_HEIGHT, STEP_HEIGHT, BODY_RADIUS, JUMP_HEIGHT, GRAVITY };

static const tripod_parameter parameters[] = {
    [SENSITIVITY] = {"sensitivity", "Look by pointer", 0.15, 0.01, 3, "deg/px", TRIPOD_LOGARITHMIC},
    [TURN_SPEED] = {"turn_speed", "Look by keys", 90, 5, 720, "deg/s", TRIPOD_LOGARITHMIC},
    [SPEED] = {"speed", "Speed", 0.25, 1e-3, 10, "R/s", TRIPOD_LOGARITHMIC},
    [BOOST] = {"boost", "Speed with Shift", 2.5, 1, 10, "x", TRIPOD_NUMBER},
    [EYE_HEIGHT] = {"eye_height", "Eye height", 0.1, 1e-4, 2, "R", TRIPOD_LOGARITHMIC},
    [STEP_HEIGHT] = {"step_height", "Highest step", 0.3, 0.01, 0.9, "heights", TRIPOD_NUMBER},
    [BODY_RADIUS] = {"body_radius", "Gap to walls", 0.15, 0.01, 1, "heights", TRIPOD_NUMBER},
    [JUMP_HEIGHT] = {"jump_height", "Jump", 0.6, 0, 5, "heights", TRIPOD_NUMBER},
    [GRAVITY] = {"gravity", "Gravity", 12, 0.5, 100, "heights/s2", TRIPOD_LOGARITHMIC},
    {0},
};

static const tripod_action actions[] = {{"jump", "Jump", "j, pad-a"}, {0}};

static const tripod_hint hints[] = {
    {"Look", TRIPOD_USES_LEFT_DRAG | TRIPOD_USES_CAPTURE | TRIPOD_USES_LOOK, 0},
    {"Forward, back", TRIPOD_USES_MOVE_Z, 0},
    {"Sideways", TRIPOD_USES_MOVE_X, 0},
    {"Run", 0, TRIPOD_SHIFT},
    {"Change the speed", TRIPOD_USES_WHEEL, 0},
    {0},
};

static const double MIN_FLOOR_NORMAL_UP = 0.6; // a steeper surface is a wall
static const double MAX_PITCH = 89;
static const double SUBSTEP_SECONDS = 1 / 60.0; // a longer step would treat a staircase as a wall
static const double BODY_HALF_WIDTH = 0.7;      // as a fraction of `body_radius`
static const double MAX_COLLISION_DISTANCE = 8; // in multiples of `body_radius`

// The collision rays form a Fibonacci lattice over the body's front. Each has a unique height and lateral
// offset, so a few of them detect both thin rails and thin poles.
enum { COLLISION_RAY_COUNT = 21, LATTICE_GENERATOR = 8, GROUND_RAY_COUNT = 5 };

typedef struct WalkState {
    bool is_simulating;   // false until the first move or jump, so that activation leaves the pose unchanged
    bool is_grounded;     // the feet are at `ground_height`
    double ground_height; // along the world's up
    double vertical_velocity;
} WalkState;

// Converts a length in eye heights to scene units.
static double eye_heights_to_length(const tripod_step *step, double eye_heights) {
    return eye_heights * step->parameters[EYE_HEIGHT] * step->host->radius;
}

static double get_feet_height(const tripod_step *step) {
    return tripod_vec3_dot(step->pose.eye, step->host->up) - eye_heights_to_length(step, 1);
}

static bool is_floor(const tripod_hit *hit, const tripod_host *host) {
    return tripod_vec3_dot(hit->normal, host->up) > MIN_FLOOR_NORMAL_UP;
}

// Ray 0 is under the eye, and the others are on a horizontal circle. They do not rotate with the view, so
// looking around never changes the ground height.
static tripod_vec3 get_ground_ray_offset(const tripod_step *step, int index) {
    tripod_vec3 up = step->host->up;
    tripod_vec3 outward = fabs(up.x) < 0.9 ? (tripod_vec3){1, 0, 0} : (tripod_vec3){0, 1, 0};
    double radius =
        index > 0 ? eye_heights_to_length(step, BODY_HALF_WIDTH * step->parameters[BODY_RADIUS]) : 0;
    return tripod_vec3_scale(tripod_quat_rotate(tripod_quat_about(up, 90 * index), outward), radius);
}

// The highest floor that any ground ray hits, which bridges narrow gaps. With no hit, it is the bottom of the
// scene's bounds.
static double find_ground_height(const tripod_step *step) {
    const tripod_host *host = step->host;
    tripod_ray rays[GROUND_RAY_COUNT];
    tripod_hit hits[GROUND_RAY_COUNT];
    for (int i = 0; i < GROUND_RAY_COUNT; i++)
        rays[i] = (tripod_ray){tripod_vec3_add(step->pose.eye, get_ground_ray_offset(step, i)),
                               tripod_vec3_scale(host->up, -1)};
    host->cast_rays(host, rays, GROUND_RAY_COUNT, hits);

    double ground_height = tripod_vec3_dot(host->min, host->up);
    for (int i = 0; i < GROUND_RAY_COUNT; i++)
        if (isfinite(hits[i].distance) && (i == 0 || is_floor(&hits[i], host)))
            ground_height = fmax(ground_height, tripod_vec3_dot(hits[i].point, host->up));
    return ground_height;
}

// Ray 0 is centered just above `step_height`, and the last is at eye height.
static tripod_ray make_collision_ray(const tripod_step *step, tripod_vec3 direction, int index) {
    const int center_index = COLLISION_RAY_COUNT / 2;
    double depth_below_eye = (1 - step->parameters[STEP_HEIGHT]) * (1 - index / (COLLISION_RAY_COUNT - 1.0));
    double lateral_offset =
        (double)((index * LATTICE_GENERATOR + center_index) % COLLISION_RAY_COUNT - center_index) /
        center_index;
    tripod_vec3 origin =
        tripod_vec3_along(step->pose.eye, step->host->up, -eye_heights_to_length(step, depth_below_eye));
    origin = tripod_vec3_along(
        origin, tripod_vec3_cross(direction, step->host->up),
        eye_heights_to_length(step, lateral_offset * BODY_HALF_WIDTH * step->parameters[BODY_RADIUS]));
    return (tripod_ray){origin, direction};
}

// Returns how much of `length` is unobstructed along the horizontal `direction`. On a collision, sets
// `wall_normal` to the wall's horizontal normal.
static double sweep_body(const tripod_step *step, tripod_vec3 direction, double length,
                         tripod_vec3 *wall_normal) {
    const tripod_host *host = step->host;
    tripod_ray rays[COLLISION_RAY_COUNT];
    tripod_hit hits[COLLISION_RAY_COUNT];
    for (int i = 0; i < COLLISION_RAY_COUNT; i++)
        rays[i] = make_collision_ray(step, direction, i);
    host->cast_rays(host, rays, COLLISION_RAY_COUNT, hits);

    double margin = eye_heights_to_length(step, step->parameters[BODY_RADIUS]);
    for (int i = 0; i < COLLISION_RAY_COUNT; i++) {
        if (isinf(hits[i].distance) || (i < COLLISION_RAY_COUNT - 1 && is_floor(&hits[i], host)))
            continue;
        tripod_vec3 normal = tripod_vec3_normalize(tripod_vec3_flatten(hits[i].normal, host->up));
        double wall_distance = tripod_vec3_dot(tripod_vec3_sub(step->pose.eye, hits[i].point), normal);
        if (wall_distance < 0) // the ray started behind a wall that the eye is moving away from
            continue;
        // A distant wall that is hit at a grazing angle is not yet an obstacle.
        double clearance = fmax((wall_distance - margin) / -tripod_vec3_dot(direction, normal),
                                hits[i].distance - MAX_COLLISION_DISTANCE * margin);
        if (fmax(0, clearance) < length) {
            length = fmax(0, clearance);
            *wall_normal = normal;
        }
    }
    return length;
}

// Moves until a collision, then slides along the wall. A second collision is a corner, and ends the move.
static void move_and_slide(tripod_step *step, tripod_vec3 displacement) {
    for (int wall_count = 0; wall_count < 2; wall_count++) {
        double length = tripod_vec3_length(displacement);
        if (length < eye_heights_to_length(step, 1e-9))
            return;
        tripod_vec3 direction = tripod_vec3_normalize(displacement), wall_normal = direction;
        double clearance = sweep_body(step, direction, length, &wall_normal);
        step->pose.eye = tripod_vec3_along(step->pose.eye, direction, clearance);
        displacement = tripod_vec3_flatten(tripod_vec3_scale(direction, length - clearance), wall_normal);
    }
}

// `yaw` is this step's rotation in degrees. The move follows the heading at the step's midpoint.
static void move_horizontally(WalkState *walk, tripod_step *step, double yaw) {
    const tripod_host *host = step->host;
    double length = step->parameters[SPEED] * host->radius * step->seconds;
    if (step->modifiers & TRIPOD_SHIFT)
        length *= step->parameters[BOOST];
    tripod_vec3 right =
        tripod_quat_rotate(tripod_quat_about(host->up, yaw / 2), tripod_pose_right(&step->pose));
    tripod_vec3 direction = tripod_vec3_along(tripod_vec3_scale(right, step->move.x),
                                              tripod_vec3_cross(host->up, right), step->move.z);

    tripod_vec3 start_eye = step->pose.eye;
    move_and_slide(step, tripod_vec3_scale(direction, length));
    double ground_height = find_ground_height(step);
    double max_ground_height = fmax(walk->ground_height, get_feet_height(step)) +
                               eye_heights_to_length(step, step->parameters[STEP_HEIGHT]);
    // This stops at a table top, which is too thin for the collision rays.
    if (ground_height > max_ground_height + length)
        step->pose.eye = start_eye;
    else
        walk->ground_height = ground_height;
}

// Integrates in closed form, so the arc is independent of the frame rate. Returns the new height of the feet.
static double integrate_gravity(WalkState *walk, const tripod_step *step, double feet_height) {
    const tripod_host *host = step->host;
    double gravity = eye_heights_to_length(step, step->parameters[GRAVITY]);
    double height_change = (walk->vertical_velocity - gravity * step->seconds / 2) * step->seconds;
    walk->vertical_velocity -= gravity * step->seconds;

    tripod_hit ceiling;
    if (height_change > 0 && host->cast_ray(host, &(tripod_ray){step->pose.eye, host->up}, &ceiling)) {
        double headroom =
            fmax(0, ceiling.distance - eye_heights_to_length(step, step->parameters[BODY_RADIUS]));
        if (height_change > headroom) {
            height_change = headroom;
            walk->vertical_velocity = 0;
        }
    }
    return fmax(feet_height + height_change, walk->ground_height);
}

static void move_vertically(WalkState *walk, tripod_step *step) {
    double feet_height = get_feet_height(step), new_height;
    if (feet_height < walk->ground_height && walk->vertical_velocity <= 0) // a step up, or penetration
        new_height =
            fmin(walk->ground_height,
                 feet_height + fmax(step->host->radius, eye_heights_to_length(step, 10)) * step->seconds);
    else if (walk->is_grounded &&
             feet_height - walk->ground_height <= eye_heights_to_length(step, step->parameters[STEP_HEIGHT]))
        new_height = walk->ground_height;
    else
        new_height = integrate_gravity(walk, step, feet_height);

    step->pose.eye = tripod_vec3_along(step->pose.eye, step->host->up, new_height - feet_height);
    walk->is_grounded = new_height == walk->ground_height;
    if (new_height <= walk->ground_height)
        walk->vertical_velocity = 0;
}

static void start_simulation(WalkState *walk, const tripod_step *step) {
    if (walk->is_simulating)
        return;
    walk->is_simulating = true;
    walk->ground_height = find_ground_height(step);
    walk->is_grounded = fabs(get_feet_height(step) - walk->ground_height) < eye_heights_to_length(step, 0.01);
}

static void start_jump(WalkState *walk, const tripod_step *step) {
    if (!walk->is_grounded)
        return;
    walk->is_grounded = false;
    walk->vertical_velocity =
        eye_heights_to_length(step, sqrt(2 * step->parameters[GRAVITY] * step->parameters[JUMP_HEIGHT]));
}

// Returns the yaw in degrees, positive to the right.
static double apply_look(tripod_step *step) {
    const double *values = step->parameters;
    bool is_dragging = step->captured || step->buttons & TRIPOD_BUTTON_LEFT;
    tripod_vec2 degrees = tripod_step_look(step, is_dragging, values[SENSITIVITY], values[TURN_SPEED]);
    step->pivot = step->pose.eye;
    tripod_step_turn_level(step, degrees, -MAX_PITCH, MAX_PITCH);
    return degrees.x;
}

static void advance_simulation(WalkState *walk, tripod_step *step) {
    tripod_step substep = *step;
    int substep_count = (int)fmax(1, round(step->seconds / SUBSTEP_SECONDS));
    substep.seconds /= substep_count;
    for (int i = 0; i < substep_count; i++) {
        double yaw = apply_look(&substep);
        if (substep.move.x != 0 || substep.move.z != 0) {
            start_simulation(walk, &substep);
            move_horizontally(walk, &substep, yaw);
        }
        if (walk->is_simulating)
            move_vertically(walk, &substep);
    }
    step->pose = substep.pose;
    step->turn = substep.turn;
}

static uint32_t walk_step(void *state, tripod_step *step) {
    WalkState *walk = state;
    switch (step->kind) {
    case TRIPOD_STEP_ADOPT: *walk = (WalkState){0}; break;
    case TRIPOD_STEP_MOTION: apply_look(step); break;
    case TRIPOD_STEP_WHEEL: step->parameters[SPEED] *= pow(1.15, step->notches); break;
    case TRIPOD_STEP_ACTION:
        start_simulation(walk, step);
        start_jump(walk, step);
        break;
    case TRIPOD_STEP_TIME: advance_simulation(walk, step); break;
    default: break;
    }
    return walk->is_simulating && !walk->is_grounded ? TRIPOD_MOVING : 0;
}

const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "walk",
    .summary = "Walks on the ground, with gravity, steps and walls",
    .parameters = parameters,
    .actions = actions,
    .hints = hints,
    .traits = TRIPOD_LEVEL | TRIPOD_FIRST_PERSON,
    .state_size = sizeof(WalkState),
    .step = walk_step,
};
