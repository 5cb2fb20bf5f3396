#pragma once

#include "gpu/device.h"

typedef enum MemoryUsage {
    MEMORY_DEVICE,   // never mapped
    MEMORY_STATIC,   // written once: mapped and coherent with unified memory, otherwise as MEMORY_DEVICE
    MEMORY_UPLOAD,   // mapped and coherent, for the host to write
    MEMORY_READBACK, // mapped and possibly not coherent, for the host to read
} MemoryUsage;

typedef struct GpuMemory {
    VkDeviceMemory handle;
    VkDeviceSize offset;
    uint8_t *mapped;   // at `offset`; nullptr unless mapped
    bool is_dedicated; // false if an arena owns `handle`
} GpuMemory;

// A linear allocator for many resources with one lifetime, since a device may allow only 4,096 allocations.
// Use an arena for one MemoryUsage, and for either buffers or images because of bufferImageGranularity.
typedef struct GpuArena {
    GArray *blocks;
} GpuArena;

// Suballocates from `arena`, or makes a dedicated allocation if that is nullptr. When the preferred heap is
// full, it falls back to any other heap that the requirements and the usage allow.
[[nodiscard]] bool gpu_memory_allocate(Gpu *gpu, GpuArena *arena, const VkMemoryRequirements *requirements,
                                       MemoryUsage usage, GpuMemory *memory, Error *error);
void gpu_memory_free(Gpu *gpu, GpuMemory *memory);
void gpu_arena_deinit(Gpu *gpu, GpuArena *arena);
