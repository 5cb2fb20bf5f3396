#pragma once

#include "gpu/result.h"
#include "gpu/surface.h"

#include <glib.h>

#define GPU_DRIVER_HINT "install your GPU's Vulkan driver, or mesa-vulkan-drivers to draw on the CPU"

typedef struct GpuInstance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    bool has_debug_utils;
} GpuInstance;

// `surface` may be nullptr. TRIPOD_VALIDATE in the environment enables the validation layer, including
// synchronisation validation, and its first message aborts the program.
[[nodiscard]] bool gpu_instance_init(GpuInstance *instance, const SurfaceSource *surface, Error *error);
void gpu_instance_deinit(GpuInstance *instance);

// Returns the VkExtensionProperties of `device`, or of the instance if it is null.
[[nodiscard]] GArray *gpu_enumerate_extensions(VkPhysicalDevice device, Error *error);
bool gpu_has_extension(const GArray *extensions, const char *name);
