// The GPU's copy of an InstanceTable's records. It persists between frames and is shared by all views.
#pragma once

#include "culling/instance_table.h"
#include "gpu/staging_ring.h"

typedef struct InstanceBuffer {
    GpuBuffer buffer;
    uint64_t version; // of the table at the last upload
} InstanceBuffer;

[[nodiscard]] bool instance_buffer_init(Gpu *gpu, InstanceBuffer *instances, const InstanceTable *table,
                                        Error *error);
void instance_buffer_deinit(Gpu *gpu, InstanceBuffer *instances);

// Uploads the rows that have changed, and adds their number to `*row_count`. Frames in flight keep the old
// values.
[[nodiscard]] bool instance_buffer_update(Gpu *gpu, StagingRing *staging, InstanceBuffer *instances,
                                          const InstanceTable *table, uint32_t *row_count, Error *error);
