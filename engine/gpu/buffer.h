#pragma once

#include "gpu/memory.h"

typedef struct GpuBuffer {
    VkBuffer handle;
    VkDeviceSize size;
    GpuMemory memory;
} GpuBuffer;

typedef struct GpuBufferDesc {
    const char *name;
    VkDeviceSize size; // above 0
    VkBufferUsageFlags usage;
    MemoryUsage memory_usage;
} GpuBufferDesc;

// Each buffer has a dedicated allocation. On failure it is left zeroed.
[[nodiscard]] bool gpu_buffer_init(Gpu *gpu, GpuBuffer *buffer, const GpuBufferDesc *desc, Error *error);
void gpu_buffer_deinit(Gpu *gpu, GpuBuffer *buffer);

// Each stands for a set of pipeline stages and their memory accesses.
typedef enum BufferAccess {
    BUFFER_ACCESS_ANY, // by the device
    BUFFER_ACCESS_TRANSFER_READ,
    BUFFER_ACCESS_TRANSFER_WRITE,
    BUFFER_ACCESS_COMPUTE, // reads and writes
    BUFFER_ACCESS_INDIRECT_READ,
    BUFFER_ACCESS_GRAPHICS_READ, // as vertices, indices, uniforms or storage
    BUFFER_ACCESS_HOST_READ,
} BufferAccess;

// Orders `next` after `previous`, including in earlier submissions. A null `buffer` stands for all memory.
void gpu_record_buffer_barrier(VkCommandBuffer commands, const GpuBuffer *buffer, BufferAccess previous,
                               BufferAccess next);
