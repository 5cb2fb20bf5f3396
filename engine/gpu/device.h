// A Vulkan 1.3 device with one queue for graphics, compute and presentation.
//
// Throughout this module an object starts zeroed, and its deinit function accepts whatever its init function
// left, also after a failure. Destruction is deferred, so an object may be deinitialised while submitted
// commands still use it.
#pragma once

#include "gpu/capabilities.h"
#include "gpu/device_info.h"
#include "gpu/instance.h"
#include "gpu/pipeline_cache.h"
#include "gpu/queue.h"

typedef struct GpuDesc {
    const char *selector;           // an index or part of a name; nullptr matches every device
    uint32_t candidate_index;       // among the matching devices, in order of preference; clamped to the last
    const SurfaceSource *surface;   // nullptr for offscreen rendering
    const atomic_bool *cancel_flag; // for every wait
} GpuDesc;

typedef struct Gpu {
    GpuInstance instance;
    VkSurfaceKHR surface;
    VkPhysicalDevice physical_device;
    VkDevice device;
    GpuQueue queue;
    PipelineCache pipeline_cache;
    GpuCapabilities capabilities;
    VkPhysicalDeviceMemoryProperties memory_properties;

    // Set as soon as a physical device is selected, so they are valid if it then fails to initialise.
    DeviceInfo info;
    uint32_t candidate_count;
} Gpu;

[[nodiscard]] bool gpu_init(Gpu *gpu, const GpuDesc *desc, Error *error);

// Waits for the device to be idle.
void gpu_deinit(Gpu *gpu);

// gpu_queue_release for a typed handle, as in GPU_RELEASE(gpu, SAMPLER, sampler).
#define GPU_RELEASE(gpu, type, handle)                                                                       \
    gpu_queue_release(&(gpu)->queue, VK_OBJECT_TYPE_##type, (uint64_t)(handle))
