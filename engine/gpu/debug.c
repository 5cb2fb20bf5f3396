#include "gpu/debug.h"

void gpu_set_object_name(const Gpu *gpu, VkObjectType type, uint64_t handle, const char *name) {
    VkDebugUtilsObjectNameInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = type,
                                          .objectHandle = handle,
                                          .pObjectName = name};
    if (gpu->instance.has_debug_utils)
        (void)vkSetDebugUtilsObjectNameEXT(gpu->device, &info); // an unnamed object works the same
}

void gpu_begin_label(const Gpu *gpu, VkCommandBuffer commands, const char *name) {
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    if (gpu->instance.has_debug_utils)
        vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void gpu_end_label(const Gpu *gpu, VkCommandBuffer commands) {
    if (gpu->instance.has_debug_utils)
        vkCmdEndDebugUtilsLabelEXT(commands);
}
