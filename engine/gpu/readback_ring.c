#include "gpu/readback_ring.h"

#include <assert.h>

void readback_ring_deinit(Gpu *gpu, ReadbackRing *ring) {
    for (uint32_t i = 0; i < READBACK_SLOT_COUNT; i++) {
        gpu_frame_deinit(gpu, &ring->slots[i].frame);
        gpu_buffer_deinit(gpu, &ring->slots[i].buffer);
    }
    *ring = (ReadbackRing){};
}

ReadbackSlot *readback_ring_begin(Gpu *gpu, ReadbackRing *ring, VkDeviceSize size, Error *error) {
    assert(!readback_ring_is_full(ring));
    ReadbackSlot *slot = &ring->slots[ring->submitted_count % READBACK_SLOT_COUNT];
    if (slot->buffer.size < size) {
        gpu_buffer_deinit(gpu, &slot->buffer);
        GpuBufferDesc desc = {.name = "readback buffer",
                              .size = size,
                              .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                              .memory_usage = MEMORY_READBACK};
        if (!gpu_buffer_init(gpu, &slot->buffer, &desc, error))
            return nullptr;
    }
    return gpu_frame_begin(gpu, &slot->frame, error) ? slot : nullptr;
}

bool readback_ring_submit(Gpu *gpu, ReadbackRing *ring, Error *error) {
    ReadbackSlot *slot = &ring->slots[ring->submitted_count % READBACK_SLOT_COUNT];
    gpu_record_buffer_barrier(slot->frame.commands, &slot->buffer, BUFFER_ACCESS_TRANSFER_WRITE,
                              BUFFER_ACCESS_HOST_READ);
    if (!gpu_frame_submit(gpu, &slot->frame, nullptr, error))
        return false;
    ring->submitted_count++;
    return true;
}

const void *readback_ring_receive(Gpu *gpu, ReadbackRing *ring, Error *error) {
    assert(ring->received_count < ring->submitted_count);
    const ReadbackSlot *slot = &ring->slots[ring->received_count % READBACK_SLOT_COUNT];
    VkMappedMemoryRange range = {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                 .memory = slot->buffer.memory.handle,
                                 .size = VK_WHOLE_SIZE};
    if (!gpu_queue_wait(&gpu->queue, slot->frame.serial, error) ||
        !GPU_CHECK(vkInvalidateMappedMemoryRanges(gpu->device, 1, &range), error))
        return nullptr;
    ring->received_count++;
    return slot->buffer.memory.mapped;
}
