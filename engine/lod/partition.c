#include "lod/partition.h"

#include "math/float4.h"

static constexpr size_t MAX_EXTENT_SAMPLES = 128;

static int estimate_longest_axis(const PartitionPoint *points, size_t count) {
    Float4 min = float4_from_vec3(&points->position), max = min;
    for (size_t i = 0; i < count; i += 1 + count / MAX_EXTENT_SAMPLES) {
        min = float4_min(min, float4_from_vec3(&points[i].position));
        max = float4_max(max, float4_from_vec3(&points[i].position));
    }
    Float4 extent = max - min;
    return extent[0] >= extent[1] && extent[0] >= extent[2] ? 0 : extent[1] >= extent[2] ? 1 : 2;
}

// A branchless Lomuto partition. Moves the points below `pivot` to the front and returns their count.
static size_t partition_by_pivot(PartitionPoint *points, size_t count, int axis, float pivot) {
    size_t below_count = 0;
    for (size_t i = 0; i < count; i++) {
        PartitionPoint point = points[i];
        points[i] = points[below_count];
        points[below_count] = point;
        below_count += point.position.raw[axis] < pivot;
    }
    return below_count;
}

// Quickselect: afterwards no point before `nth` is greater along `axis` than any from `nth` on. Returns false
// if it was cancelled.
static bool select_nth(PartitionPoint *points, size_t count, size_t nth, int axis,
                       const atomic_bool *cancelled) {
    uint64_t random_state = count;
    while (nth > 0 && nth < count) {
        if (cancelled && *cancelled)
            return false;
        random_state = random_state * 6364136223846793005u + 1442695040888963407u;
        float pivot = points[(random_state >> 33) % count].position.raw[axis];
        size_t split = partition_by_pivot(points, count, axis, pivot);
        if (split == 0) { // the pivot is the minimum, so split off the points that equal it
            split = partition_by_pivot(points, count, axis, nextafterf(pivot, INFINITY));
            if (split >= nth || split == 0)
                break;
        }
        if (nth < split) {
            count = split;
        } else {
            points += split;
            count -= split;
            nth -= split;
        }
    }
    return true;
}

void partition_points(PartitionPoint *points, size_t count, size_t leaf_size, const atomic_bool *cancelled) {
    if (count <= leaf_size)
        return;
    size_t split = leaf_size; // a power of two of leaves, with a third to two thirds of the points
    while (3 * split < count)
        split *= 2;
    if (!select_nth(points, count, split, estimate_longest_axis(points, count), cancelled))
        return;
    partition_points(points, split, leaf_size, cancelled);
    partition_points(points + split, count - split, leaf_size, cancelled);
}
