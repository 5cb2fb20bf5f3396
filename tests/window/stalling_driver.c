// A driver whose call never returns. Once the file "stall-present", "stall-submit" or "stall-destroy" exists,
// the next such call creates the file "stalled" and blocks for ever. Once "stall-fence" exists, every wait
// for a fence creates that file and times out, as during a slow frame.
#include "vulkan_shim.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static PFN_vkQueuePresentKHR next_present;
static PFN_vkQueueSubmit2 next_submit;
static PFN_vkDestroyDevice next_destroy_device;
static PFN_vkWaitForFences next_wait_for_fences;

static void stall_if_file_exists(const char *path) {
    if (access(path, F_OK) != 0)
        return;
    close(creat("stalled", 0666));
    while (true)
        pause();
}

static VkResult present_image(VkQueue queue, const VkPresentInfoKHR *info) {
    stall_if_file_exists("stall-present");
    return next_present(queue, info);
}

static VkResult submit_commands(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence) {
    stall_if_file_exists("stall-submit");
    return next_submit(queue, count, infos, fence);
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    stall_if_file_exists("stall-destroy");
    next_destroy_device(device, allocator);
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 waits_for_all, uint64_t timeout_nanoseconds) {
    if (access("stall-fence", F_OK) != 0)
        return next_wait_for_fences(device, count, fences, waits_for_all, timeout_nanoseconds);
    close(creat("stalled", 0666));
    usleep(1000);
    return VK_TIMEOUT;
}

PFN_vkVoidFunction wrap_vulkan_function(const char *name, PFN_vkVoidFunction next) {
    if (strcmp(name, "vkWaitForFences") == 0) {
        next_wait_for_fences = (PFN_vkWaitForFences)next;
        return (PFN_vkVoidFunction)wait_for_fences;
    }
    if (strcmp(name, "vkQueuePresentKHR") == 0) {
        next_present = (PFN_vkQueuePresentKHR)next;
        return (PFN_vkVoidFunction)present_image;
    }
    if (strcmp(name, "vkQueueSubmit2") == 0) {
        next_submit = (PFN_vkQueueSubmit2)next;
        return (PFN_vkVoidFunction)submit_commands;
    }
    if (strcmp(name, "vkDestroyDevice") == 0) {
        next_destroy_device = (PFN_vkDestroyDevice)next;
        return (PFN_vkVoidFunction)destroy_device;
    }
    return next;
}
