#include "render/passes/copy_pass.h"

#include "gpu/debug.h"

void copy_pass_record(const Gpu *gpu, VkCommandBuffer commands, GpuImage *source, GpuImage *output,
                      VkOffset2D offset) {
    gpu_begin_label(gpu, commands, "copy");
    gpu_image_transition(commands, source, IMAGE_TRANSFER_SOURCE);
    if (extent_equals(source->size, output->size))
        gpu_image_transition_discard(commands, output, IMAGE_TRANSFER_DESTINATION);
    else
        gpu_image_transition(commands, output, IMAGE_TRANSFER_DESTINATION);
    VkImageSubresourceLayers color = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    VkImageCopy copy = {.srcSubresource = color,
                        .dstSubresource = color,
                        .dstOffset = {offset.x, offset.y, 0},
                        .extent = {source->size.width, source->size.height, 1}};
    vkCmdCopyImage(commands, source->handle, gpu_image_get_layout(source), output->handle,
                   gpu_image_get_layout(output), 1, &copy);
    gpu_end_label(gpu, commands);
}
