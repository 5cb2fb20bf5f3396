#include "gpu/deletion_queue.h"

void deletion_queue_push(DeletionQueue *queue, DeferredObject object) {
    g_queue_push_tail(&queue->objects, g_memdup2(&object, sizeof object));
}

static void destroy_object(VkDevice device, VkObjectType type, uint64_t handle) {
    // NOLINTBEGIN(performance-no-int-to-ptr): uint64_t is Vulkan's own representation of any handle
    switch (type) {
    case VK_OBJECT_TYPE_BUFFER: vkDestroyBuffer(device, (VkBuffer)handle, nullptr); break;
    case VK_OBJECT_TYPE_COMMAND_POOL: vkDestroyCommandPool(device, (VkCommandPool)handle, nullptr); break;
    case VK_OBJECT_TYPE_DESCRIPTOR_POOL:
        vkDestroyDescriptorPool(device, (VkDescriptorPool)handle, nullptr);
        break;
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT:
        vkDestroyDescriptorSetLayout(device, (VkDescriptorSetLayout)handle, nullptr);
        break;
    case VK_OBJECT_TYPE_DEVICE_MEMORY: vkFreeMemory(device, (VkDeviceMemory)handle, nullptr); break;
    case VK_OBJECT_TYPE_IMAGE: vkDestroyImage(device, (VkImage)handle, nullptr); break;
    case VK_OBJECT_TYPE_IMAGE_VIEW: vkDestroyImageView(device, (VkImageView)handle, nullptr); break;
    case VK_OBJECT_TYPE_PIPELINE: vkDestroyPipeline(device, (VkPipeline)handle, nullptr); break;
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT:
        vkDestroyPipelineLayout(device, (VkPipelineLayout)handle, nullptr);
        break;
    case VK_OBJECT_TYPE_QUERY_POOL: vkDestroyQueryPool(device, (VkQueryPool)handle, nullptr); break;
    case VK_OBJECT_TYPE_SAMPLER: vkDestroySampler(device, (VkSampler)handle, nullptr); break;
    case VK_OBJECT_TYPE_SEMAPHORE: vkDestroySemaphore(device, (VkSemaphore)handle, nullptr); break;
    case VK_OBJECT_TYPE_SHADER_MODULE: vkDestroyShaderModule(device, (VkShaderModule)handle, nullptr); break;
    case VK_OBJECT_TYPE_SWAPCHAIN_KHR: vkDestroySwapchainKHR(device, (VkSwapchainKHR)handle, nullptr); break;
    default: g_assert_not_reached();
    }
    // NOLINTEND(performance-no-int-to-ptr)
}

void deletion_queue_collect(DeletionQueue *queue, VkDevice device, uint64_t completed_serial) {
    const DeferredObject *object;
    while ((object = g_queue_peek_head(&queue->objects)) && object->serial <= completed_serial) {
        destroy_object(device, object->type, object->handle);
        g_free(g_queue_pop_head(&queue->objects));
    }
}
