#include "raycast/triangle_intersection.h"

#include "raycast/primitive_bounds.h"
#include "raycast/slab_ray.h"

// A ray in mesh space, with the permutation and the shear that map it onto the z axis. What remains is a 2D
// test of edge functions at the origin, which adjacent triangles evaluate identically.
typedef struct ShearedRay {
    InstanceTarget target;
    bool double_sided;
    SlabRay slab_ray;
    int axes[3];
    double shear[2];
} ShearedRay;

static inline double get_relative_coordinate(const ShearedRay *ray, uint32_t vertex, int axis) {
    return ray->target.mesh->positions[vertex].raw[ray->axes[axis]] - ray->slab_ray.origin[ray->axes[axis]];
}

static inline bool have_same_sign(const double values[3]) {
    return ((values[0] > 0) + (values[1] > 0) + (values[2] > 0) == 3) |
           ((values[0] < 0) + (values[1] < 0) + (values[2] < 0) == 3);
}

static inline void intersect_triangle(const ShearedRay *ray, uint32_t triangle, RayHit *closest) {
    const uint32_t *vertices = &ray->target.mesh->indices[3 * (size_t)triangle];
    double x[3], y[3], z[3];
    for (int i = 0; i < 3; i++) {
        z[i] = get_relative_coordinate(ray, vertices[i], 2);
        x[i] = get_relative_coordinate(ray, vertices[i], 0) - ray->shear[0] * z[i];
    }
    if (have_same_sign(x))
        return;
    for (int i = 0; i < 3; i++)
        y[i] = get_relative_coordinate(ray, vertices[i], 1) - ray->shear[1] * z[i];

    // The edge functions, which are the unnormalised barycentric coordinates.
    double u = x[2] * y[1] - y[2] * x[1], v = x[0] * y[2] - y[0] * x[2], w = x[1] * y[0] - y[1] * x[0];
    bool is_front = u >= 0 && v >= 0 && w >= 0, is_back = u <= 0 && v <= 0 && w <= 0;
    if (is_front == is_back || (is_back && !ray->double_sided))
        return;

    double hit_z = (u * z[0] + v * z[1] + w * z[2]) / (u + v + w);
    RayHit hit = {.distance = hit_z * ray->slab_ray.inverse_direction[ray->axes[2]],
                  .instance = ray->target.instance,
                  .primitive = triangle};
    // A hit that rounding puts outside the triangle's AABB is rejected, since the BVH could prune it.
    Aabb bounds = get_triangle_bounds(ray->target.mesh, triangle);
    RayInterval interval = slab_ray_clip(&ray->slab_ray, &bounds, ray->target.t_min);
    if (hit.distance >= interval.t_min && hit.distance <= interval.t_max && ray_hit_is_closer(&hit, closest))
        *closest = hit;
}

static void intersect_triangles(const void *restrict context, ItemRange range, RayHit *restrict closest) {
    for (size_t i = range.begin; i < range.end; i++)
        intersect_triangle(context, item_range_get(range, i), closest);
}

static void intersect_boxes(const void *context, const Aabb *boxes, size_t box_count,
                            double *restrict t_mins) {
    const ShearedRay *ray = context;
    for (size_t i = 0; i < box_count; i++)
        t_mins[i] = slab_ray_intersect_box(&ray->slab_ray, &boxes[i]);
}

static tripod_vec3 compute_cofactor_row(const Affine3d *transform, int row) {
    return tripod_vec3_cross(affine_get_row(transform, (row + 1) % 3),
                             affine_get_row(transform, (row + 2) % 3));
}

// Gives a transform that flattens its mesh a tiny scale along the plane's normal, so that it has an inverse.
static Affine3d regularize_transform(Affine3d transform) {
    tripod_vec3 cofactors[] = {compute_cofactor_row(&transform, 0), compute_cofactor_row(&transform, 1),
                               compute_cofactor_row(&transform, 2)};
    double scale = 1e-7 / sqrt(tripod_vec3_length(cofactors[0]) + tripod_vec3_length(cofactors[1]) +
                               tripod_vec3_length(cofactors[2]));
    for (int row = 0; row < 3; row++) {
        transform.rows[row][0] += scale * cofactors[row].x;
        transform.rows[row][1] += scale * cofactors[row].y;
        transform.rows[row][2] += scale * cofactors[row].z;
    }
    return transform;
}

static tripod_vec3 inverse_transform_vector(const Affine3d *transform, tripod_vec3 vector) {
    tripod_vec3 sum = tripod_vec3_add(tripod_vec3_scale(compute_cofactor_row(transform, 0), vector.x),
                                      tripod_vec3_scale(compute_cofactor_row(transform, 1), vector.y));
    sum = tripod_vec3_add(sum, tripod_vec3_scale(compute_cofactor_row(transform, 2), vector.z));
    return tripod_vec3_scale(sum, 1 / affine_compute_determinant(transform));
}

static void compute_shear(ShearedRay *ray, tripod_vec3 direction) {
    const double components[] = {direction.x, direction.y, direction.z};
    int major_axis = fabs(components[1]) > fabs(components[0]) ? 1 : 0;
    major_axis = fabs(components[2]) > fabs(components[major_axis]) ? 2 : major_axis;
    bool swaps_axes = components[major_axis] < 0; // which preserves the winding
    ray->axes[swaps_axes] = (major_axis + 1) % 3;
    ray->axes[!swaps_axes] = (major_axis + 2) % 3;
    ray->axes[2] = major_axis;
    for (int i = 0; i < 2; i++)
        ray->shear[i] = components[ray->axes[i]] / components[major_axis];
}

void intersect_triangle_instance(const InstanceTarget *target, bool double_sided, const Ray *ray,
                                 RayHit *closest) {
    Affine3d transform = *target->transform;
    if (affine_compute_determinant(&transform) == 0)
        transform = regularize_transform(transform);
    tripod_vec3 origin = inverse_transform_vector(
        &transform, tripod_vec3_sub(ray->origin, affine_get_translation(&transform)));
    tripod_vec3 direction = inverse_transform_vector(&transform, ray->direction);
    if (!ray_is_valid(origin, direction))
        return;

    const Mesh *mesh = target->mesh;
    double max_coordinate =
        tripod_vec3_length(vec3_to_double(mesh->min)) + tripod_vec3_length(vec3_to_double(mesh->max));
    ShearedRay sheared_ray = {.target = *target,
                              .double_sided = double_sided,
                              .slab_ray = slab_ray_make(origin, direction, max_coordinate)};
    compute_shear(&sheared_ray, direction);
    find_closest_hit(&(HitQuery){target->bvh, mesh_get_primitive_count(mesh), &sheared_ray, intersect_boxes,
                                 intersect_triangles},
                     closest);
}

tripod_vec3 compute_triangle_hit_normal(const Mesh *mesh, const Affine3d *transform, uint32_t triangle,
                                        tripod_vec3 direction) {
    const uint32_t *vertices = &mesh->indices[3 * (size_t)triangle];
    tripod_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = affine_transform_vector(transform, vec3_to_double(mesh->positions[vertices[i]]));
    tripod_vec3 normal =
        tripod_vec3_cross(tripod_vec3_sub(corners[1], corners[0]), tripod_vec3_sub(corners[2], corners[0]));
    if (tripod_vec3_length(normal) == 0)
        normal = direction;
    return tripod_vec3_normalize(tripod_vec3_scale(normal, tripod_vec3_dot(normal, direction) > 0 ? -1 : 1));
}
