#include "lod/cluster_bounds.h"

#include "math/float4.h"

#include <glib.h>

static constexpr float MIN_CONE_COSINE = 0.1f;       // a wider cone would hardly ever cull
static constexpr float CONE_CUTOFF_EPSILON = 0.02f;  // about a degree, for rounding
static constexpr float MONOTONICITY_MARGIN = 1.001f; // larger than the rounding of LOD selection

static float compute_length(Float4 vector) {
    return hypotf(hypotf(vector[0], vector[1]), vector[2]);
}

static void compute_normal_cone(Cluster *cluster, const Float4 *corners) {
    Float4 normals[MAX_CLUSTER_TRIANGLES], normal_sum = {};
    for (uint32_t i = 0; i < cluster->index_count; i += 3) {
        Float4 u = (corners[i + 1] - corners[i]) / cluster->radius;
        Float4 v = (corners[i + 2] - corners[i]) / cluster->radius;
        normal_sum += normals[i / 3] = float4_normalize(float4_cross(u, v), (Float4){});
    }
    Float4 axis = float4_normalize(normal_sum, (Float4){});
    float min_cosine = 1;
    for (uint32_t i = 0; i < cluster->index_count / 3; i++)
        if (float4_dot(normals[i], normals[i]) > 0)
            min_cosine = MIN(min_cosine, float4_dot(normals[i], axis));
    if (min_cosine > MIN_CONE_COSINE) {
        cluster->cone_axis = float4_to_vec3(axis);
        cluster->cone_cutoff = sqrtf(1 - min_cosine * min_cosine) + CONE_CUTOFF_EPSILON;
    }
}

Cluster compute_cluster_bounds(const Patch *patch, const Mesh *source, uint32_t first_index,
                               bool double_sided) {
    Cluster cluster = {.first_index = first_index,
                       .index_count = MIN(patch->index_count - first_index, MAX_CLUSTER_INDICES),
                       .cone_cutoff = 1};
    Float4 corners[MAX_CLUSTER_INDICES] = {}, min = float4_splat(INFINITY), max = -min;
    for (uint32_t i = 0; i < cluster.index_count; i++) {
        const PatchVertex *vertex = &patch->vertices[patch->indices[first_index + i]];
        corners[i] = float4_from_vec3(&source->positions[vertex->source_vertex]);
        min = float4_min(min, corners[i]);
        max = float4_max(max, corners[i]);
    }
    Float4 center = (min + max) / 2, half_extent = float4_max(max - center, center - min);
    cluster.center = float4_to_vec3(center);
    cluster.half_extent = float4_to_vec3(half_extent);
    cluster.radius = compute_length(half_extent);
    if (!double_sided)
        compute_normal_cone(&cluster, corners);
    return cluster;
}

ClusterGroup compute_group_bounds(const PatchCluster *clusters, uint32_t cluster_count,
                                  const ClusterGroup *groups, float lod_error) {
    ClusterGroup children[MAX_PATCH_CLUSTERS];
    Float4 min = float4_splat(INFINITY), max = -min;
    for (uint32_t i = 0; i < cluster_count; i++) {
        const Cluster *cluster = &clusters[i].cluster;
        children[i] = cluster->refined_group == NO_GROUP
                          ? (ClusterGroup){.center = cluster->center, .radius = cluster->radius}
                          : groups[cluster->refined_group];
        min = float4_min(min, float4_from_vec3(&children[i].center) - children[i].radius);
        max = float4_max(max, float4_from_vec3(&children[i].center) + children[i].radius);
    }
    ClusterGroup group = {
        .center = float4_to_vec3((min + max) / 2), .error = lod_error, .cluster_count = cluster_count};
    for (uint32_t i = 0; i < cluster_count; i++) {
        Float4 offset = float4_from_vec3(&children[i].center) - float4_from_vec3(&group.center);
        float enclosing_radius = compute_length(offset) + children[i].radius;
        group.radius = MAX(group.radius, enclosing_radius * MONOTONICITY_MARGIN);
        group.error = MAX(group.error, children[i].error * MONOTONICITY_MARGIN);
    }
    return group;
}
