#include "render/resources/instance_buffer.h"

bool instance_buffer_init(Gpu *gpu, InstanceBuffer *instances, const InstanceTable *table, Error *error) {
    // It is never mapped, so that each update is a copy that the queue orders between frames.
    GpuBufferDesc desc = {.name = "instance table",
                          .size = table->row_count * sizeof(InstanceRecord),
                          .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                          .memory_usage = MEMORY_DEVICE};
    return gpu_buffer_init(gpu, &instances->buffer, &desc, error);
}

void instance_buffer_deinit(Gpu *gpu, InstanceBuffer *instances) {
    gpu_buffer_deinit(gpu, &instances->buffer);
    *instances = (InstanceBuffer){};
}

bool instance_buffer_update(Gpu *gpu, StagingRing *staging, InstanceBuffer *instances,
                            const InstanceTable *table, uint32_t *row_count, Error *error) {
    if (instances->version == table->version)
        return true;
    for (uint32_t begin = 0, end; begin < table->row_count; begin = end + 1) {
        end = begin;
        while (end < table->row_count && instance_table_has_row_changed(table, end, instances->version))
            end++;
        if (!staging_ring_upload_buffer(gpu, staging, &instances->buffer, begin * sizeof(InstanceRecord),
                                        &table->records[begin], (end - begin) * sizeof(InstanceRecord),
                                        error))
            return false;
        *row_count += end - begin;
    }
    instances->version = table->version;
    return staging_ring_flush(gpu, staging, error);
}
