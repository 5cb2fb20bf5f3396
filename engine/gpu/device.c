#include "gpu/device.h"

#include "gpu/physical_device.h"

#define PORTABILITY_SUBSET_EXTENSION_NAME "VK_KHR_portability_subset"

static bool create_logical_device(Gpu *gpu, uint32_t queue_family_index,
                                  const VkPhysicalDeviceFeatures *features, Error *error) {
    g_autoptr(GArray) available = gpu_enumerate_extensions(gpu->physical_device, error);
    if (!available)
        return false;
    const char *extensions[2];
    uint32_t extension_count = 0;
    if (gpu_has_extension(available, PORTABILITY_SUBSET_EXTENSION_NAME))
        extensions[extension_count++] = PORTABILITY_SUBSET_EXTENSION_NAME;
    if (gpu->surface)
        extensions[extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;

    VkPhysicalDeviceVulkan13Features vulkan13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE,
        .synchronization2 = VK_TRUE,
        .maintenance4 = VK_TRUE,
    };
    VkPhysicalDeviceVulkan12Features vulkan12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &vulkan13,
        .hostQueryReset = VK_TRUE,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &vulkan12,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = queue_family_index,
                                                        .queueCount = 1,
                                                        .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = features,
    };
    VkDevice device; // undefined after a failure
    if (!GPU_CHECK(vkCreateDevice(gpu->physical_device, &info, nullptr, &device), error))
        return false;
    gpu->device = device;
    return true;
}

bool gpu_init(Gpu *gpu, const GpuDesc *desc, Error *error) {
    const SurfaceSource *surface = desc->surface;
    PhysicalDeviceList candidates;
    if (!gpu_instance_init(&gpu->instance, surface, error) ||
        (surface && !gpu_check_result(surface->create(surface->context, gpu->instance.handle, &gpu->surface),
                                      "creating the window's surface", error)) ||
        !physical_device_list_candidates(gpu->instance.handle, desc->selector, &candidates, error))
        return false;

    const PhysicalDevice *selected = &candidates.devices[MIN(desc->candidate_index, candidates.count - 1)];
    gpu->physical_device = selected->handle;
    gpu->info = selected->info;
    gpu->candidate_count = candidates.count;
    QueueFamily family;
    if (!physical_device_find_queue_family(selected, gpu->surface, &family, error))
        return false;

    VkPhysicalDeviceFeatures features;
    gpu->capabilities = gpu_query_capabilities(gpu->physical_device, family.timestamp_bits, &features);
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &gpu->memory_properties);
    if (!create_logical_device(gpu, family.index, &features, error))
        return false;
    gpu_queue_init(&gpu->queue, gpu->device, family.index, desc->cancel_flag);
    pipeline_cache_init(&gpu->pipeline_cache, gpu->physical_device, gpu->device);
    return true;
}

void gpu_deinit(Gpu *gpu) {
    if (gpu->device) {
        gpu_queue_deinit(&gpu->queue);
        pipeline_cache_deinit(&gpu->pipeline_cache, gpu->device);
        vkDestroyDevice(gpu->device, nullptr);
    }
    if (gpu->surface)
        vkDestroySurfaceKHR(gpu->instance.handle, gpu->surface, nullptr);
    gpu_instance_deinit(&gpu->instance);
    *gpu = (Gpu){};
}
