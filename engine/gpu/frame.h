// The command buffers of one submission, and the transient memory that lives as long as they do. A ring of
// these makes the frames in flight. A zeroed struct is valid.
#pragma once

#include "gpu/buffer.h"

typedef struct GpuFrame {
    VkCommandPool pool;
    VkCommandBuffer commands, preamble_commands;
    bool has_preamble;
    uint64_t serial; // of the last submission

    GSList *transient_buffers; // of GpuBuffer; the first is the largest, and is being filled
    VkDeviceSize transient_used_size;
} GpuFrame;

// Mapped memory that the frame's commands may read as vertices, indices or a transfer source.
typedef struct TransientAllocation {
    VkBuffer buffer;
    VkDeviceSize offset;
    void *data;
} TransientAllocation;

// The semaphores that order a submission between the acquisition and presentation of a swapchain image.
typedef struct PresentSemaphores {
    VkSemaphore acquired, rendered;
} PresentSemaphores;

void gpu_frame_deinit(Gpu *gpu, GpuFrame *frame);

// Waits for the frame's last submission, discards any unsubmitted commands, and starts recording `commands`.
[[nodiscard]] bool gpu_frame_begin(Gpu *gpu, GpuFrame *frame, Error *error);

// Starts recording `preamble_commands`, which execute before `commands` although they are recorded later.
[[nodiscard]] bool gpu_frame_begin_preamble(GpuFrame *frame, Error *error);

// The allocation is aligned to 16 bytes, and valid until the next gpu_frame_begin.
[[nodiscard]] bool gpu_frame_allocate_transient(Gpu *gpu, GpuFrame *frame, VkDeviceSize size,
                                                TransientAllocation *allocation, Error *error);

// `semaphores` may be nullptr.
[[nodiscard]] bool gpu_frame_submit(Gpu *gpu, GpuFrame *frame, const PresentSemaphores *semaphores,
                                    Error *error);
