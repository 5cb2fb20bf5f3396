// Lists the first physical device twice, and fails the first vkCreateDevice.
#include "vulkan_shim.h"

#include <string.h>

static PFN_vkEnumeratePhysicalDevices next_enumerate_devices;
static PFN_vkCreateDevice next_create_device;

static VkResult enumerate_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    *count = 2;
    if (!devices)
        return VK_SUCCESS;
    VkResult result = next_enumerate_devices(instance, &(uint32_t){1}, devices);
    devices[1] = devices[0];
    return result == VK_INCOMPLETE ? VK_SUCCESS : result;
}

static VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
    static unsigned call_count;
    if (call_count++ == 0)
        return VK_ERROR_INITIALIZATION_FAILED;
    return next_create_device(physical_device, info, allocator, device);
}

PFN_vkVoidFunction wrap_vulkan_function(const char *name, PFN_vkVoidFunction next) {
    if (strcmp(name, "vkEnumeratePhysicalDevices") == 0) {
        next_enumerate_devices = (PFN_vkEnumeratePhysicalDevices)next;
        return (PFN_vkVoidFunction)enumerate_devices;
    }
    if (strcmp(name, "vkCreateDevice") == 0) {
        next_create_device = (PFN_vkCreateDevice)next;
        return (PFN_vkVoidFunction)create_device;
    }
    return next;
}
