#include "gpu/capabilities.h"

#include <glib.h>

// Reversed depth needs floats for its precision. A device without them must support the 24-bit format.
static VkFormat select_depth_format(VkPhysicalDevice device) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device, VK_FORMAT_D32_SFLOAT, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

static VkDeviceSize query_max_buffer_size(VkPhysicalDevice device) {
    VkPhysicalDeviceVulkan13Properties vulkan13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties vulkan11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &vulkan13};
    VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              .pNext = &vulkan11};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return MIN(vulkan13.maxBufferSize, vulkan11.maxMemoryAllocationSize);
}

GpuCapabilities gpu_query_capabilities(VkPhysicalDevice device, uint32_t timestamp_bits,
                                       VkPhysicalDeviceFeatures *features) {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures supported;
    vkGetPhysicalDeviceProperties(device, &properties);
    vkGetPhysicalDeviceFeatures(device, &supported);
    const VkPhysicalDeviceLimits *limits = &properties.limits;
    bool is_cpu = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    *features = (VkPhysicalDeviceFeatures){
        .fullDrawIndexUint32 = supported.fullDrawIndexUint32,
        .fillModeNonSolid = supported.fillModeNonSolid,
        .wideLines = supported.wideLines,
        .largePoints = supported.largePoints,
        .samplerAnisotropy = supported.samplerAnisotropy && !is_cpu, // too slow in software
    };
    return (GpuCapabilities){
        .is_software_rasterizer = is_cpu,
        .has_unified_memory = is_cpu || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        .has_blocking_present = is_cpu,
        .has_wireframe = features->fillModeNonSolid,
        .has_standard_sample_locations = limits->standardSampleLocations,
        .depth_format = select_depth_format(device),
        .sample_counts = limits->framebufferColorSampleCounts & limits->framebufferDepthSampleCounts,
        .subpixel_bits = limits->subPixelPrecisionBits,
        .max_target_size = {MIN(limits->maxFramebufferWidth, limits->maxImageDimension2D),
                            MIN(limits->maxFramebufferHeight, limits->maxImageDimension2D)},
        .max_texture_size = limits->maxImageDimension2D,
        .max_buffer_size = query_max_buffer_size(device),
        .max_index_value = limits->maxDrawIndexedIndexValue,
        .max_line_width = features->wideLines ? limits->lineWidthRange[1] : 1,
        .max_anisotropy = features->samplerAnisotropy ? limits->maxSamplerAnisotropy : 1,
        .timestamp_bits = timestamp_bits,
        .seconds_per_tick = limits->timestampPeriod * 1e-9,
    };
}

uint32_t gpu_select_sample_count(const GpuCapabilities *capabilities, uint32_t requested_count) {
    uint32_t selected_count = 1;
    for (uint32_t count = 2; count <= capabilities->sample_counts && selected_count < requested_count;
         count *= 2)
        if (capabilities->sample_counts & count)
            selected_count = count;
    return selected_count;
}
