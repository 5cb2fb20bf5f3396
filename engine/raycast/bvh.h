// An implicit 8-wide bounding volume hierarchy (BVH). The items are sorted in Morton order, each leaf bounds
// consecutive items, and each inner node bounds consecutive nodes, so it stores no child pointers.
#pragma once

#include "base/error.h"
#include "math/aabb.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

constexpr size_t BVH_WIDTH = 8;
constexpr int BVH_MAX_LEVELS = 11; // enough for 2^32 items

typedef struct BvhItems {
    uint32_t count;     // above 0
    uint32_t leaf_size; // items in a leaf; at least BVH_WIDTH
    Aabb (*get_bounds)(const void *context, uint32_t item);
    const void *context;
} BvhItems;

typedef struct BvhLevel {
    Aabb *bounds;
    size_t node_count;
} BvhLevel;

typedef struct Bvh {
    BvhItems items;
    uint32_t *sorted_items; // leaf n holds those from n * leaf_size on
    // Level 0 is the leaves and the last level is the root. The children of node n start at n * BVH_WIDTH.
    BvhLevel levels[BVH_MAX_LEVELS];
    int level_count;
} Bvh;

// `items.context` must outlive the BVH. Fails with ERROR_CANCELLED soon after `*cancelled` is set.
[[nodiscard]] Bvh *bvh_create(BvhItems items, const atomic_bool *cancelled, Error *error);

// Accepts nullptr.
void bvh_destroy(Bvh *bvh);

// Recomputes the bounds of all nodes after items have moved. The topology stays as it was built.
void bvh_refit(Bvh *bvh);
