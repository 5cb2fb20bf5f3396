#include "gpu/frame.h"

#include "gpu/image.h"

static constexpr VkDeviceSize MIN_TRANSIENT_BUFFER_SIZE = 1 << 18;
static constexpr VkDeviceSize TRANSIENT_ALIGNMENT = 16;

static bool create_command_buffers(Gpu *gpu, GpuFrame *frame, Error *error) {
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                         .queueFamilyIndex = gpu->queue.family_index};
    VkCommandPool pool;
    if (!GPU_CHECK(vkCreateCommandPool(gpu->device, &pool_info, nullptr, &pool), error))
        return false;
    VkCommandBuffer buffers[2];
    VkCommandBufferAllocateInfo buffer_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool,
                                               .commandBufferCount = G_N_ELEMENTS(buffers)};
    if (!GPU_CHECK(vkAllocateCommandBuffers(gpu->device, &buffer_info, buffers), error)) {
        GPU_RELEASE(gpu, COMMAND_POOL, pool);
        return false;
    }
    *frame = (GpuFrame){.pool = pool, .commands = buffers[0], .preamble_commands = buffers[1]};
    return true;
}

static void free_transient_buffers(Gpu *gpu, GSList **buffers) {
    for (GSList *link = *buffers; link; link = link->next)
        gpu_buffer_deinit(gpu, link->data);
    g_clear_slist(buffers, g_free);
}

void gpu_frame_deinit(Gpu *gpu, GpuFrame *frame) {
    GPU_RELEASE(gpu, COMMAND_POOL, frame->pool);
    free_transient_buffers(gpu, &frame->transient_buffers);
    *frame = (GpuFrame){};
}

static bool begin_command_buffer(VkCommandBuffer commands, Error *error) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return GPU_CHECK(vkBeginCommandBuffer(commands, &info), error);
}

bool gpu_frame_begin(Gpu *gpu, GpuFrame *frame, Error *error) {
    if (!gpu_queue_wait(&gpu->queue, frame->serial, error) ||
        !(frame->pool ? GPU_CHECK(vkResetCommandPool(gpu->device, frame->pool, 0), error)
                      : create_command_buffers(gpu, frame, error)))
        return false;
    if (frame->transient_buffers)
        free_transient_buffers(gpu, &frame->transient_buffers->next);
    frame->transient_used_size = 0;
    frame->has_preamble = false;
    return begin_command_buffer(frame->commands, error);
}

bool gpu_frame_begin_preamble(GpuFrame *frame, Error *error) {
    frame->has_preamble = true;
    return begin_command_buffer(frame->preamble_commands, error);
}

bool gpu_frame_allocate_transient(Gpu *gpu, GpuFrame *frame, VkDeviceSize size,
                                  TransientAllocation *allocation, Error *error) {
    size = (size + TRANSIENT_ALIGNMENT - 1) / TRANSIENT_ALIGNMENT * TRANSIENT_ALIGNMENT;
    GpuBuffer *buffer = frame->transient_buffers ? frame->transient_buffers->data : nullptr;
    if (!buffer || frame->transient_used_size + size > buffer->size) {
        GpuBuffer larger = {};
        GpuBufferDesc desc = {
            .name = "transient buffer",
            .size = MAX((frame->transient_used_size + size) * 3 / 2, MIN_TRANSIENT_BUFFER_SIZE),
            .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
            .memory_usage = MEMORY_UPLOAD,
        };
        if (!gpu_buffer_init(gpu, &larger, &desc, error))
            return false;
        buffer = g_memdup2(&larger, sizeof larger);
        frame->transient_buffers = g_slist_prepend(frame->transient_buffers, buffer);
        frame->transient_used_size = 0;
    }
    VkDeviceSize offset = frame->transient_used_size;
    *allocation = (TransientAllocation){buffer->handle, offset, buffer->memory.mapped + offset};
    frame->transient_used_size += size;
    return true;
}

bool gpu_frame_submit(Gpu *gpu, GpuFrame *frame, const PresentSemaphores *semaphores, Error *error) {
    VkCommandBufferSubmitInfo buffers[] = {
        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = frame->preamble_commands},
        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = frame->commands},
    };
    VkSemaphoreSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                  .stageMask = IMAGE_PRESENT_STAGES};
    VkSemaphoreSubmitInfo signal = wait;
    VkSubmitInfo2 submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .pWaitSemaphoreInfos = &wait,
        .commandBufferInfoCount = frame->has_preamble ? 2 : 1,
        .pCommandBufferInfos = &buffers[frame->has_preamble ? 0 : 1],
        .pSignalSemaphoreInfos = &signal,
    };
    if (semaphores) {
        wait.semaphore = semaphores->acquired;
        signal.semaphore = semaphores->rendered;
        submission.waitSemaphoreInfoCount = submission.signalSemaphoreInfoCount = 1;
    }
    if ((frame->has_preamble && !GPU_CHECK(vkEndCommandBuffer(frame->preamble_commands), error)) ||
        !GPU_CHECK(vkEndCommandBuffer(frame->commands), error) ||
        !gpu_queue_submit(&gpu->queue, &submission, error))
        return false;
    frame->serial = gpu->queue.submitted_serial;
    return true;
}
