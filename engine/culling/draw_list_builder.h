// Frustum culling, cluster cone culling and LOD selection on the CPU: the first stage of every Culler.
#pragma once

#include "culling/culler.h"
#include "culling/sort_entry.h"

// Scratch memory that persists between images. A zeroed struct is valid.
typedef struct DrawListBuilder {
    SortEntry *blended_rows;
    bool *group_needs_refinement;
    size_t blended_row_capacity, group_capacity;
} DrawListBuilder;

void draw_list_builder_deinit(DrawListBuilder *builder);

// Replaces the content of `list`. With `for_occlusion_culling`, it has ranges of at most MAX_BATCH_TRIANGLES
// primitives and uses compacted indices; otherwise it favours few draw calls.
[[nodiscard]] bool draw_list_builder_build(DrawListBuilder *builder, const CullParams *params,
                                           bool for_occlusion_culling, DrawList *list, Error *error);
