#include <tripod/framing.h>
#include <tripod/helpers.h>

static constexpr double DEFAULT_FOV = 45;
static constexpr double MAX_FILL = 0.92; // of the view, from its centre to the farthest point
static constexpr double MIN_FILL = 0.72; // of the view, between opposite extreme points

tripod_vec3 tripod_scene_up(const tripod_scene *scene) {
    return scene->z_up ? (tripod_vec3){0, 0, 1} : (tripod_vec3){0, 1, 0};
}

double tripod_scene_radius(const tripod_scene *scene) {
    double radius = tripod_vec3_distance(scene->min, scene->max) / 2;
    return radius > 0 ? radius : 1;
}

tripod_vec3 tripod_scene_direction(const tripod_scene *scene, double azimuth, double elevation) {
    tripod_vec3 up = tripod_scene_up(scene), right = {1, 0, 0};
    tripod_vec3 raised =
        tripod_quat_rotate(tripod_quat_about(right, -elevation), tripod_vec3_cross(right, up));
    return tripod_quat_rotate(tripod_quat_about(up, azimuth), raised);
}

typedef struct FitContext {
    const tripod_pose *pose; // with the eye at the target
    const tripod_scene *scene;
    const tripod_shape *shape; // nullptr fits the scene's AABB
} FitContext;

// The maximum of dot(axis, p) + slope * p.z over the geometry, with p in view space.
static double compute_support(const FitContext *fit, tripod_vec3 axis, double slope) {
    tripod_vec3 direction = tripod_quat_rotate(fit->pose->orientation, (tripod_vec3){axis.x, axis.y, slope});
    const tripod_vec3 *min = &fit->scene->min, *max = &fit->scene->max;
    double support = -INFINITY;
    for (int i = 0; i < (fit->shape ? 1 : 8); i++) {
        tripod_vec3 corner = {i & 1 ? max->x : min->x, i & 2 ? max->y : min->y, i & 4 ? max->z : min->z};
        tripod_vec3 local = tripod_pose_local(
            fit->pose, fit->shape ? fit->shape->find_extreme_point(fit->shape->context, direction) : corner);
        support = fmax(support, tripod_vec3_dot(local, axis) + slope * local.z);
    }
    return support;
}

// The geometry's extent along one screen axis. For an eye that is `distance` behind the target and `shift` to
// its side, all of it is inside the frustum when
//     high - slope * distance <= shift <= low + slope * distance.
typedef struct ScreenExtent {
    double low, high, slope;
} ScreenExtent;

static ScreenExtent compute_screen_extent(const FitContext *fit, tripod_vec3 axis, double slope) {
    double depth_slope = fit->pose->projection == TRIPOD_PERSPECTIVE ? slope : 0;
    return (ScreenExtent){-compute_support(fit, tripod_vec3_scale(axis, -1), depth_slope),
                          compute_support(fit, axis, depth_slope), slope};
}

static double compute_unshifted_distance(ScreenExtent extent) {
    return fmax(extent.high, -extent.low) / extent.slope;
}

static double compute_shifted_distance(ScreenExtent extent) {
    return (extent.high - extent.low) / (2 * extent.slope);
}

static double compute_min_shift(ScreenExtent extent, double distance) {
    return tripod_clamp(0, extent.high - extent.slope * distance, extent.low + extent.slope * distance);
}

// Perspective enlarges the near end of a long model, so a view that is aimed at its centre is half empty.
// Without a `target`, such a view moves closer, and sideways by the minimum that keeps that end in view.
void tripod_pose_fit_shape(tripod_pose *pose, const tripod_scene *scene, const tripod_shape *shape,
                           const tripod_vec3 *target, double aspect) {
    const tripod_vec3 right = {1, 0, 0}, up = {0, 1, 0};
    const FitContext fit = {pose, scene, shape};
    double slope = tan(pose->fov * TRIPOD_RADIANS / 2);
    pose->eye = target ? *target : tripod_vec3_mix(scene->min, scene->max, 0.5);
    ScreenExtent width = compute_screen_extent(&fit, right, MAX_FILL * slope * aspect);
    ScreenExtent height = compute_screen_extent(&fit, up, MAX_FILL * slope);
    double distance = fmax(compute_unshifted_distance(width), compute_unshifted_distance(height));
    if (!target) {
        double min_fill_distance =
            fmax(compute_shifted_distance(compute_screen_extent(&fit, right, MIN_FILL * slope * aspect)),
                 compute_shifted_distance(compute_screen_extent(&fit, up, MIN_FILL * slope)));
        distance = fmin(distance, min_fill_distance);
    }

    // A point, or a line that is seen end on, has no extent to fit.
    double radius = tripod_scene_radius(scene), nearest = fmax(0, compute_support(&fit, (tripod_vec3){}, 1));
    if (distance < 1e-6 * radius + (pose->projection == TRIPOD_PERSPECTIVE ? nearest : 0))
        distance = nearest + radius;

    pose->distance = distance;
    tripod_pose_move(pose, target ? 0 : compute_min_shift(width, distance),
                     target ? 0 : compute_min_shift(height, distance), -distance);
}

void tripod_pose_fit(tripod_pose *pose, const tripod_scene *scene, double aspect) {
    tripod_pose_fit_shape(pose, scene, nullptr, nullptr, aspect);
}

bool tripod_pose_start(const tripod_scene *scene, double aspect, const tripod_start *start,
                       tripod_pose *pose) {
    tripod_vec3 up = tripod_scene_up(scene);
    tripod_vec3 target = start->target ? *start->target : tripod_vec3_mix(scene->min, scene->max, 0.5);
    *pose = (tripod_pose){.fov = start->fov != 0 ? start->fov : DEFAULT_FOV, .projection = start->projection};
    if (start->eye) {
        pose->eye = *start->eye;
        pose->distance = tripod_vec3_distance(target, pose->eye);
        pose->orientation = tripod_look_along(tripod_vec3_normalize(tripod_vec3_sub(target, pose->eye)), up);
    } else {
        pose->orientation =
            tripod_look_along(tripod_vec3_scale(tripod_scene_direction(scene, 32, 22), -1), up);
        tripod_pose_fit_shape(pose, scene, nullptr, start->target, aspect);
    }
    return tripod_pose_valid(pose);
}
