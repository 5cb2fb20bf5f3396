// Merges vertices whose positions are exactly equal.
#pragma once

#include "scene/mesh.h"

// Zero-initialise it.
typedef struct VertexWelder {
    uint32_t *slots; // an open-addressed hash table of vertex indices plus one
    size_t slot_count;
    size_t expected_unique_count; // optional; a good estimate avoids rehashing
    size_t unique_count;
} VertexWelder;

void vertex_welder_deinit(VertexWelder *welder);

// Merges the `count` elements that follow `positions[0..unique_count)` into that range, in place, and writes
// the new index of each to `remap[0..count)`.
[[nodiscard]] bool vertex_welder_merge(VertexWelder *welder, vec3s *positions, size_t count, uint32_t *remap,
                                       Error *error);
