// The attachments through which a view is rendered to a single-sampled output image.
#pragma once

#include "gpu/image.h"

// A zeroed struct is valid.
typedef struct RenderTarget {
    GpuImage depth;
    GpuImage multisampled_color; // empty with one sample
    uint32_t sample_count;
} RenderTarget;

// An image may take several render pass instances. The first clears, and the last resolves.
typedef struct RenderingDesc {
    GpuImage *output;
    bool is_first, is_last;
    VkClearColorValue clear_color;
} RenderingDesc;

// Both do nothing if the images already match.
[[nodiscard]] bool render_target_resize(Gpu *gpu, RenderTarget *target, VkExtent2D size, VkFormat format,
                                        uint32_t sample_count, Error *error);
[[nodiscard]] bool output_image_resize(Gpu *gpu, GpuImage *output, VkExtent2D size, VkFormat format,
                                       Error *error);

void render_target_deinit(Gpu *gpu, RenderTarget *target);

// Both begin rendering to the whole image, and set all dynamic state. End it with vkCmdEndRendering. The
// second loads `output`, and has no depth attachment.
void render_target_begin_rendering(VkCommandBuffer commands, RenderTarget *target, const RenderingDesc *desc);
void begin_rendering_over(VkCommandBuffer commands, GpuImage *output);
