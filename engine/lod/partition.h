// Spatial partitioning by recursive splits along the longest axis, as in a k-d tree.
#pragma once

#include <cglm/types-struct.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

typedef struct PartitionPoint {
    vec3s position;
    uint32_t index; // of the triangle or cluster that it represents
} PartitionPoint;

// Reorders `points` so that each `leaf_size` consecutive ones are spatially compact, and so are most aligned
// sequences of 2, 4, 8... leaves. Once `*cancelled` is set it returns early, with `points` only partly
// ordered. `cancelled` may be nullptr.
void partition_points(PartitionPoint *points, size_t count, size_t leaf_size, const atomic_bool *cancelled);
