// Outliers are few, distant and nearly invisible. The core is the box between the 2nd and the 98th percentile
// of the vertices on each axis, and distant means more than one core diagonal outside it. The visibility test
// keeps a floor or walls of a few large triangles around a dense model.
#include "scene/fit.h"

#include "scene/bounds.h"

#include <stdlib.h>

static constexpr size_t MAX_SAMPLE_COUNT = 2048;
static constexpr double MAX_OUTLIER_FRACTION = 0.02;
static constexpr double MAX_OUTLIER_AREA = 1e-3; // in squared diagonals of the scene's bounds

// Stratified, with a low-discrepancy offset in each stratum so that it does not alias with a regular grid.
static uint64_t get_sample_index(size_t sample, size_t sample_count, uint64_t vertex_count) {
    uint64_t begin = sample * vertex_count / sample_count, end = (sample + 1) * vertex_count / sample_count;
    return begin + (uint64_t)(fmod((double)sample * 0.6180339887498949, 1) * (double)(end - begin));
}

static size_t sample_vertices(const SceneState *scene, tripod_vec3 samples[static MAX_SAMPLE_COUNT]) {
    uint64_t vertex_count = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].visible)
            vertex_count += scene_state_get_mesh(scene, &scene->instances[i])->vertex_count;
    size_t sample_count = vertex_count < MAX_SAMPLE_COUNT ? vertex_count : MAX_SAMPLE_COUNT, sample = 0;

    uint64_t first_vertex = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const MeshInstance *instance = &scene->instances[i];
        if (!instance->visible)
            continue;
        const Mesh *mesh = scene_state_get_mesh(scene, instance);
        for (; sample < sample_count; sample++) {
            uint64_t vertex = get_sample_index(sample, sample_count, vertex_count) - first_vertex;
            if (vertex >= mesh->vertex_count)
                break;
            samples[sample] = affine_transform_point(&instance->transform, mesh->positions[vertex]);
        }
        first_vertex += mesh->vertex_count;
    }
    return sample;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static Aabb3d compute_core(const tripod_vec3 *samples, size_t sample_count) {
    size_t rank = (size_t)(MAX_OUTLIER_FRACTION * (double)sample_count);
    double coordinates[MAX_SAMPLE_COUNT], min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < sample_count; i++)
            coordinates[i] = axis == 0 ? samples[i].x : axis == 1 ? samples[i].y : samples[i].z;
        qsort(coordinates, sample_count, sizeof *coordinates, compare_doubles);
        min[axis] = coordinates[rank];
        max[axis] = coordinates[sample_count - 1 - rank];
    }
    return (Aabb3d){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static bool is_inside(Aabb3d box, const Aabb3d *region) {
    return aabb3d_contains_point(region, box.min) && aabb3d_contains_point(region, box.max);
}

// Whether the triangles that have a vertex outside `region` total more than `max_area`.
static bool exceeds_outside_area(const SceneState *scene, const Aabb3d *region, double max_area) {
    double area = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const MeshInstance *instance = &scene->instances[i];
        const Mesh *mesh = scene_state_get_mesh(scene, instance);
        if (!instance->visible || mesh->topology != TOPOLOGY_TRIANGLES ||
            is_inside(aabb_transform((Aabb){mesh->min, mesh->max}, &instance->transform), region))
            continue;
        for (size_t first = 0; first < mesh->index_count && area <= max_area; first += 3) {
            tripod_vec3 corners[3];
            bool is_inlier = true;
            for (int j = 0; j < 3; j++) {
                corners[j] =
                    affine_transform_point(&instance->transform, mesh->positions[mesh->indices[first + j]]);
                is_inlier &= aabb3d_contains_point(region, corners[j]);
            }
            if (!is_inlier)
                area += tripod_vec3_length(tripod_vec3_cross(tripod_vec3_sub(corners[1], corners[0]),
                                                             tripod_vec3_sub(corners[2], corners[0]))) /
                        2;
        }
    }
    return area > max_area;
}

// Returns whether there are outliers, which are then the vertices outside `region`.
static bool find_inlier_region(const SceneState *scene, Aabb3d bounds, Aabb3d *region) {
    tripod_vec3 samples[MAX_SAMPLE_COUNT];
    size_t sample_count = sample_vertices(scene, samples);
    if (sample_count == 0)
        return false;
    Aabb3d core = compute_core(samples, sample_count);
    double margin = tripod_vec3_distance(core.min, core.max);
    *region = (Aabb3d){tripod_vec3_sub(core.min, (tripod_vec3){margin, margin, margin}),
                       tripod_vec3_add(core.max, (tripod_vec3){margin, margin, margin})};
    if (margin == 0 || is_inside(bounds, region))
        return false;

    size_t outside_count = 0;
    for (size_t i = 0; i < sample_count; i++)
        outside_count += !aabb3d_contains_point(region, samples[i]);
    double diagonal = tripod_vec3_distance(bounds.min, bounds.max);
    return (double)outside_count <= MAX_OUTLIER_FRACTION * (double)sample_count &&
           !exceeds_outside_area(scene, region, MAX_OUTLIER_AREA * diagonal * diagonal);
}

static InstanceGeometry get_inliers(const FitGeometry *geometry) {
    return (InstanceGeometry){geometry->scene, geometry->has_outliers ? &geometry->inlier_region : nullptr};
}

FitGeometry fit_geometry_compute(const SceneState *scene) {
    FitGeometry geometry = {.scene = scene, .bounds = {scene->min, scene->max}};
    if (scene->visible_instance_count == 0)
        return geometry;
    if (!scene->has_tight_bounds)
        geometry.bounds = instance_geometry_compute_bounds(&(InstanceGeometry){scene, nullptr});
    geometry.has_outliers = find_inlier_region(scene, geometry.bounds, &geometry.inlier_region);
    if (geometry.has_outliers) {
        InstanceGeometry inliers = get_inliers(&geometry);
        geometry.bounds = instance_geometry_compute_bounds(&inliers);
    }
    return geometry;
}

tripod_vec3 fit_geometry_find_extreme_point(void *geometry, tripod_vec3 direction) {
    const FitGeometry *fit = geometry;
    if (fit->scene->visible_instance_count == 0)
        return (tripod_vec3){direction.x > 0 ? fit->bounds.max.x : fit->bounds.min.x,
                             direction.y > 0 ? fit->bounds.max.y : fit->bounds.min.y,
                             direction.z > 0 ? fit->bounds.max.z : fit->bounds.min.z};
    InstanceGeometry inliers = get_inliers(fit);
    return instance_geometry_find_extreme_point(&inliers, direction);
}
