// Closest-point queries on the triangles of a patch, through an implicit 8-wide BVH.
#pragma once

#include "lod/patch.h"
#include "math/float4.h"

constexpr int PATCH_BVH_LEVELS = 4; // a node of each bounds 1, 8, 64 and 512 triangles

typedef struct Aabb4 {
    Float4 min, max;
} Aabb4;

typedef struct PatchBvh {
    const uint32_t *indices;
    const Float4 *positions, *normals;
    uint32_t node_counts[PATCH_BVH_LEVELS];
    Aabb4 bounds[PATCH_BVH_LEVELS][MAX_PATCH_TRIANGLES];
    float normal_penalty_squared;
} PatchBvh;

typedef struct SurfacePoint {
    uint32_t triangle;
    float barycentrics[3];
    float distance_squared;
    float cost; // distance_squared plus the normal penalty
} SurfacePoint;

// Borrows the arrays. `patch` is in the order of patch_builder_sort_triangles. Both sides of a crease are
// equally close, so a normal perpendicular to the query's adds the square of `normal_penalty` to the cost.
void patch_bvh_build(PatchBvh *bvh, const PatchBuilder *patch, const Float4 *positions, const Float4 *normals,
                     float normal_penalty);

// The point of least cost. `hint_triangle` is tested first; a close one prunes most of the search.
SurfacePoint patch_bvh_find_closest_point(const PatchBvh *bvh, Float4 position, Float4 normal,
                                          uint32_t hint_triangle);
