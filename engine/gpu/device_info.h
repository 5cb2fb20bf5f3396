#pragma once

#include "base/error.h"

#include <stddef.h>

constexpr size_t DEVICE_LIST_MAX = 16;

typedef struct DeviceInfo {
    char name[256];
    char driver[520];
    char vulkan[32];      // the API version, as "1.3.230"
    const char *kind;     // "discrete", "integrated", "virtual", "cpu" or "other"
    const char *unusable; // the reason that tripod cannot use the device, or nullptr
} DeviceInfo;

// Lists every Vulkan device. --device takes an index into this list.
[[nodiscard]] bool gpu_enumerate_devices(DeviceInfo devices[DEVICE_LIST_MAX], size_t *count, Error *error);
