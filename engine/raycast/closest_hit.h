// The closest-hit search over the items of a BVH, or by brute force over items that have none yet.
#pragma once

#include "raycast/bvh.h"
#include "raycast/ray.h"
#include "scene/mesh_instance.h"
#include "scene/scene_asset.h"

// The elements [begin, end) of `items`, or those integers themselves if `items` is nullptr.
typedef struct ItemRange {
    const uint32_t *items;
    size_t begin, end;
} ItemRange;

static inline uint32_t item_range_get(ItemRange range, size_t index) {
    return range.items ? range.items[index] : (uint32_t)index;
}

typedef struct HitQuery {
    const Bvh *bvh; // nullptr for brute force, which may use several threads
    uint32_t item_count;
    const void *context;
    // Sets t_mins[i] to a lower bound of the distance of any hit inside boxes[i], or to INFINITY if there is
    // none. The bound must hold after rounding: then the BVH and brute force find the same hit.
    void (*intersect_boxes)(const void *context, const Aabb *boxes, size_t box_count, double *t_mins);
    // Replaces `closest` with any closer hit.
    void (*intersect_items)(const void *context, ItemRange range, RayHit *closest);
} HitQuery;

// Replaces `closest`, whose distance is finite, with the closest hit if that is closer.
void find_closest_hit(const HitQuery *query, RayHit *closest);

// The instance whose primitives a query tests.
typedef struct InstanceTarget {
    uint32_t instance;
    const Affine3d *transform;
    const Mesh *mesh;
    const Bvh *bvh; // of the mesh's primitives; may be nullptr
    double t_min;   // where the ray enters the instance's AABB. No hit may be closer
} InstanceTarget;
