// Enumerates and ranks the physical devices.
#pragma once

#include "gpu/device_info.h"
#include "gpu/result.h"

typedef struct PhysicalDevice {
    VkPhysicalDevice handle;
    DeviceInfo info;
    int rank; // higher is preferred
} PhysicalDevice;

typedef struct PhysicalDeviceList {
    PhysicalDevice devices[DEVICE_LIST_MAX];
    uint32_t count;
} PhysicalDeviceList;

typedef struct QueueFamily {
    uint32_t index;
    uint32_t timestamp_bits; // 0 without timestamps
} QueueFamily;

// Lists the devices that match `selector`, in descending rank; there is at least one. `selector` is an index
// or part of a name, and nullptr matches all.
[[nodiscard]] bool physical_device_list_candidates(VkInstance instance, const char *selector,
                                                   PhysicalDeviceList *candidates, Error *error);

// Finds a family with graphics and compute queues that can present to `surface`, unless that is null. Fails
// if there is none, or if the device is unusable.
[[nodiscard]] bool physical_device_find_queue_family(const PhysicalDevice *device, VkSurfaceKHR surface,
                                                     QueueFamily *family, Error *error);
