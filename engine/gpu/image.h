#pragma once

#include "gpu/memory.h"

// Each stands for a layout, with its pipeline stages and memory accesses.
typedef enum ImageState {
    IMAGE_UNDEFINED,
    IMAGE_COLOR_ATTACHMENT,
    IMAGE_DEPTH_ATTACHMENT,
    IMAGE_SAMPLED,
    IMAGE_TRANSFER_SOURCE,
    IMAGE_TRANSFER_DESTINATION,
    IMAGE_PRESENT
} ImageState;

// The stages at which a swapchain image's semaphores are waited on and signalled.
#define IMAGE_PRESENT_STAGES                                                                                 \
    (VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT)

typedef struct GpuImage {
    VkImage handle;
    VkImageView view;
    VkImageAspectFlags aspect;
    VkExtent2D size;
    uint32_t level_count;
    ImageState state; // after the commands recorded so far
    GpuMemory memory;
} GpuImage;

typedef struct GpuImageDesc {
    const char *name;
    VkExtent2D size;
    VkFormat format;
    VkImageUsageFlags usage;
    uint32_t sample_count; // 0 means 1
    bool has_mipmaps;
    GpuArena *arena; // optional
} GpuImageDesc;

// On failure the image is left zeroed.
[[nodiscard]] bool gpu_image_init(Gpu *gpu, GpuImage *image, const GpuImageDesc *desc, Error *error);
void gpu_image_deinit(Gpu *gpu, GpuImage *image);

// For an image that a swapchain owns. Set `handle`, `aspect` and `level_count` first.
[[nodiscard]] bool gpu_image_create_view(const Gpu *gpu, GpuImage *image, VkFormat format, Error *error);

// Fails if `size` exceeds the device's limit for a render target.
[[nodiscard]] bool gpu_check_target_size(const Gpu *gpu, VkExtent2D size, Error *error);

// Record the barrier from the image's current state to `state`. The second also discards the content.
void gpu_image_transition(VkCommandBuffer commands, GpuImage *image, ImageState state);
void gpu_image_transition_discard(VkCommandBuffer commands, GpuImage *image, ImageState state);

VkImageLayout gpu_image_get_layout(const GpuImage *image);

// Describes a copy between whole rows of a mip level and tightly packed texels at `buffer_offset`.
VkBufferImageCopy gpu_image_get_row_copy(const GpuImage *image, uint32_t level, uint32_t first_row,
                                         uint32_t row_count, VkDeviceSize buffer_offset);

static inline VkExtent2D gpu_image_get_level_size(const GpuImage *image, uint32_t level) {
    return (VkExtent2D){MAX(image->size.width >> level, 1), MAX(image->size.height >> level, 1)};
}

static inline bool extent_equals(VkExtent2D a, VkExtent2D b) {
    return a.width == b.width && a.height == b.height;
}
