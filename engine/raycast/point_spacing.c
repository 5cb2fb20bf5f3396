// A k-nearest-neighbour density estimate on a random subset, which needs no spatial index.
#include "raycast/point_spacing.h"

#include <glib.h>

static constexpr uint32_t MAX_SUBSET_SIZE = 4096;
static constexpr uint32_t QUERY_COUNT = 32;
static constexpr uint32_t NEIGHBOR_COUNT = 8;
static constexpr uint32_t MIN_POINT_COUNT = 2 * QUERY_COUNT;

// An index in stratum `stratum` of `stratum_count` equal parts of [0, count). A fixed stride would alias
// with the rows of a scan.
static uint32_t sample_stratum(uint32_t stratum, uint32_t stratum_count, uint32_t count) {
    uint64_t begin = (uint64_t)stratum * count / stratum_count;
    uint64_t end = (uint64_t)(stratum + 1) * count / stratum_count;
    uint64_t hash = (stratum + 1) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return begin + (hash >> 32) % (end - begin);
}

// Inserts `value` into an ascending array and drops the greatest element.
static void keep_smallest(double *values, uint32_t count, double value) {
    if (value >= values[count - 1])
        return;
    uint32_t index = count - 1;
    for (; index > 0 && values[index - 1] > value; index--)
        values[index] = values[index - 1];
    values[index] = value;
}

// The squared distance to the farthest of the NEIGHBOR_COUNT nearest positions that differ from `center`.
// INFINITY if there are fewer.
static double find_neighborhood_radius_squared(const vec3s *positions, uint32_t count, vec3s center) {
    double nearest[NEIGHBOR_COUNT];
    for (uint32_t i = 0; i < NEIGHBOR_COUNT; i++)
        nearest[i] = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        tripod_vec3 offset = tripod_vec3_sub(vec3_to_double(positions[i]), vec3_to_double(center));
        double distance_squared = tripod_vec3_dot(offset, offset);
        if (distance_squared > 0)
            keep_smallest(nearest, NEIGHBOR_COUNT, distance_squared);
    }
    return nearest[NEIGHBOR_COUNT - 1];
}

double estimate_point_spacing(const Mesh *mesh) {
    if (mesh->vertex_count < MIN_POINT_COUNT)
        return 0;
    vec3s subset[MAX_SUBSET_SIZE];
    uint32_t subset_size = MIN(mesh->vertex_count, MAX_SUBSET_SIZE);
    for (uint32_t i = 0; i < subset_size; i++)
        subset[i] = mesh->positions[sample_stratum(i, subset_size, mesh->vertex_count)];

    // The upper quartile favours the sparser parts of a scan, yet excludes outliers.
    constexpr uint32_t QUARTILE_COUNT = QUERY_COUNT * 3 / 4;
    double radii_squared[QUARTILE_COUNT];
    for (uint32_t i = 0; i < QUARTILE_COUNT; i++)
        radii_squared[i] = INFINITY;
    for (uint32_t i = 0; i < QUERY_COUNT; i++) {
        vec3s center = subset[sample_stratum(i, QUERY_COUNT, subset_size)];
        keep_smallest(radii_squared, QUARTILE_COUNT,
                      find_neighborhood_radius_squared(subset, subset_size, center));
    }
    double area_per_subset_point = G_PI * radii_squared[QUARTILE_COUNT - 1] / NEIGHBOR_COUNT;
    double spacing = sqrt(area_per_subset_point * subset_size / mesh->vertex_count);
    return isfinite(spacing) ? spacing : 0;
}
