// The limits and optional features of a device. Code branches on these, never on the device's type or name.
#pragma once

#include <volk.h>

typedef struct GpuCapabilities {
    bool is_software_rasterizer; // it runs on the CPU, where each triangle's setup is expensive
    bool has_unified_memory;     // the host can write device-local memory at no cost
    bool has_blocking_present;   // vkQueuePresentKHR waits for the frame's commands
    bool has_wireframe;
    bool has_standard_sample_locations;

    VkFormat depth_format;
    VkSampleCountFlags sample_counts; // that both colour and depth attachments support
    uint32_t subpixel_bits;
    VkExtent2D max_target_size;
    uint32_t max_texture_size;
    VkDeviceSize max_buffer_size;
    uint32_t max_index_value;
    float max_line_width;
    float max_anisotropy; // 1 without anisotropic filtering

    uint32_t timestamp_bits; // 0 without timestamps
    double seconds_per_tick;
} GpuCapabilities;

// Also returns the optional features that the logical device must enable for these capabilities.
GpuCapabilities gpu_query_capabilities(VkPhysicalDevice device, uint32_t timestamp_bits,
                                       VkPhysicalDeviceFeatures *features);

// The smallest supported count that is at least `requested_count`, or else the largest.
uint32_t gpu_select_sample_count(const GpuCapabilities *capabilities, uint32_t requested_count);
