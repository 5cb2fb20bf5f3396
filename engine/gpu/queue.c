#include "gpu/queue.h"

#include "base/clock.h"

#include <math.h>

// How long a cancellable wait blocks between checks.
static constexpr double CANCELLATION_POLL_SECONDS = 0.02;

void gpu_queue_init(GpuQueue *queue, VkDevice device, uint32_t family_index, const atomic_bool *cancel_flag) {
    *queue = (GpuQueue){.device = device, .family_index = family_index, .cancel_flag = cancel_flag};
    vkGetDeviceQueue(device, family_index, 0, &queue->handle);
}

void gpu_queue_deinit(GpuQueue *queue) {
    gpu_queue_wait_idle_unchecked(queue);
    for (uint32_t i = 0; i < MAX_SUBMISSIONS_IN_FLIGHT; i++)
        if (queue->fences[i])
            vkDestroyFence(queue->device, queue->fences[i], nullptr);
    *queue = (GpuQueue){};
}

static VkFence *get_fence(GpuQueue *queue, uint64_t serial) {
    return &queue->fences[serial % MAX_SUBMISSIONS_IN_FLIGHT];
}

static void set_completed_serial(GpuQueue *queue, uint64_t serial) {
    queue->completed_serial = serial;
    deletion_queue_collect(&queue->deletion_queue, queue->device, serial);
}

bool gpu_queue_poll(GpuQueue *queue, uint64_t serial, double timeout_seconds, Error *error) {
    double deadline = clock_get_seconds() + timeout_seconds;
    while (queue->completed_serial < serial) {
        uint64_t nanoseconds = (uint64_t)(fmax(deadline - clock_get_seconds(), 0) * 1e9);
        VkResult result = vkWaitForFences(queue->device, 1, get_fence(queue, queue->completed_serial + 1),
                                          VK_TRUE, nanoseconds);
        if (result != VK_SUCCESS)
            return gpu_check_result(result, "vkWaitForFences", error);
        set_completed_serial(queue, queue->completed_serial + 1);
    }
    return true;
}

bool gpu_queue_wait(GpuQueue *queue, uint64_t serial, Error *error) {
    while (queue->completed_serial < serial)
        if (!cancellation_check(queue->cancel_flag, error) ||
            !gpu_queue_poll(queue, serial, CANCELLATION_POLL_SECONDS, error))
            return false;
    return true;
}

bool gpu_queue_wait_idle(GpuQueue *queue, Error *error) {
    return gpu_queue_wait(queue, queue->submitted_serial, error) &&
           GPU_CHECK(vkDeviceWaitIdle(queue->device), error);
}

void gpu_queue_wait_idle_unchecked(GpuQueue *queue) {
    if (queue->device)
        (void)vkDeviceWaitIdle(queue->device);
    set_completed_serial(queue, queue->submitted_serial);
}

bool gpu_queue_submit(GpuQueue *queue, const VkSubmitInfo2 *submission, Error *error) {
    // This wait for a free fence cannot be cancelled, so that only a device error loses recorded commands.
    while (queue->submitted_serial - queue->completed_serial == MAX_SUBMISSIONS_IN_FLIGHT)
        if (!gpu_queue_poll(queue, queue->completed_serial + 1, 1, error))
            return false;
    VkFence *fence = get_fence(queue, queue->submitted_serial + 1);
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!(*fence ? GPU_CHECK(vkResetFences(queue->device, 1, fence), error)
                 : GPU_CHECK(vkCreateFence(queue->device, &info, nullptr, fence), error)) ||
        !GPU_CHECK(vkQueueSubmit2(queue->handle, 1, submission, *fence), error))
        return false;
    queue->submitted_serial++;
    return true;
}

void gpu_queue_release(GpuQueue *queue, VkObjectType type, uint64_t handle) {
    if (!handle)
        return;
    deletion_queue_push(&queue->deletion_queue, (DeferredObject){queue->submitted_serial, type, handle});
    deletion_queue_collect(&queue->deletion_queue, queue->device, queue->completed_serial);
}
