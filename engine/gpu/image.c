#include "gpu/image.h"

#include "gpu/debug.h"

#include <assert.h>

static const struct {
    VkImageLayout layout;
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
} IMAGE_STATES[] = {
    [IMAGE_UNDEFINED] = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_2_NONE, VK_ACCESS_2_NONE},
    [IMAGE_COLOR_ATTACHMENT] = {VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                                VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
                                    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT},
    [IMAGE_DEPTH_ATTACHMENT] = {VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                                VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT |
                                    VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                                VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                                    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT},
    [IMAGE_SAMPLED] = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                       VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                       VK_ACCESS_2_SHADER_READ_BIT},
    [IMAGE_TRANSFER_SOURCE] = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                               VK_ACCESS_2_TRANSFER_READ_BIT},
    [IMAGE_TRANSFER_DESTINATION] = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT},
    [IMAGE_PRESENT] = {VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, IMAGE_PRESENT_STAGES, VK_ACCESS_2_NONE},
};

bool gpu_check_target_size(const Gpu *gpu, VkExtent2D size, Error *error) {
    VkExtent2D max_size = gpu->capabilities.max_target_size;
    if (size.width > max_size.width || size.height > max_size.height)
        return FAIL(error, "%ux%u is too large for %s: use a --size up to %ux%u", size.width, size.height,
                    gpu->info.name, max_size.width, max_size.height);
    return true;
}

static VkImageSubresourceRange get_subresource_range(const GpuImage *image) {
    return (VkImageSubresourceRange){
        .aspectMask = image->aspect, .levelCount = image->level_count, .layerCount = 1};
}

bool gpu_image_create_view(const Gpu *gpu, GpuImage *image, VkFormat format, Error *error) {
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = get_subresource_range(image),
    };
    return GPU_CHECK(vkCreateImageView(gpu->device, &info, nullptr, &image->view), error);
}

bool gpu_image_init(Gpu *gpu, GpuImage *image, const GpuImageDesc *desc, Error *error) {
    assert(desc->size.width > 0 && desc->size.height > 0 && desc->name);
    uint32_t level_count = desc->has_mipmaps ? g_bit_storage(MAX(desc->size.width, desc->size.height)) : 1;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = desc->format,
        .extent = {desc->size.width, desc->size.height, 1},
        .mipLevels = level_count,
        .arrayLayers = 1,
        .samples = MAX(desc->sample_count, 1),
        .usage = desc->usage,
    };
    if (!GPU_CHECK(vkCreateImage(gpu->device, &info, nullptr, &image->handle), error))
        return false;
    GPU_SET_NAME(gpu, IMAGE, image->handle, desc->name);
    bool is_depth = desc->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    image->aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    image->size = desc->size;
    image->level_count = level_count;
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, image->handle, &requirements);
    if (gpu_memory_allocate(gpu, desc->arena, &requirements, MEMORY_DEVICE, &image->memory, error) &&
        GPU_CHECK(vkBindImageMemory(gpu->device, image->handle, image->memory.handle, image->memory.offset),
                  error) &&
        gpu_image_create_view(gpu, image, desc->format, error))
        return true;
    gpu_image_deinit(gpu, image);
    return false;
}

void gpu_image_deinit(Gpu *gpu, GpuImage *image) {
    GPU_RELEASE(gpu, IMAGE_VIEW, image->view);
    GPU_RELEASE(gpu, IMAGE, image->handle);
    gpu_memory_free(gpu, &image->memory);
    *image = (GpuImage){};
}

VkImageLayout gpu_image_get_layout(const GpuImage *image) {
    return IMAGE_STATES[image->state].layout;
}

static void record_transition(VkCommandBuffer commands, GpuImage *image, ImageState state,
                              VkImageLayout old_layout) {
    VkImageMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = IMAGE_STATES[image->state].stages,
        .srcAccessMask = IMAGE_STATES[image->state].access,
        .dstStageMask = IMAGE_STATES[state].stages,
        .dstAccessMask = IMAGE_STATES[state].access,
        .oldLayout = old_layout,
        .newLayout = IMAGE_STATES[state].layout,
        .image = image->handle,
        .subresourceRange = get_subresource_range(image),
    };
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .imageMemoryBarrierCount = 1,
                                                        .pImageMemoryBarriers = &barrier});
    image->state = state;
}

void gpu_image_transition(VkCommandBuffer commands, GpuImage *image, ImageState state) {
    record_transition(commands, image, state, gpu_image_get_layout(image));
}

void gpu_image_transition_discard(VkCommandBuffer commands, GpuImage *image, ImageState state) {
    record_transition(commands, image, state, VK_IMAGE_LAYOUT_UNDEFINED);
}

VkBufferImageCopy gpu_image_get_row_copy(const GpuImage *image, uint32_t level, uint32_t first_row,
                                         uint32_t row_count, VkDeviceSize buffer_offset) {
    return (VkBufferImageCopy){
        .bufferOffset = buffer_offset,
        .imageSubresource = {.aspectMask = image->aspect, .mipLevel = level, .layerCount = 1},
        .imageOffset.y = (int32_t)first_row,
        .imageExtent = {gpu_image_get_level_size(image, level).width, row_count, 1},
    };
}
