// The file is a SHA-256 digest, then the driver's data. The digest covers the data and the identity of the
// device and driver, because drivers are known to crash on data that is damaged or not their own.
#include "gpu/pipeline_cache.h"

#include <glib.h>
#include <sys/stat.h>

// Each shader edit adds entries. A larger file is ignored, and then replaced by a fresh one.
static constexpr off_t MAX_FILE_SIZE = 32 << 20;

static void compute_digest(const PipelineCache *cache, const uint8_t *data, size_t size,
                           uint8_t digest[PIPELINE_CACHE_DIGEST_SIZE]) {
    const VkPhysicalDeviceProperties *device = &cache->properties;
    uint32_t identity[] = {device->vendorID, device->deviceID, device->driverVersion, sizeof(void *)};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const uint8_t *)identity, sizeof identity);
    g_checksum_update(checksum, device->pipelineCacheUUID, VK_UUID_SIZE);
    g_checksum_update(checksum, data, (gssize)size);
    g_checksum_get_digest(checksum, digest, &(gsize){PIPELINE_CACHE_DIGEST_SIZE});
}

// Returns the content if it is valid for this driver, and otherwise nullptr.
static uint8_t *read_valid_file(PipelineCache *cache, size_t *size) {
    struct stat status;
    g_autofree char *content = nullptr;
    if (stat(cache->path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_FILE_SIZE ||
        !g_file_get_contents(cache->path, &content, size, nullptr) || *size <= PIPELINE_CACHE_DIGEST_SIZE)
        return nullptr;
    uint8_t digest[PIPELINE_CACHE_DIGEST_SIZE];
    compute_digest(cache, (uint8_t *)content + sizeof digest, *size - sizeof digest, digest);
    if (memcmp(content, digest, sizeof digest) != 0)
        return nullptr;
    memcpy(cache->loaded_digest, digest, sizeof digest);
    return (uint8_t *)g_steal_pointer(&content);
}

void pipeline_cache_init(PipelineCache *cache, VkPhysicalDevice physical_device, VkDevice device) {
    vkGetPhysicalDeviceProperties(physical_device, &cache->properties);
    cache->path = g_strdup_printf("%s/tripod/pipelines-%04x-%04x.bin", g_get_user_cache_dir(),
                                  cache->properties.vendorID, cache->properties.deviceID);
    size_t size = 0;
    g_autofree uint8_t *content = read_valid_file(cache, &size);
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (content) {
        info.initialDataSize = size - PIPELINE_CACHE_DIGEST_SIZE;
        info.pInitialData = content + PIPELINE_CACHE_DIGEST_SIZE;
    }
    if (vkCreatePipelineCache(device, &info, nullptr, &cache->handle) != VK_SUCCESS)
        cache->handle = VK_NULL_HANDLE;
}

static void save_if_changed(const PipelineCache *cache, VkDevice device) {
    size_t size;
    if (vkGetPipelineCacheData(device, cache->handle, &size, nullptr) != VK_SUCCESS)
        return;
    g_autofree uint8_t *content = g_try_malloc(PIPELINE_CACHE_DIGEST_SIZE + size);
    if (!content || vkGetPipelineCacheData(device, cache->handle, &size,
                                           content + PIPELINE_CACHE_DIGEST_SIZE) != VK_SUCCESS)
        return;
    compute_digest(cache, content + PIPELINE_CACHE_DIGEST_SIZE, size, content);
    g_autofree char *directory = g_path_get_dirname(cache->path);
    if (memcmp(content, cache->loaded_digest, PIPELINE_CACHE_DIGEST_SIZE) != 0 &&
        g_mkdir_with_parents(directory, 0700) == 0)
        (void)g_file_set_contents(cache->path, (char *)content, (gssize)(PIPELINE_CACHE_DIGEST_SIZE + size),
                                  nullptr);
}

void pipeline_cache_deinit(PipelineCache *cache, VkDevice device) {
    if (cache->handle) {
        save_if_changed(cache, device);
        vkDestroyPipelineCache(device, cache->handle, nullptr);
    }
    g_free(cache->path);
    *cache = (PipelineCache){};
}
