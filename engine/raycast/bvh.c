#include "raycast/bvh.h"

#include "base/array.h"
#include "math/float4.h"

#include <glib.h>

static constexpr unsigned MIN_MORTON_BITS = 2;
static constexpr unsigned MAX_MORTON_BITS = 4; // for each axis, in one pass
static constexpr int MAX_SORT_DEPTH = 16;
static constexpr size_t MAX_UNSORTED_LEAVES = 4;
static constexpr size_t CANCEL_POLL_INTERVAL = 1 << 12;

typedef struct MortonSort {
    BvhItems items;
    const atomic_bool *cancelled;
    uint32_t *scratch_items;
    uint16_t *morton_codes;
} MortonSort;

static bool poll_cancelled(const atomic_bool *cancelled, size_t iteration) {
    return iteration % CANCEL_POLL_INTERVAL == 0 && cancelled && *cancelled;
}

// Scaled by 1/4, so that differences cannot overflow.
static Float4 get_scaled_centroid(const BvhItems *items, uint32_t item) {
    Aabb box = items->get_bounds(items->context, item);
    return float4_from_vec3(&box.min) / 8 + float4_from_vec3(&box.max) / 8;
}

static uint16_t encode_morton(Float4 grid_position, unsigned grid_size) {
    static constexpr uint16_t SPREAD_BITS[1 << MAX_MORTON_BITS] = {00000, 00001, 00010, 00011, 00100, 00101,
                                                                   00110, 00111, 01000, 01001, 01010, 01011,
                                                                   01100, 01101, 01110, 01111};
    unsigned code = 0;
    for (int axis = 0; axis < 3; axis++)
        code |= (unsigned)SPREAD_BITS[MIN((unsigned)grid_position[axis], grid_size - 1)] << axis;
    return (uint16_t)code;
}

// An MSD radix sort that fits a new grid to each bucket. Unlike one fine grid, that resolves a small, dense
// object in a large scene. If it is cancelled, `items` is left in an unspecified order.
static void sort_in_morton_order(const MortonSort *sort, uint32_t *items, size_t count, int depth) {
    Float4 min = float4_splat(INFINITY), max = -min;
    for (size_t i = 0; i < count; i++) {
        if (poll_cancelled(sort->cancelled, i))
            return;
        Float4 centroid = get_scaled_centroid(&sort->items, items[i]);
        min = float4_min(min, centroid);
        max = float4_max(max, centroid);
    }
    Float4 extent = max - min;
    float max_extent = fmaxf(extent[0], fmaxf(extent[1], extent[2]));
    if (max_extent < 1e-30f)
        return;

    unsigned bits = CLAMP(g_bit_storage(count) / 3, MIN_MORTON_BITS, MAX_MORTON_BITS);
    unsigned grid_size = 1u << bits, bucket_count = 1u << 3 * bits;
    uint32_t offsets[1 << 3 * MAX_MORTON_BITS]; // each bucket's size, then its start, then its end
    memset(offsets, 0, bucket_count * sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        if (poll_cancelled(sort->cancelled, i))
            return;
        Float4 centroid = get_scaled_centroid(&sort->items, items[i]);
        sort->morton_codes[i] = encode_morton((centroid - min) * (grid_size / max_extent), grid_size);
        offsets[sort->morton_codes[i]]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket < bucket_count; bucket++) {
        uint32_t size = offsets[bucket];
        offsets[bucket] = start;
        start += size;
    }
    // At depth 0, items[i] is i and needs no copy, so most pages of scratch_items are never touched.
    if (depth > 0)
        memcpy(sort->scratch_items, items, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        if (poll_cancelled(sort->cancelled, i))
            return;
        items[offsets[sort->morton_codes[i]]++] = depth > 0 ? sort->scratch_items[i] : i;
    }

    for (uint32_t bucket = 0, start = 0; bucket < bucket_count; start = offsets[bucket++])
        if (offsets[bucket] - start > MAX_UNSORTED_LEAVES * sort->items.leaf_size && depth < MAX_SORT_DEPTH)
            sort_in_morton_order(sort, items + start, offsets[bucket] - start, depth + 1);
}

[[nodiscard]] static bool sort_items(Bvh *bvh, const atomic_bool *cancelled, Error *error) {
    uint32_t count = bvh->items.count;
    bvh->sorted_items = array_create(count, sizeof *bvh->sorted_items, error);
    g_autofree uint32_t *scratch_items = array_create(count, sizeof *scratch_items, error);
    g_autofree uint16_t *morton_codes = array_create(count, sizeof *morton_codes, error);
    if (!bvh->sorted_items || !scratch_items || !morton_codes)
        return false;
    for (uint32_t item = 0; item < count; item++)
        bvh->sorted_items[item] = item;
    sort_in_morton_order(&(MortonSort){bvh->items, cancelled, scratch_items, morton_codes}, bvh->sorted_items,
                         count, 0);
    return true;
}

[[nodiscard]] static bool allocate_levels(Bvh *bvh, Error *error) {
    size_t child_count = bvh->items.count, width = bvh->items.leaf_size;
    do {
        BvhLevel *level = &bvh->levels[bvh->level_count++];
        level->node_count = (child_count + width - 1) / width;
        level->bounds = array_create(level->node_count, sizeof *level->bounds, error);
        if (!level->bounds)
            return false;
        child_count = level->node_count;
        width = BVH_WIDTH;
    } while (child_count > 1);
    return true;
}

// Bottom-up. Returns false if it was cancelled; `cancelled` may be nullptr.
static bool compute_node_bounds(Bvh *bvh, const atomic_bool *cancelled) {
    const BvhItems items = bvh->items;
    for (int level = 0; level < bvh->level_count; level++) {
        size_t width = level == 0 ? items.leaf_size : BVH_WIDTH;
        size_t child_count = level == 0 ? items.count : bvh->levels[level - 1].node_count;
        for (size_t node = 0; node < bvh->levels[level].node_count; node++) {
            if (poll_cancelled(cancelled, node))
                return false;
            Float4 min = float4_splat(INFINITY), max = -min;
            for (size_t child = node * width; child < MIN((node + 1) * width, child_count); child++) {
                Aabb box = level == 0 ? items.get_bounds(items.context, bvh->sorted_items[child])
                                      : bvh->levels[level - 1].bounds[child];
                min = float4_min(min, float4_from_vec3(&box.min));
                max = float4_max(max, float4_from_vec3(&box.max));
            }
            bvh->levels[level].bounds[node] = (Aabb){float4_to_vec3(min), float4_to_vec3(max)};
        }
    }
    return true;
}

Bvh *bvh_create(BvhItems items, const atomic_bool *cancelled, Error *error) {
    Bvh *bvh = array_create_zeroed(1, sizeof *bvh, error);
    if (!bvh)
        return nullptr;
    bvh->items = items;
    if (sort_items(bvh, cancelled, error) && allocate_levels(bvh, error)) {
        if (compute_node_bounds(bvh, cancelled))
            return bvh;
        error_set_code(error, ERROR_CANCELLED, "the BVH build was cancelled");
    }
    bvh_destroy(bvh);
    return nullptr;
}

void bvh_destroy(Bvh *bvh) {
    if (!bvh)
        return;
    for (int level = 0; level < bvh->level_count; level++)
        free(bvh->levels[level].bounds);
    free(bvh->sorted_items);
    free(bvh);
}

void bvh_refit(Bvh *bvh) {
    compute_node_bounds(bvh, nullptr);
}
