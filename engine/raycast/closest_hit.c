#include "raycast/closest_hit.h"

#include "base/thread_pool.h"

#include <glib.h>

static constexpr size_t BRUTE_FORCE_CHUNK_SIZE = 1 << 16;

// Depth first and front to back, so that an early hit prunes the nodes behind it.
static void traverse_node(const HitQuery *query, int level, size_t node, RayHit *closest) {
    const Bvh *bvh = query->bvh;
    if (level == 0) {
        size_t begin = node * bvh->items.leaf_size, end = MIN(begin + bvh->items.leaf_size, bvh->items.count);
        query->intersect_items(query->context, (ItemRange){bvh->sorted_items, begin, end}, closest);
        return;
    }

    const BvhLevel *children = &bvh->levels[level - 1];
    size_t first_child = node * BVH_WIDTH, child_count = MIN(BVH_WIDTH, children->node_count - first_child);
    double t_mins[BVH_WIDTH];
    query->intersect_boxes(query->context, children->bounds + first_child, child_count, t_mins);

    size_t order[BVH_WIDTH], hit_count = 0;
    for (size_t child = 0; child < child_count; child++) { // an insertion sort by t_min
        if (t_mins[child] > closest->distance)
            continue;
        size_t index = hit_count++;
        for (; index > 0 && t_mins[order[index - 1]] > t_mins[child]; index--)
            order[index] = order[index - 1];
        order[index] = child;
    }
    for (size_t i = 0; i < hit_count && t_mins[order[i]] <= closest->distance; i++)
        traverse_node(query, level - 1, first_child + order[i], closest);
}

typedef struct BruteForceSearch {
    const HitQuery *query;
    RayHit closest[PARALLEL_MAX_WORKERS];
} BruteForceSearch;

static void intersect_chunk(void *context, size_t begin, size_t end, unsigned worker) {
    BruteForceSearch *search = context;
    RayHit closest = search->closest[worker]; // a local copy avoids false sharing
    search->query->intersect_items(search->query->context, (ItemRange){nullptr, begin, end}, &closest);
    search->closest[worker] = closest;
}

static void intersect_all_items(const HitQuery *query, RayHit *closest) {
    BruteForceSearch search;
    search.query = query;
    unsigned worker_count = parallel_get_worker_count();
    for (unsigned i = 0; i < worker_count; i++)
        search.closest[i] = *closest;
    parallel_for(query->item_count, BRUTE_FORCE_CHUNK_SIZE, intersect_chunk, &search);
    for (unsigned i = 0; i < worker_count; i++)
        if (ray_hit_is_closer(&search.closest[i], closest))
            *closest = search.closest[i];
}

void find_closest_hit(const HitQuery *query, RayHit *closest) {
    if (query->bvh)
        traverse_node(query, query->bvh->level_count - 1, 0, closest);
    else
        intersect_all_items(query, closest);
}
