#include "minimal_device.h"

#include "check.h"
#include "hooks.h"

#include <glib.h>

static constexpr guint MAX_ALLOCATION_COUNT = 4096;
static constexpr VkDeviceSize MAX_ALLOCATION_SIZE = 1 << 30;
static constexpr VkMemoryPropertyFlags HOST_COHERENT =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

typedef enum MockMemoryType {
    TYPE_DEVICE_LOCAL,
    TYPE_HOST_CACHED,
    TYPE_HOST_COHERENT,
    TYPE_COUNT
} MockMemoryType;

static const VkMemoryType MEMORY_TYPES[TYPE_COUNT] = {
    [TYPE_DEVICE_LOCAL] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, MINIMAL_HEAP_DEVICE},
    [TYPE_HOST_CACHED] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                          MINIMAL_HEAP_HOST},
    [TYPE_HOST_COHERENT] = {HOST_COHERENT, MINIMAL_HEAP_HOST},
};

typedef struct Allocation {
    MockMemoryType type;
    size_t size;
    void *real_data;
    void *cached_data; // what the host sees of TYPE_HOST_CACHED; only an invalidation updates it
} Allocation;

static MinimalDeviceDesc settings;
static GHashTable *allocations; // from VkDeviceMemory to Allocation
static uint64_t allocated_sizes[MINIMAL_HEAP_COUNT];
static VkPhysicalDeviceMemoryProperties real_memory_properties;
// Of the resource whose requirements were queried last, which the next allocation is for.
static uint32_t real_type_bits;
static bool is_image;

DEFINE_HOOK(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice device,
            VkPhysicalDeviceProperties *properties) {
    real_vkGetPhysicalDeviceProperties(device, properties);
    VkPhysicalDeviceLimits *limits = &properties->limits;
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    limits->maxImageDimension2D = limits->maxFramebufferWidth = limits->maxFramebufferHeight =
        MINIMAL_MAX_IMAGE_SIZE;
    limits->framebufferColorSampleCounts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;
    limits->subPixelPrecisionBits = 4;
    limits->timestampPeriod = 1000;
}

DEFINE_HOOK(void, vkGetPhysicalDeviceFeatures, [[maybe_unused]] VkPhysicalDevice device,
            VkPhysicalDeviceFeatures *features) {
    *features = (VkPhysicalDeviceFeatures){};
}

DEFINE_HOOK(void, vkGetPhysicalDeviceQueueFamilyProperties, VkPhysicalDevice device, uint32_t *count,
            VkQueueFamilyProperties *families) {
    real_vkGetPhysicalDeviceQueueFamilyProperties(device, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].timestampValidBits = settings.timestamp_bits;
}

// The counter wraps within four timestamps, and the invalid high bits hold garbage.
DEFINE_HOOK(VkResult, vkGetQueryPoolResults, VkDevice device, VkQueryPool pool, uint32_t first,
            uint32_t count, size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    static uint64_t ticks = UINT64_MAX - 10;
    require(settings.timestamp_bits > 0);
    VkResult result = real_vkGetQueryPoolResults(device, pool, first, count, size, data, stride, flags);
    for (uint32_t i = 0; i < count; i++) {
        ticks += 3;
        ((uint64_t *)data)[i] = ticks ^ ticks * 77 << settings.timestamp_bits;
    }
    return result;
}

DEFINE_HOOK(void, vkGetPhysicalDeviceMemoryProperties, VkPhysicalDevice device,
            VkPhysicalDeviceMemoryProperties *properties) {
    real_vkGetPhysicalDeviceMemoryProperties(device, &real_memory_properties);
    *properties = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = TYPE_COUNT,
        .memoryHeapCount = MINIMAL_HEAP_COUNT,
        .memoryHeaps = {{MAX_ALLOCATION_SIZE, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {MAX_ALLOCATION_SIZE, 0}},
    };
    memcpy(properties->memoryTypes, MEMORY_TYPES, sizeof MEMORY_TYPES);
}

static void replace_type_bits(VkMemoryRequirements *requirements, bool is_for_image) {
    real_type_bits = requirements->memoryTypeBits;
    is_image = is_for_image;
    requirements->memoryTypeBits =
        is_image && settings.images_require_device_heap ? 1 << TYPE_DEVICE_LOCAL : (1 << TYPE_COUNT) - 1;
}

DEFINE_HOOK(void, vkGetBufferMemoryRequirements, VkDevice device, VkBuffer buffer,
            VkMemoryRequirements *requirements) {
    real_vkGetBufferMemoryRequirements(device, buffer, requirements);
    replace_type_bits(requirements, false);
}

DEFINE_HOOK(void, vkGetImageMemoryRequirements, VkDevice device, VkImage image,
            VkMemoryRequirements *requirements) {
    real_vkGetImageMemoryRequirements(device, image, requirements);
    replace_type_bits(requirements, true);
}

DEFINE_HOOK(VkResult, vkCreateImage, VkDevice device, const VkImageCreateInfo *info,
            const VkAllocationCallbacks *allocator, VkImage *image) {
    require(MAX(info->extent.width, info->extent.height) <= MINIMAL_MAX_IMAGE_SIZE);
    return real_vkCreateImage(device, info, allocator, image);
}

static uint32_t find_real_type(MockMemoryType type) {
    VkMemoryPropertyFlags flags =
        is_image || type == TYPE_DEVICE_LOCAL ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : HOST_COHERENT;
    uint32_t index = 0;
    while (!(real_type_bits >> index & 1) ||
           (real_memory_properties.memoryTypes[index].propertyFlags & flags) != flags)
        require(++index < real_memory_properties.memoryTypeCount);
    return index;
}

DEFINE_HOOK(VkResult, vkAllocateMemory, VkDevice device, const VkMemoryAllocateInfo *info,
            const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    require(g_hash_table_size(allocations) < MAX_ALLOCATION_COUNT &&
            info->allocationSize <= MAX_ALLOCATION_SIZE);
    Allocation allocation = {.type = info->memoryTypeIndex, .size = info->allocationSize};
    require(allocation.type == TYPE_DEVICE_LOCAL || !is_image || !settings.images_require_device_heap);
    uint32_t heap = MEMORY_TYPES[allocation.type].heapIndex;
    if (heap == MINIMAL_HEAP_DEVICE && settings.device_heap_free_size > 0 &&
        allocated_sizes[heap] + allocation.size > settings.device_heap_free_size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateInfo real_info = *info;
    real_info.memoryTypeIndex = find_real_type(allocation.type);
    require(real_vkAllocateMemory(device, &real_info, allocator, memory) == VK_SUCCESS);
    allocated_sizes[heap] += allocation.size;
    g_hash_table_insert(allocations, *memory, g_memdup2(&allocation, sizeof allocation));
    return VK_SUCCESS;
}

DEFINE_HOOK(void, vkFreeMemory, VkDevice device, VkDeviceMemory memory,
            const VkAllocationCallbacks *allocator) {
    Allocation *allocation = g_hash_table_lookup(allocations, memory);
    allocated_sizes[MEMORY_TYPES[allocation->type].heapIndex] -= allocation->size;
    g_free(allocation->cached_data);
    g_hash_table_remove(allocations, memory);
    real_vkFreeMemory(device, memory, allocator);
}

DEFINE_HOOK(VkResult, vkMapMemory, VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
            VkDeviceSize size, VkMemoryMapFlags flags, void **data) {
    Allocation *allocation = g_hash_table_lookup(allocations, memory);
    require(allocation->type != TYPE_DEVICE_LOCAL && offset == 0);
    require(real_vkMapMemory(device, memory, offset, size, flags, &allocation->real_data) == VK_SUCCESS);
    allocation->cached_data = allocation->type == TYPE_HOST_CACHED ? g_malloc0(allocation->size) : nullptr;
    *data = allocation->cached_data ? allocation->cached_data : allocation->real_data;
    return VK_SUCCESS;
}

DEFINE_HOOK(VkResult, vkInvalidateMappedMemoryRanges, VkDevice device, uint32_t count,
            const VkMappedMemoryRange *ranges) {
    for (uint32_t i = 0; i < count; i++) {
        const Allocation *allocation = g_hash_table_lookup(allocations, ranges[i].memory);
        require(allocation->cached_data && ranges[i].offset == 0 && ranges[i].size == VK_WHOLE_SIZE);
        memcpy(allocation->cached_data, allocation->real_data, allocation->size);
    }
    return real_vkInvalidateMappedMemoryRanges(device, count, ranges);
}

void minimal_device_install(MinimalDeviceDesc desc) {
    static const Hook HOOKS[] = {
        HOOK(vkGetPhysicalDeviceProperties),
        HOOK(vkGetPhysicalDeviceFeatures),
        HOOK(vkGetPhysicalDeviceQueueFamilyProperties),
        HOOK(vkGetQueryPoolResults),
        HOOK(vkGetPhysicalDeviceMemoryProperties),
        HOOK(vkGetBufferMemoryRequirements),
        HOOK(vkGetImageMemoryRequirements),
        HOOK(vkCreateImage),
        HOOK(vkAllocateMemory),
        HOOK(vkFreeMemory),
        HOOK(vkMapMemory),
        HOOK(vkInvalidateMappedMemoryRanges),
    };
    if (!allocations)
        allocations = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    settings = desc;
    hooks_install(HOOKS, G_N_ELEMENTS(HOOKS));
}

uint64_t minimal_device_get_allocated_size(MinimalHeap heap) {
    return allocated_sizes[heap];
}
