#include "raycast/cone_intersection.h"

#include <glib.h>

// In point spacings. Each quadrant of a disc of this radius holds about 16 points of a surface, so that it is
// rarely empty even where the density is a third of the estimate. A wider hole is a real opening.
static constexpr double MAX_GAP_RADIUS = 4.5;

// A cone, or one quadrant of it, and the transform from one instance's positions to ray space.
typedef struct ConeTest {
    const InstanceTarget *target;
    Affine3d to_ray_space;
    double radius, slope;
    double min_xy; // -INFINITY for the whole cone; 0 for the quadrant x >= 0, y >= 0
} ConeTest;

RayCone ray_cone_make(const Ray *ray) {
    double length = tripod_vec3_length(ray->direction);
    tripod_vec3 forward = tripod_vec3_scale(ray->direction, 1 / length);
    // With the least aligned world axis, a level ray's quadrants align with floors and walls.
    tripod_vec3 magnitude = {fabs(forward.x), fabs(forward.y), fabs(forward.z)};
    tripod_vec3 world_axis = magnitude.x <= fmin(magnitude.y, magnitude.z) ? (tripod_vec3){1, 0, 0}
                             : magnitude.y <= magnitude.z                  ? (tripod_vec3){0, 1, 0}
                                                                           : (tripod_vec3){0, 0, 1};
    tripod_vec3 x = tripod_vec3_normalize(tripod_vec3_cross(world_axis, forward));
    tripod_vec3 y = tripod_vec3_cross(forward, x), z = tripod_vec3_scale(forward, 1 / length);
    return (RayCone){.to_ray_space = {{{x.x, x.y, x.z, 0}, {y.x, y.y, y.z, 0}, {z.x, z.y, z.z, 0}}},
                     .origin = ray->origin,
                     .radius = ray->tolerance.radius,
                     .slope = ray->tolerance.slope * length};
}

static ConeTest make_cone_test(const RayCone *cone, Affine3d to_world, const InstanceTarget *target) {
    to_world.rows[0][3] -= cone->origin.x;
    to_world.rows[1][3] -= cone->origin.y;
    to_world.rows[2][3] -= cone->origin.z;
    return (ConeTest){target, affine_multiply(&cone->to_ray_space, to_world), cone->radius, cone->slope,
                      -INFINITY};
}

// ---- Points and boxes ----
// transform_range and intersect_box repeat the operations of transform_position and intersect_position in
// interval arithmetic, in the same order. Rounding is monotonic, so no box rejects a position inside it.

static inline double transform_coordinate(const double row[4], vec3s position) {
    return row[3] + row[0] * position.x + row[1] * position.y + row[2] * position.z;
}

static inline tripod_vec3 transform_position(const ConeTest *test, vec3s position) {
    const Affine3d *matrix = &test->to_ray_space;
    return (tripod_vec3){transform_coordinate(matrix->rows[0], position),
                         transform_coordinate(matrix->rows[1], position),
                         transform_coordinate(matrix->rows[2], position)};
}

typedef struct Range {
    double min, max;
} Range;

static inline Range transform_range(const double row[4], const Aabb *box) {
    Range range = {row[3], row[3]};
    for (int axis = 0; axis < 3; axis++) {
        double a = row[axis] * box->min.raw[axis], b = row[axis] * box->max.raw[axis];
        range.min += MIN(a, b);
        range.max += MAX(a, b);
    }
    return range;
}

static inline bool is_within_radius(const ConeTest *test, tripod_vec3 position) {
    double radius = test->radius + test->slope * position.z;
    return (position.x * position.x + position.y * position.y <= radius * radius) & (position.z > 0);
}

// `position` is in ray space.
static inline void intersect_position(const ConeTest *test, tripod_vec3 position, uint32_t primitive,
                                      RayHit *closest) {
    if (!is_within_radius(test, position) || position.x < test->min_xy || position.y < test->min_xy)
        return;
    RayHit hit = {.distance = MAX(position.z, test->target->t_min),
                  .instance = test->target->instance,
                  .primitive = primitive};
    if (ray_hit_is_closer(&hit, closest))
        *closest = hit;
}

static inline double intersect_box(const ConeTest *test, const Aabb *box) {
    Range x = transform_range(test->to_ray_space.rows[0], box);
    Range y = transform_range(test->to_ray_space.rows[1], box);
    Range z = transform_range(test->to_ray_space.rows[2], box);
    // Nearest to the axis, and where the cone is widest.
    tripod_vec3 best_case = {CLAMP(0, x.min, x.max), CLAMP(0, y.min, y.max), z.max};
    bool overlaps = is_within_radius(test, best_case) && x.max >= test->min_xy && y.max >= test->min_xy;
    return overlaps ? MAX(z.min, 0) : INFINITY;
}

static void intersect_boxes(const void *context, const Aabb *boxes, size_t box_count,
                            double *restrict t_mins) {
    for (size_t i = 0; i < box_count; i++)
        t_mins[i] = intersect_box(context, &boxes[i]);
}

double ray_cone_intersect_box(const RayCone *cone, const Aabb *box, tripod_vec3 box_origin) {
    ConeTest test = make_cone_test(cone, affine_from_translation(box_origin), nullptr);
    return intersect_box(&test, box);
}

static void intersect_points(const void *restrict context, ItemRange range, RayHit *restrict closest) {
    const ConeTest *test = context;
    const vec3s *positions = test->target->mesh->positions;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t point = item_range_get(range, i);
        intersect_position(test, transform_position(test, positions[point]), point, closest);
    }
}

static void find_closest_point(const ConeTest *test, RayHit *closest) {
    const InstanceTarget *target = test->target;
    find_closest_hit(
        &(HitQuery){target->bvh, target->mesh->vertex_count, test, intersect_boxes, intersect_points},
        closest);
}

// Hits at the first distance by which each quadrant of a cylinder about the ray contains a point. A surface
// that the ray only passes, even at a grazing angle, leaves a quadrant empty, so silhouettes do not grow.
static void find_enclosing_points(ConeTest test, double radius, RayHit *closest) {
    test.radius = radius;
    test.slope = 0;
    test.min_xy = 0;
    RayHit farthest = {.distance = -INFINITY};
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        RayHit hit = *closest;
        find_closest_point(&test, &hit);
        if (!ray_hit_is_closer(&hit, closest))
            return;
        if (ray_hit_is_closer(&farthest, &hit))
            farthest = hit;
        for (int column = 0; column < 4; column++) // mirroring x, y, then x again selects the next quadrant
            test.to_ray_space.rows[quadrant % 2][column] *= -1;
    }
    *closest = farthest;
}

static double compute_max_scale(const Affine3d *transform) {
    double max_scale = 0;
    for (int axis = 0; axis < 3; axis++) {
        tripod_vec3 column = {transform->rows[0][axis], transform->rows[1][axis], transform->rows[2][axis]};
        max_scale = fmax(max_scale, tripod_vec3_length(column));
    }
    return max_scale;
}

void intersect_point_instance(const InstanceTarget *target, const RayCone *cone, double point_spacing,
                              RayHit *closest) {
    ConeTest test = make_cone_test(cone, *target->transform, target);
    find_closest_point(&test, closest);
    double gap_radius = MAX_GAP_RADIUS * point_spacing * compute_max_scale(target->transform);
    if (gap_radius > ray_cone_get_radius(cone, target->t_min))
        find_enclosing_points(test, gap_radius, closest);
}

// ---- Lines ----

// Never outside [a, b], whatever the rounding, so that it stays inside the line's AABB.
static double interpolate_clamped(double a, double b, double fraction) {
    return CLAMP(a + (b - a) * fraction, MIN(a, b), MAX(a, b));
}

// Tests the endpoints, and the point between them that is nearest to the ray on the screen: where the ratio
// of its distance from the axis to the cone's radius is stationary.
static void intersect_line(const ConeTest *test, tripod_vec3 start, tripod_vec3 end, uint32_t line,
                           RayHit *closest) {
    intersect_position(test, start, line, closest);
    intersect_position(test, end, line, closest);

    // At the fraction s, the squared distance from the axis is a * s^2 + 2 * b * s + c.
    tripod_vec3 delta = tripod_vec3_sub(end, start);
    double a = delta.x * delta.x + delta.y * delta.y, b = start.x * delta.x + start.y * delta.y;
    double c = start.x * start.x + start.y * start.y;
    double start_radius = test->radius + test->slope * start.z, delta_radius = test->slope * delta.z;
    double fraction = (c * delta_radius - b * start_radius) / (a * start_radius - b * delta_radius);
    if (!(fraction > 0 && fraction < 1))
        return;
    tripod_vec3 nearest = {interpolate_clamped(start.x, end.x, fraction),
                           interpolate_clamped(start.y, end.y, fraction),
                           interpolate_clamped(start.z, end.z, fraction)};
    intersect_position(test, nearest, line, closest);
}

static void intersect_lines(const void *restrict context, ItemRange range, RayHit *restrict closest) {
    const ConeTest *test = context;
    const Mesh *mesh = test->target->mesh;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t line = item_range_get(range, i);
        const uint32_t *vertices = &mesh->indices[2 * (size_t)line];
        intersect_line(test, transform_position(test, mesh->positions[vertices[0]]),
                       transform_position(test, mesh->positions[vertices[1]]), line, closest);
    }
}

void intersect_line_instance(const InstanceTarget *target, const RayCone *cone, RayHit *closest) {
    ConeTest test = make_cone_test(cone, *target->transform, target);
    find_closest_hit(&(HitQuery){target->bvh, mesh_get_primitive_count(target->mesh), &test, intersect_boxes,
                                 intersect_lines},
                     closest);
}
