#include "gpu/staging_ring.h"

void staging_ring_deinit(Gpu *gpu, StagingRing *ring) {
    for (uint32_t i = 0; i < STAGING_SEGMENT_COUNT; i++)
        gpu_frame_deinit(gpu, &ring->segments[i]);
    *ring = (StagingRing){};
}

static GpuFrame *get_segment(StagingRing *ring) {
    return &ring->segments[ring->segment_index];
}

bool staging_ring_flush(Gpu *gpu, StagingRing *ring, Error *error) {
    if (ring->staged_size == 0)
        return true;
    GpuFrame *segment = get_segment(ring);
    ring->staged_size = 0;
    ring->segment_index = (ring->segment_index + 1) % STAGING_SEGMENT_COUNT;
    gpu_record_buffer_barrier(segment->commands, nullptr, BUFFER_ACCESS_TRANSFER_WRITE, BUFFER_ACCESS_ANY);
    return gpu_frame_submit(gpu, segment, nullptr, error);
}

// Copies `size` bytes, from 1 to STAGING_SEGMENT_SIZE, into the ring, and leaves their segment current.
static bool stage_bytes(Gpu *gpu, StagingRing *ring, const void *data, VkDeviceSize size,
                        TransientAllocation *source, Error *error) {
    if (ring->staged_size + size > STAGING_SEGMENT_SIZE && !staging_ring_flush(gpu, ring, error))
        return false;
    GpuFrame *segment = get_segment(ring);
    if (ring->staged_size == 0) {
        if (!gpu_frame_begin(gpu, segment, error))
            return false;
        gpu_record_buffer_barrier(segment->commands, nullptr, BUFFER_ACCESS_ANY,
                                  BUFFER_ACCESS_TRANSFER_WRITE);
    }
    if (!gpu_frame_allocate_transient(gpu, segment, size, source, error))
        return false;
    memcpy(source->data, data, size);
    ring->staged_size += size;
    return true;
}

bool staging_ring_upload_buffer(Gpu *gpu, StagingRing *ring, const GpuBuffer *buffer, VkDeviceSize offset,
                                const void *data, VkDeviceSize size, Error *error) {
    for (VkDeviceSize done_size = 0; done_size < size; done_size += STAGING_SEGMENT_SIZE) {
        const uint8_t *chunk = (const uint8_t *)data + done_size;
        VkDeviceSize chunk_size = MIN(size - done_size, STAGING_SEGMENT_SIZE);
        if (!cancellation_check(gpu->queue.cancel_flag, error))
            return false;
        if (buffer->memory.mapped) {
            memcpy(buffer->memory.mapped + offset + done_size, chunk, chunk_size);
            continue;
        }
        TransientAllocation source;
        if (!stage_bytes(gpu, ring, chunk, chunk_size, &source, error))
            return false;
        vkCmdCopyBuffer(get_segment(ring)->commands, source.buffer, buffer->handle, 1,
                        &(VkBufferCopy){source.offset, offset + done_size, chunk_size});
    }
    return true;
}

bool staging_ring_upload_image(Gpu *gpu, StagingRing *ring, GpuImage *image, uint32_t level,
                               const void *texels, uint32_t texel_size, Error *error) {
    VkExtent2D size = gpu_image_get_level_size(image, level);
    VkDeviceSize row_size = (VkDeviceSize)size.width * texel_size;
    uint32_t max_row_count = STAGING_SEGMENT_SIZE / row_size;
    for (uint32_t row = 0; row < size.height; row += max_row_count) {
        uint32_t row_count = MIN(size.height - row, max_row_count);
        TransientAllocation source;
        if (!stage_bytes(gpu, ring, (const uint8_t *)texels + row * row_size, row_count * row_size, &source,
                         error))
            return false;
        VkCommandBuffer commands = get_segment(ring)->commands;
        if (image->state != IMAGE_TRANSFER_DESTINATION)
            gpu_image_transition_discard(commands, image, IMAGE_TRANSFER_DESTINATION);
        VkBufferImageCopy copy = gpu_image_get_row_copy(image, level, row, row_count, source.offset);
        vkCmdCopyBufferToImage(commands, source.buffer, image->handle, gpu_image_get_layout(image), 1, &copy);
    }
    if (level + 1 == image->level_count)
        gpu_image_transition(get_segment(ring)->commands, image, IMAGE_SAMPLED);
    return true;
}
