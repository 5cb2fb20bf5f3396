#include "render/passes/clear_pass.h"

#include "gpu/debug.h"

void clear_pass_record(const Gpu *gpu, VkCommandBuffer commands, GpuImage *output) {
    VkImageSubresourceRange range = {.aspectMask = output->aspect, .levelCount = 1, .layerCount = 1};
    gpu_begin_label(gpu, commands, "clear");
    gpu_image_transition_discard(commands, output, IMAGE_TRANSFER_DESTINATION);
    vkCmdClearColorImage(commands, output->handle, gpu_image_get_layout(output),
                         &(VkClearColorValue){{0, 0, 0, 1}}, 1, &range);
    gpu_end_label(gpu, commands);
}
