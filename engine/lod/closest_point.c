#include "lod/closest_point.h"

#include <glib.h>

static constexpr uint32_t PATCH_BVH_WIDTH = PATCH_LEAF_TRIANGLES;

typedef struct ClosestPointQuery {
    const PatchBvh *bvh;
    Float4 position, normal;
    SurfacePoint closest;
} ClosestPointQuery;

void patch_bvh_build(PatchBvh *bvh, const PatchBuilder *patch, const Float4 *positions, const Float4 *normals,
                     float normal_penalty) {
    bvh->indices = patch->indices;
    bvh->positions = positions;
    bvh->normals = normals;
    bvh->normal_penalty_squared = normal_penalty * normal_penalty;
    bvh->node_counts[0] = patch->index_count / 3;
    for (uint32_t i = 0; i < bvh->node_counts[0]; i++) {
        const uint32_t *vertices = patch->indices + 3 * i;
        Float4 a = positions[vertices[0]], b = positions[vertices[1]], c = positions[vertices[2]];
        bvh->bounds[0][i] = (Aabb4){float4_min(float4_min(a, b), c), float4_max(float4_max(a, b), c)};
    }
    for (int level = 1; level < PATCH_BVH_LEVELS; level++) {
        bvh->node_counts[level] = (bvh->node_counts[level - 1] + PATCH_BVH_WIDTH - 1) / PATCH_BVH_WIDTH;
        for (uint32_t i = 0; i < bvh->node_counts[level - 1]; i++) {
            Aabb4 child = bvh->bounds[level - 1][i], *parent = &bvh->bounds[level][i / PATCH_BVH_WIDTH];
            *parent = i % PATCH_BVH_WIDTH == 0
                          ? child
                          : (Aabb4){float4_min(parent->min, child.min), float4_max(parent->max, child.max)};
        }
    }
}

// The point of the triangle that is closest to the origin.
static SurfacePoint find_closest_on_triangle(const Float4 corners[3]) {
    Float4 normal = float4_cross(corners[1] - corners[0], corners[2] - corners[0]);
    float normal_length_squared = float4_dot(normal, normal);
    SurfacePoint on_plane = {}, on_edge = {.distance_squared = INFINITY};
    for (int k = 0; k < 3; k++) {
        int start = (k + 1) % 3, end = (k + 2) % 3;
        on_plane.barycentrics[k] =
            float4_dot(float4_cross(corners[start], corners[end]), normal) / normal_length_squared;
        if (on_plane.barycentrics[k] >= 0 && normal_length_squared > 1e-24f)
            continue;
        Float4 edge = corners[end] - corners[start];
        float fraction = -float4_dot(corners[start], edge) / MAX(float4_dot(edge, edge), 1e-30f);
        fraction = CLAMP(fraction, 0, 1);
        Float4 point = corners[start] + edge * fraction;
        if (float4_dot(point, point) < on_edge.distance_squared) {
            on_edge = (SurfacePoint){.distance_squared = float4_dot(point, point)};
            on_edge.barycentrics[start] = 1 - fraction;
            on_edge.barycentrics[end] = fraction;
        }
    }
    float scaled_distance = float4_dot(corners[0], normal);
    on_plane.distance_squared = scaled_distance * scaled_distance / normal_length_squared;
    return on_edge.distance_squared < INFINITY ? on_edge : on_plane;
}

static void test_triangle(ClosestPointQuery *query, uint32_t triangle) {
    const PatchBvh *bvh = query->bvh;
    const uint32_t *vertices = bvh->indices + 3 * triangle;
    Float4 corners[3], normal = {};
    for (int k = 0; k < 3; k++)
        corners[k] = bvh->positions[vertices[k]] - query->position;
    SurfacePoint point = find_closest_on_triangle(corners);
    for (int k = 0; k < 3; k++)
        normal += bvh->normals[vertices[k]] * point.barycentrics[k];
    point.triangle = triangle;
    point.cost =
        point.distance_squared + bvh->normal_penalty_squared * MAX(1 - float4_dot(normal, query->normal), 0);
    if (point.cost < query->closest.cost)
        query->closest = point;
}

static void traverse_nodes(ClosestPointQuery *query, int level, uint32_t first_node) {
    const PatchBvh *bvh = query->bvh;
    for (uint32_t node = first_node; node < MIN(first_node + PATCH_BVH_WIDTH, bvh->node_counts[level]);
         node++) {
        Aabb4 box = bvh->bounds[level][node];
        Float4 offset =
            float4_max(float4_max(box.min - query->position, query->position - box.max), (Float4){});
        if (float4_dot(offset, offset) >= query->closest.cost)
            continue;
        if (level == 0)
            test_triangle(query, node);
        else
            traverse_nodes(query, level - 1, node * PATCH_BVH_WIDTH);
    }
}

SurfacePoint patch_bvh_find_closest_point(const PatchBvh *bvh, Float4 position, Float4 normal,
                                          uint32_t hint_triangle) {
    ClosestPointQuery query = {bvh, position, normal, {.distance_squared = INFINITY, .cost = INFINITY}};
    test_triangle(&query, hint_triangle);
    traverse_nodes(&query, PATCH_BVH_LEVELS - 1, 0);
    return query.closest;
}
