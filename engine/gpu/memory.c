#include "gpu/memory.h"

static constexpr VkDeviceSize MIN_BLOCK_SIZE = 1 << 20;
static constexpr guint MAX_BLOCK_DOUBLINGS = 8;

static constexpr VkMemoryPropertyFlags DEVICE_LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
static constexpr VkMemoryPropertyFlags HOST_COHERENT =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
static constexpr VkMemoryPropertyFlags HOST_CACHED =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
// Memory with any other flag is for a special purpose, or needs a feature that is not enabled.
static constexpr VkMemoryPropertyFlags GENERAL_PURPOSE_FLAGS = DEVICE_LOCAL | HOST_COHERENT | HOST_CACHED;

typedef struct ArenaBlock {
    GpuMemory memory;
    VkDeviceSize size, used_size;
    uint32_t type_index;
} ArenaBlock;

typedef struct MemoryType {
    uint32_t index;
    bool is_mapped;
} MemoryType;

typedef struct MemoryTypeList {
    MemoryType types[VK_MAX_MEMORY_HEAPS];
    uint32_t count;
    uint32_t heap_bits; // the heaps of `types`
} MemoryTypeList;

// Appends the first allowed type with `flags` of each heap that is not yet listed.
static void append_types(const Gpu *gpu, uint32_t allowed_type_bits, VkMemoryPropertyFlags flags,
                         MemoryTypeList *list) {
    for (uint32_t i = 0; i < gpu->memory_properties.memoryTypeCount; i++) {
        const VkMemoryType *type = &gpu->memory_properties.memoryTypes[i];
        if ((allowed_type_bits >> i & 1) && (type->propertyFlags & flags) == flags &&
            !(type->propertyFlags & ~GENERAL_PURPOSE_FLAGS) && !(list->heap_bits >> type->heapIndex & 1)) {
            list->types[list->count++] = (MemoryType){i, flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT};
            list->heap_bits |= 1u << type->heapIndex;
        }
    }
}

// One type for each usable heap, in order of preference.
static MemoryTypeList list_memory_types(const Gpu *gpu, uint32_t allowed_type_bits, MemoryUsage usage) {
    MemoryTypeList list = {};
    if (usage == MEMORY_STATIC && gpu->capabilities.has_unified_memory)
        append_types(gpu, allowed_type_bits, DEVICE_LOCAL | HOST_COHERENT, &list);
    if (usage == MEMORY_READBACK)
        append_types(gpu, allowed_type_bits, HOST_CACHED, &list);
    if (usage == MEMORY_DEVICE || usage == MEMORY_STATIC) {
        append_types(gpu, allowed_type_bits, DEVICE_LOCAL, &list);
        append_types(gpu, allowed_type_bits, 0, &list);
    } else {
        append_types(gpu, allowed_type_bits, HOST_COHERENT, &list);
    }
    return list;
}

static bool allocate_dedicated(const Gpu *gpu, VkDeviceSize size, MemoryType type, GpuMemory *memory,
                               Error *error) {
    const VkPhysicalDeviceMemoryProperties *properties = &gpu->memory_properties;
    // A request that exceeds the heap is invalid usage, which the driver need not detect.
    if (size > properties->memoryHeaps[properties->memoryTypes[type.index].heapIndex].size)
        return gpu_check_result(VK_ERROR_OUT_OF_DEVICE_MEMORY, "vkAllocateMemory", error);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = size,
                                 .memoryTypeIndex = type.index};
    VkDeviceMemory handle;
    if (!GPU_CHECK(vkAllocateMemory(gpu->device, &info, nullptr, &handle), error))
        return false;
    void *mapped = nullptr;
    if (type.is_mapped && !GPU_CHECK(vkMapMemory(gpu->device, handle, 0, VK_WHOLE_SIZE, 0, &mapped), error)) {
        vkFreeMemory(gpu->device, handle, nullptr);
        return false;
    }
    *memory = (GpuMemory){.handle = handle, .mapped = mapped, .is_dedicated = true};
    return true;
}

static bool suballocate(ArenaBlock *block, const VkMemoryRequirements *requirements, GpuMemory *memory) {
    VkDeviceSize offset = (block->used_size + requirements->alignment - 1) & ~(requirements->alignment - 1);
    if (offset + requirements->size > block->size)
        return false;
    block->used_size = offset + requirements->size;
    *memory = (GpuMemory){.handle = block->memory.handle,
                          .offset = offset,
                          .mapped = block->memory.mapped ? block->memory.mapped + offset : nullptr};
    return true;
}

static bool allocate_in_new_block(const Gpu *gpu, GpuArena *arena, const VkMemoryRequirements *requirements,
                                  MemoryType type, GpuMemory *memory, Error *error) {
    VkDeviceSize preferred_size = MIN_BLOCK_SIZE << MIN(arena->blocks->len, MAX_BLOCK_DOUBLINGS);
    ArenaBlock block = {.size = MAX(preferred_size, requirements->size), .type_index = type.index};
    // A nearly full heap may still have room for a smaller block.
    while (!allocate_dedicated(gpu, block.size, type, &block.memory, error)) {
        if (block.size == requirements->size)
            return false;
        block.size = MAX(block.size / 2, requirements->size);
    }
    suballocate(&block, requirements, memory);
    g_array_append_val(arena->blocks, block);
    return true;
}

static bool allocate_in_existing_block(GpuArena *arena, const VkMemoryRequirements *requirements,
                                       GpuMemory *memory) {
    if (!arena->blocks)
        arena->blocks = g_array_new(FALSE, FALSE, sizeof(ArenaBlock));
    for (guint i = 0; i < arena->blocks->len; i++) {
        ArenaBlock *block = &g_array_index(arena->blocks, ArenaBlock, i);
        if ((requirements->memoryTypeBits >> block->type_index & 1) &&
            suballocate(block, requirements, memory))
            return true;
    }
    return false;
}

static bool allocate_in_any_heap(const Gpu *gpu, GpuArena *arena, const VkMemoryRequirements *requirements,
                                 const MemoryTypeList *list, GpuMemory *memory, Error *error) {
    for (uint32_t i = 0; i < list->count; i++)
        if (arena ? allocate_in_new_block(gpu, arena, requirements, list->types[i], memory, error)
                  : allocate_dedicated(gpu, requirements->size, list->types[i], memory, error))
            return true;
    return false;
}

bool gpu_memory_allocate(Gpu *gpu, GpuArena *arena, const VkMemoryRequirements *requirements,
                         MemoryUsage usage, GpuMemory *memory, Error *error) {
    if (arena && allocate_in_existing_block(arena, requirements, memory))
        return true;
    MemoryTypeList list = list_memory_types(gpu, requirements->memoryTypeBits, usage);
    if (list.count == 0)
        return FAIL(error, "%s has no suitable memory type among memoryTypeBits 0x%x: try another --device",
                    gpu->info.name, requirements->memoryTypeBits);
    if (allocate_in_any_heap(gpu, arena, requirements, &list, memory, error))
        return true;
    // Objects that await deferred destruction may hold the memory.
    return !g_queue_is_empty(&gpu->queue.deletion_queue.objects) &&
           gpu_queue_wait(&gpu->queue, gpu->queue.submitted_serial, error) &&
           allocate_in_any_heap(gpu, arena, requirements, &list, memory, error);
}

void gpu_memory_free(Gpu *gpu, GpuMemory *memory) {
    if (memory->is_dedicated)
        GPU_RELEASE(gpu, DEVICE_MEMORY, memory->handle);
    *memory = (GpuMemory){};
}

void gpu_arena_deinit(Gpu *gpu, GpuArena *arena) {
    for (guint i = 0; arena->blocks && i < arena->blocks->len; i++)
        gpu_memory_free(gpu, &g_array_index(arena->blocks, ArenaBlock, i).memory);
    g_clear_pointer(&arena->blocks, g_array_unref);
}
