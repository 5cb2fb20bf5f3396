#include "render/render_target.h"

bool render_target_resize(Gpu *gpu, RenderTarget *target, VkExtent2D size, VkFormat format,
                          uint32_t sample_count, Error *error) {
    if (target->sample_count == sample_count && extent_equals(target->depth.size, size))
        return true;
    render_target_deinit(gpu, target);
    GpuImageDesc depth = {.name = "depth target",
                          .size = size,
                          .format = gpu->capabilities.depth_format,
                          .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                          .sample_count = sample_count};
    GpuImageDesc color = {.name = "multisampled colour target",
                          .size = size,
                          .format = format,
                          .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                          .sample_count = sample_count};
    if (!gpu_check_target_size(gpu, size, error) || !gpu_image_init(gpu, &target->depth, &depth, error) ||
        (sample_count > 1 && !gpu_image_init(gpu, &target->multisampled_color, &color, error)))
        return false;
    target->sample_count = sample_count;
    return true;
}

bool output_image_resize(Gpu *gpu, GpuImage *output, VkExtent2D size, VkFormat format, Error *error) {
    if (extent_equals(output->size, size))
        return true;
    gpu_image_deinit(gpu, output);
    GpuImageDesc desc = {
        .name = "output image",
        .size = size,
        .format = format,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    return gpu_check_target_size(gpu, size, error) && gpu_image_init(gpu, output, &desc, error);
}

void render_target_deinit(Gpu *gpu, RenderTarget *target) {
    gpu_image_deinit(gpu, &target->depth);
    gpu_image_deinit(gpu, &target->multisampled_color);
    target->sample_count = 0;
}

static VkRenderingAttachmentInfo prepare_attachment(VkCommandBuffer commands, GpuImage *image,
                                                    ImageState state, bool clears) {
    (clears ? gpu_image_transition_discard : gpu_image_transition)(commands, image, state);
    return (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = image->view,
        .imageLayout = gpu_image_get_layout(image),
        .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
}

static void begin_rendering(VkCommandBuffer commands, VkExtent2D size, const VkRenderingAttachmentInfo *color,
                            const VkRenderingAttachmentInfo *depth) {
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = size,
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = color,
        .pDepthAttachment = depth,
    };
    vkCmdBeginRendering(commands, &info);
    vkCmdSetViewport(commands, 0, 1,
                     &(VkViewport){.width = size.width, .height = size.height, .maxDepth = 1});
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetLineWidth(commands, 1);
}

void render_target_begin_rendering(VkCommandBuffer commands, RenderTarget *target,
                                   const RenderingDesc *desc) {
    bool is_multisampled = target->sample_count > 1;
    VkRenderingAttachmentInfo color =
        prepare_attachment(commands, is_multisampled ? &target->multisampled_color : desc->output,
                           IMAGE_COLOR_ATTACHMENT, desc->is_first);
    color.clearValue.color = desc->clear_color;
    // Depth is reversed, so it clears to 0.
    VkRenderingAttachmentInfo depth =
        prepare_attachment(commands, &target->depth, IMAGE_DEPTH_ATTACHMENT, desc->is_first);
    if (desc->is_last)
        depth.storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
    if (desc->is_last && is_multisampled) {
        gpu_image_transition_discard(commands, desc->output, IMAGE_COLOR_ATTACHMENT);
        color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        color.resolveImageView = desc->output->view;
        color.resolveImageLayout = color.imageLayout;
        color.storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
    }
    begin_rendering(commands, target->depth.size, &color, &depth);
}

void begin_rendering_over(VkCommandBuffer commands, GpuImage *output) {
    VkRenderingAttachmentInfo color = prepare_attachment(commands, output, IMAGE_COLOR_ATTACHMENT, false);
    begin_rendering(commands, output->size, &color, nullptr);
}
