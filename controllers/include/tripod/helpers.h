// Pose and screen-to-world math for controllers and for programs that embed them. It is all inline, so it is
// not part of the ABI. Screen positions are in window units from the top left.
#ifndef TRIPOD_HELPERS_H
#define TRIPOD_HELPERS_H

#include <tripod/vector.h>

static inline double tripod_clamp(double value, double least, double most) {
    return value < least ? least : value > most ? most : value;
}

// Clamps the requested value `wanted` to [least, most], extended to include the current value `now`. A value
// that is already out of range therefore does not jump.
static inline double tripod_limit(double now, double wanted, double least, double most) {
    return tripod_clamp(wanted, now < least ? now : least, now > most ? now : most);
}

// Cubic ease-in and ease-out; `fraction` is clamped to [0, 1].
static inline double tripod_smoothstep(double fraction) {
    fraction = tripod_clamp(fraction, 0, 1);
    return fraction * fraction * (3 - 2 * fraction);
}

// ---- Reading a pose ----

static inline tripod_vec3 tripod_pose_right(const tripod_pose *pose) {
    return tripod_quat_rotate(pose->orientation, tripod_vec3_make(1, 0, 0));
}

static inline tripod_vec3 tripod_pose_up(const tripod_pose *pose) {
    return tripod_quat_rotate(pose->orientation, tripod_vec3_make(0, 1, 0));
}

static inline tripod_vec3 tripod_pose_forward(const tripod_pose *pose) {
    return tripod_quat_rotate(pose->orientation, tripod_vec3_make(0, 0, -1));
}

static inline tripod_vec3 tripod_pose_target(const tripod_pose *pose) {
    return tripod_vec3_along(pose->eye, tripod_pose_forward(pose), pose->distance);
}

// Transforms a point from world space to camera space.
static inline tripod_vec3 tripod_pose_local(const tripod_pose *pose, tripod_vec3 point) {
    return tripod_quat_rotate(tripod_quat_inverse(pose->orientation), tripod_vec3_sub(point, pose->eye));
}

// The view-space depth of a point, positive in front of the eye.
static inline double tripod_pose_depth(const tripod_pose *pose, tripod_vec3 point) {
    return -tripod_pose_local(pose, point).z;
}

// The pitch of a level camera, in degrees above the horizon; exact at the poles too.
static inline double tripod_pose_pitch(const tripod_pose *pose, tripod_vec3 up) {
    tripod_vec3 local_up = tripod_quat_rotate(tripod_quat_inverse(pose->orientation), up);
    return atan2(-local_up.z, local_up.y) / TRIPOD_RADIANS;
}

// Finite, with a unit orientation, a distance above 0, a field of view in (0, 180) and a known projection.
static inline bool tripod_pose_valid(const tripod_pose *pose) {
    return isfinite(tripod_vec3_length(pose->eye)) && isfinite(pose->distance * pose->distance) &&
           fabs(tripod_quat_length(pose->orientation) - 1) < 1e-3 && pose->distance > 0 && pose->fov > 0 &&
           pose->fov < 180 &&
           (pose->projection == TRIPOD_PERSPECTIVE || pose->projection == TRIPOD_ORTHOGRAPHIC);
}

static inline bool tripod_pose_equal(const tripod_pose *a, const tripod_pose *b) {
    return a->eye.x == b->eye.x && a->eye.y == b->eye.y && a->eye.z == b->eye.z &&
           tripod_quat_equal(a->orientation, b->orientation) && a->distance == b->distance &&
           a->fov == b->fov && a->projection == b->projection;
}

// ---- Between the screen and the world ----

// Half the height of the view volume at a depth.
static inline double tripod_pose_half_height(const tripod_pose *pose, double depth) {
    return (pose->projection == TRIPOD_ORTHOGRAPHIC ? pose->distance : depth) *
           tan(pose->fov * TRIPOD_RADIANS / 2);
}

// The length that one window unit covers at a depth.
static inline double tripod_pose_pixel_size(const tripod_pose *pose, tripod_vec2 viewport, double depth) {
    return 2 * tripod_pose_half_height(pose, depth) / viewport.y;
}

// The world-space offset from the eye to the point at a pixel and a depth.
static inline tripod_vec3 tripod_pose_reach(const tripod_pose *pose, tripod_vec2 viewport, tripod_vec2 pixel,
                                            double depth) {
    double size = tripod_pose_pixel_size(pose, viewport, depth);
    return tripod_quat_rotate(pose->orientation, tripod_vec3_make((pixel.x - viewport.x / 2) * size,
                                                                  (viewport.y / 2 - pixel.y) * size, -depth));
}

static inline tripod_vec3 tripod_pose_unproject(const tripod_pose *pose, tripod_vec2 viewport,
                                                tripod_vec2 pixel, double depth) {
    return tripod_vec3_add(pose->eye, tripod_pose_reach(pose, viewport, pixel, depth));
}

// Projects a point to the screen. False if it is behind a perspective camera.
static inline bool tripod_pose_project(const tripod_pose *pose, tripod_vec2 viewport, tripod_vec3 point,
                                       tripod_vec2 *pixel) {
    tripod_vec3 local = tripod_pose_local(pose, point);
    double size = tripod_pose_pixel_size(pose, viewport, -local.z);
    if (!(size > 0))
        return false;
    pixel->x = viewport.x / 2 + local.x / size;
    pixel->y = viewport.y / 2 - local.y / size;
    return true;
}

// The ray through a pixel, from the eye's plane.
static inline tripod_ray tripod_pose_ray(const tripod_pose *pose, tripod_vec2 viewport, tripod_vec2 pixel) {
    tripod_ray ray = {tripod_pose_unproject(pose, viewport, pixel, 0), tripod_pose_forward(pose)};
    if (pose->projection == TRIPOD_PERSPECTIVE)
        ray.direction = tripod_vec3_normalize(tripod_pose_reach(pose, viewport, pixel, 1));
    return ray;
}

static inline tripod_vec3 tripod_host_center(const tripod_host *host) {
    return tripod_vec3_mix(host->min, host->max, 0.5);
}

// Picks the surface under the pointer in the displayed view. False on a miss.
static inline bool tripod_step_pick(const tripod_step *step, tripod_vec3 *point) {
    const tripod_host *host = step->host;
    tripod_ray ray = tripod_pose_ray(&step->shown, step->viewport, step->pointer);
    if (step->shown.projection == TRIPOD_ORTHOGRAPHIC) { // its near plane can be behind the eye
        double start = tripod_pose_depth(&step->shown, tripod_host_center(host)) - 2 * host->radius;
        ray.origin = tripod_vec3_along(ray.origin, ray.direction, start);
    }
    tripod_hit hit;
    if (!host->cast_ray(host, &ray, &hit))
        return false;
    *point = hit.point;
    return true;
}

// The surface under the pointer, else the point there at the target's depth.
static inline tripod_vec3 tripod_step_grab(const tripod_step *step) {
    tripod_vec3 point;
    if (tripod_step_pick(step, &point) &&
        tripod_pose_half_height(&step->pose, tripod_pose_depth(&step->pose, point)) > 0)
        return point;
    return tripod_pose_unproject(&step->pose, step->viewport, step->pointer, step->pose.distance);
}

// A drag anchor: the point that follows the pointer during a drag.
typedef struct tripod_grip {
    tripod_vec3 point;
    tripod_vec2 slip; // its screen offset from the pointer in the goal pose, from unfinished smoothing
} tripod_grip;

// Starts a drag at a point under the pointer, such as the result of tripod_step_grab.
static inline tripod_grip tripod_step_grip(const tripod_step *step, tripod_vec3 point) {
    tripod_grip grip = {point, {0, 0}};
    tripod_vec2 heading_for;
    if (!tripod_pose_equal(&step->pose, &step->shown) &&
        tripod_pose_project(&step->pose, step->viewport, point, &heading_for)) {
        grip.slip.x = heading_for.x - step->pointer.x;
        grip.slip.y = heading_for.y - step->pointer.y;
    }
    return grip;
}

// The screen offset that moves the anchor to the pointer in this step. Resets `slip`.
static inline tripod_vec2 tripod_grip_pull(tripod_grip *grip, const tripod_step *step) {
    tripod_vec2 pull = {step->motion.x - grip->slip.x, step->motion.y - grip->slip.y};
    grip->slip.x = grip->slip.y = 0;
    return pull;
}

// ---- Changing a pose ----

// A look-at rotation: the level orientation along a unit direction. Straight down or up, the screen's right
// is the world's X axis, or its Y axis if X is up.
static inline tripod_quat tripod_look_along(tripod_vec3 forward, tripod_vec3 up) {
    tripod_vec3 right = tripod_vec3_cross(forward, up);
    if (tripod_vec3_length(right) < 1e-12)
        right = fabs(up.x) < 0.9 ? tripod_vec3_make(1, 0, 0) : tripod_vec3_make(0, 1, 0);
    right = tripod_vec3_normalize(tripod_vec3_flatten(right, forward));
    return tripod_quat_from_axes(right, tripod_vec3_cross(right, forward), tripod_vec3_scale(forward, -1));
}

// Translates the eye and the target together, in camera space.
static inline void tripod_pose_move(tripod_pose *pose, double right, double up, double forward) {
    pose->eye = tripod_vec3_add(pose->eye,
                                tripod_quat_rotate(pose->orientation, tripod_vec3_make(right, up, -forward)));
}

// Moves the eye along the view to a new distance from the target, which stays.
static inline void tripod_pose_dolly(tripod_pose *pose, double distance) {
    tripod_pose_move(pose, 0, 0, pose->distance - distance);
    pose->distance = distance;
}

// Multiplies the distance by `factor`, while `center` stays fixed on screen.
static inline void tripod_pose_zoom(tripod_pose *pose, tripod_vec3 center, double factor) {
    if (factor == 1)
        return;
    pose->eye = tripod_vec3_mix(center, pose->eye, factor);
    pose->distance *= factor;
}

// Limits a zoom factor so that `length` stays in [least, most], which are in scene radii.
static inline double tripod_step_zoom_within(const tripod_step *step, double length, double factor,
                                             double least, double most) {
    return tripod_limit(length, length * factor, least * step->host->radius, most * step->host->radius) /
           length;
}

// Zooms toward `center` by the factor `wanted`, keeping the distance in [least, most] scene radii. At the
// minimum distance, the camera keeps translating toward a `center` beyond the target.
static inline void tripod_step_zoom(tripod_step *step, tripod_vec3 center, double wanted, double least,
                                    double most) {
    tripod_pose *pose = &step->pose;
    double factor = tripod_step_zoom_within(step, pose->distance, wanted, least, most);
    tripod_pose_zoom(pose, center, factor);
    double depth = tripod_pose_depth(pose, center);
    if (wanted < factor * (1 - 1e-9) && depth > 2 * pose->distance && pose->projection == TRIPOD_PERSPECTIVE)
        pose->eye = tripod_vec3_mix(center, pose->eye,
                                    tripod_step_zoom_within(step, depth, wanted / factor, least, most));
}

// Rotates the camera about `center`, which stays fixed on screen.
static inline void tripod_pose_rotate(tripod_pose *pose, tripod_vec3 center, tripod_quat rotation) {
    pose->eye = tripod_vec3_add(center, tripod_quat_rotate(rotation, tripod_vec3_sub(pose->eye, center)));
    pose->orientation = tripod_quat_normalize(tripod_quat_multiply(rotation, pose->orientation));
}

// Rotates about a unit axis through the step's pivot.
static inline void tripod_step_turn(tripod_step *step, tripod_vec3 axis, double degrees) {
    if (degrees == 0)
        return;
    tripod_pose_rotate(&step->pose, step->pivot, tripod_quat_about(axis, degrees));
    step->turn = tripod_vec3_along(step->turn, axis, degrees);
}

// Yaws right by `degrees.x` and pitches down by `degrees.y` about the step's pivot, keeping the horizon
// level. The pitch stays in [lowest, highest], in degrees above the horizon.
static inline void tripod_step_turn_level(tripod_step *step, tripod_vec2 degrees, double lowest,
                                          double highest) {
    tripod_step_turn(step, step->host->up, -degrees.x);
    if (degrees.y == 0)
        return;
    double pitch = tripod_pose_pitch(&step->pose, step->host->up);
    tripod_step_turn(step, tripod_pose_right(&step->pose),
                     tripod_limit(pitch, pitch - degrees.y, lowest, highest) - pitch);
}

// This step's yaw and pitch in degrees: from the pointer if `dragging`, and from the look axes.
static inline tripod_vec2 tripod_step_look(const tripod_step *step, bool dragging, double per_pixel,
                                           double per_second) {
    double drag = dragging ? per_pixel : 0, held = per_second * step->seconds;
    tripod_vec2 degrees = {step->motion.x * drag + step->look.x * held,
                           step->motion.y * drag + step->look.y * held};
    return degrees;
}

// Pans so that the drag anchor follows this step's pointer motion.
static inline void tripod_step_pan(tripod_step *step, tripod_grip *grip) {
    tripod_vec2 pull = tripod_grip_pull(grip, step);
    double size =
        tripod_pose_pixel_size(&step->pose, step->viewport, tripod_pose_depth(&step->pose, grip->point));
    tripod_pose_move(&step->pose, -pull.x * size, pull.y * size, 0);
}

#endif
