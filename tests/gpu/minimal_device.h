// Makes the real device report the minimum that Vulkan allows: a discrete GPU with no optional feature,
// memory that is unmappable or not coherent, 4,096 allocations, and narrow timestamps that are about to wrap.
// Any use that such a device would not support fails the test.
#pragma once

#include <stdint.h>

constexpr uint32_t MINIMAL_MAX_IMAGE_SIZE = 4096;
// Each timestamp that is read is this much later than the previous one.
constexpr double MINIMAL_TIMESTAMP_STEP_SECONDS = 3e-6;

typedef enum MinimalHeap { MINIMAL_HEAP_DEVICE, MINIMAL_HEAP_HOST, MINIMAL_HEAP_COUNT } MinimalHeap;

typedef struct MinimalDeviceDesc {
    uint32_t timestamp_bits;        // 0 for no timestamps
    uint64_t device_heap_free_size; // allocations beyond it fail; 0 for no limit
    bool images_require_device_heap;
} MinimalDeviceDesc;

// Applies to devices that are created afterwards.
void minimal_device_install(MinimalDeviceDesc desc);

// The total size of the live allocations.
uint64_t minimal_device_get_allocated_size(MinimalHeap heap);
