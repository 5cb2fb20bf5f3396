// Object names and command labels, for the validation layer and for debuggers such as RenderDoc. They do
// nothing without VK_EXT_debug_utils.
#pragma once

#include "gpu/device.h"

void gpu_set_object_name(const Gpu *gpu, VkObjectType type, uint64_t handle, const char *name);

// For a typed handle, as in GPU_SET_NAME(gpu, BUFFER, buffer, "instance table").
#define GPU_SET_NAME(gpu, type, handle, name)                                                                \
    gpu_set_object_name(gpu, VK_OBJECT_TYPE_##type, (uint64_t)(handle), name)

void gpu_begin_label(const Gpu *gpu, VkCommandBuffer commands, const char *name);
void gpu_end_label(const Gpu *gpu, VkCommandBuffer commands);
