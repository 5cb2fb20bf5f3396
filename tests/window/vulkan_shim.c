#include "vulkan_shim.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static PFN_vkGetInstanceProcAddr next_get_instance_function;
static PFN_vkGetDeviceProcAddr next_get_device_function;

[[gnu::constructor]] static void load_vulkan_loader() {
    unsetenv("LD_PRELOAD"); // helper processes run without the mock
    void *loader = dlopen(VULKAN_LOADER_PATH, RTLD_NOW);
    if (!loader)
        abort();
    *(void **)&next_get_instance_function = dlsym(loader, "vkGetInstanceProcAddr");
    *(void **)&next_get_device_function = dlsym(loader, "vkGetDeviceProcAddr");
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name) {
    PFN_vkVoidFunction next = next_get_device_function(device, name);
    return next ? wrap_vulkan_function(name, next) : nullptr;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *pName) {
    if (strcmp(pName, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    PFN_vkVoidFunction next = next_get_instance_function(instance, pName);
    return next ? wrap_vulkan_function(pName, next) : nullptr;
}
