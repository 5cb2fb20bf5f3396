// Reads device data on the host, first in, first out, so that the device fills one slot while the host
// consumes another. A zeroed struct is valid.
#pragma once

#include "gpu/frame.h"

constexpr uint32_t READBACK_SLOT_COUNT = 2;

typedef struct ReadbackSlot {
    GpuFrame frame;   // record the copy into frame.commands
    GpuBuffer buffer; // its destination
} ReadbackSlot;

typedef struct ReadbackRing {
    ReadbackSlot slots[READBACK_SLOT_COUNT];
    uint64_t submitted_count, received_count;
} ReadbackRing;

// Also drops the readbacks that were not received.
void readback_ring_deinit(Gpu *gpu, ReadbackRing *ring);

static inline bool readback_ring_is_full(const ReadbackRing *ring) {
    return ring->submitted_count - ring->received_count == READBACK_SLOT_COUNT;
}

// Returns the next slot, recording and with a buffer of at least `size` bytes. The ring must not be full.
[[nodiscard]] ReadbackSlot *readback_ring_begin(Gpu *gpu, ReadbackRing *ring, VkDeviceSize size,
                                                Error *error);
[[nodiscard]] bool readback_ring_submit(Gpu *gpu, ReadbackRing *ring, Error *error);

// Waits for the oldest readback. Its data is valid until the next readback_ring_begin.
[[nodiscard]] const void *readback_ring_receive(Gpu *gpu, ReadbackRing *ring, Error *error);
