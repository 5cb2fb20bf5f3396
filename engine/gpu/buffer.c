#include "gpu/buffer.h"

#include "gpu/debug.h"

#include <assert.h>

static const struct {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
} ACCESS_SCOPES[] = {
    [BUFFER_ACCESS_ANY] = {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                           VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT},
    [BUFFER_ACCESS_TRANSFER_READ] = {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT},
    [BUFFER_ACCESS_TRANSFER_WRITE] = {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT},
    [BUFFER_ACCESS_COMPUTE] = {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT |
                                                                           VK_ACCESS_2_SHADER_WRITE_BIT |
                                                                           VK_ACCESS_2_UNIFORM_READ_BIT},
    [BUFFER_ACCESS_INDIRECT_READ] = {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
                                     VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT},
    [BUFFER_ACCESS_GRAPHICS_READ] = {VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT |
                                         VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
                                         VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
                                     VK_ACCESS_2_MEMORY_READ_BIT},
    [BUFFER_ACCESS_HOST_READ] = {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT},
};

bool gpu_buffer_init(Gpu *gpu, GpuBuffer *buffer, const GpuBufferDesc *desc, Error *error) {
    assert(desc->size > 0 && desc->name);
    if (desc->size > gpu->capabilities.max_buffer_size)
        return FAIL(error,
                    "the %s needs %" G_GUINT64_FORMAT " bytes; the maximum on %s is %" G_GUINT64_FORMAT,
                    desc->name, desc->size, gpu->info.name, gpu->capabilities.max_buffer_size);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = desc->size, .usage = desc->usage};
    if (!GPU_CHECK(vkCreateBuffer(gpu->device, &info, nullptr, &buffer->handle), error))
        return false;
    GPU_SET_NAME(gpu, BUFFER, buffer->handle, desc->name);
    buffer->size = desc->size;
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &requirements);
    if (gpu_memory_allocate(gpu, nullptr, &requirements, desc->memory_usage, &buffer->memory, error) &&
        GPU_CHECK(vkBindBufferMemory(gpu->device, buffer->handle, buffer->memory.handle, 0), error))
        return true;
    gpu_buffer_deinit(gpu, buffer);
    return false;
}

void gpu_buffer_deinit(Gpu *gpu, GpuBuffer *buffer) {
    GPU_RELEASE(gpu, BUFFER, buffer->handle);
    gpu_memory_free(gpu, &buffer->memory);
    *buffer = (GpuBuffer){};
}

void gpu_record_buffer_barrier(VkCommandBuffer commands, const GpuBuffer *buffer, BufferAccess previous,
                               BufferAccess next) {
    VkMemoryBarrier2 memory_barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = ACCESS_SCOPES[previous].stages,
        .srcAccessMask = ACCESS_SCOPES[previous].access,
        .dstStageMask = ACCESS_SCOPES[next].stages,
        .dstAccessMask = ACCESS_SCOPES[next].access,
    };
    VkBufferMemoryBarrier2 buffer_barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
        .srcStageMask = memory_barrier.srcStageMask,
        .srcAccessMask = memory_barrier.srcAccessMask,
        .dstStageMask = memory_barrier.dstStageMask,
        .dstAccessMask = memory_barrier.dstAccessMask,
        .buffer = buffer ? buffer->handle : VK_NULL_HANDLE,
        .size = VK_WHOLE_SIZE,
    };
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .memoryBarrierCount = buffer ? 0 : 1,
                                                        .pMemoryBarriers = &memory_barrier,
                                                        .bufferMemoryBarrierCount = buffer ? 1 : 0,
                                                        .pBufferMemoryBarriers = &buffer_barrier});
}
