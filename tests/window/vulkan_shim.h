// A preloaded library with the soname libvulkan.so.1 replaces the Vulkan loader. vulkan_shim.c forwards to
// the real loader, and lets a mock wrap any function.
#pragma once

#include <vulkan/vulkan.h>

// Defined by the mock. Returns a wrapper for the function `name`, or else `next`.
PFN_vkVoidFunction wrap_vulkan_function(const char *name, PFN_vkVoidFunction next);
