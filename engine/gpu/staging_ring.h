// Uploads to buffers and images through a fixed amount of host-visible memory. The host fills one segment of
// the ring while the device copies from the others.
//
// Copies execute after every earlier submission, and once flushed they are visible to every later one, at
// any stage: vertex input, shaders, compute and indirect reads. A zeroed struct is valid.
#pragma once

#include "gpu/frame.h"
#include "gpu/image.h"

constexpr uint32_t STAGING_SEGMENT_COUNT = 3;
constexpr VkDeviceSize STAGING_SEGMENT_SIZE = 1 << 20;

typedef struct StagingRing {
    GpuFrame segments[STAGING_SEGMENT_COUNT];
    uint32_t segment_index;
    VkDeviceSize staged_size; // in the current segment; it is recording if this is above 0
} StagingRing;

void staging_ring_deinit(Gpu *gpu, StagingRing *ring);

// The buffer needs TRANSFER_DST usage. Flush between uploads that overlap. A mapped buffer is written
// directly and at once, so for MEMORY_STATIC the range must not be in use.
[[nodiscard]] bool staging_ring_upload_buffer(Gpu *gpu, StagingRing *ring, const GpuBuffer *buffer,
                                              VkDeviceSize offset, const void *data, VkDeviceSize size,
                                              Error *error);

// Upload the mip levels in ascending order. The last leaves the image in IMAGE_SAMPLED.
[[nodiscard]] bool staging_ring_upload_image(Gpu *gpu, StagingRing *ring, GpuImage *image, uint32_t level,
                                             const void *texels, uint32_t texel_size, Error *error);

// Submits the pending copies without waiting. Call it before using or releasing their destinations.
[[nodiscard]] bool staging_ring_flush(Gpu *gpu, StagingRing *ring, Error *error);
