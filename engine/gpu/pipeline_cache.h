// A VkPipelineCache that persists in $XDG_CACHE_HOME/tripod, with one file for each model of device. It only
// saves time, so nothing here fails: a missing, stale, damaged or unwritable file is ignored.
#pragma once

#include <volk.h>

constexpr size_t PIPELINE_CACHE_DIGEST_SIZE = 32;

typedef struct PipelineCache {
    VkPipelineCache handle; // null if the driver could not create one
    char *path;
    VkPhysicalDeviceProperties properties;
    uint8_t loaded_digest[PIPELINE_CACHE_DIGEST_SIZE];
} PipelineCache;

void pipeline_cache_init(PipelineCache *cache, VkPhysicalDevice physical_device, VkDevice device);

// First replaces the file atomically, if the driver's data has changed.
void pipeline_cache_deinit(PipelineCache *cache, VkDevice device);
