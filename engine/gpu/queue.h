// The device's one queue. Submissions get consecutive serial numbers from 1 and complete in order, so all
// synchronisation with the host compares serials. Serial 0 is always complete.
#pragma once

#include "base/cancellation.h"
#include "gpu/deletion_queue.h"
#include "gpu/result.h"

// Enough for two frames, the staging and readback rings, and one more.
constexpr uint32_t MAX_SUBMISSIONS_IN_FLIGHT = 8;

typedef struct GpuQueue {
    VkDevice device;
    VkQueue handle;
    uint32_t family_index;
    const atomic_bool *cancel_flag;
    VkFence fences[MAX_SUBMISSIONS_IN_FLIGHT]; // indexed by serial, modulo the count
    uint64_t submitted_serial, completed_serial;
    DeletionQueue deletion_queue;
} GpuQueue;

void gpu_queue_init(GpuQueue *queue, VkDevice device, uint32_t family_index, const atomic_bool *cancel_flag);
void gpu_queue_deinit(GpuQueue *queue);

// On success, `submitted_serial` is the new submission's serial.
[[nodiscard]] bool gpu_queue_submit(GpuQueue *queue, const VkSubmitInfo2 *submission, Error *error);

// Advances `completed_serial` up to `serial`, blocking for at most the timeout. A timeout is not a failure.
[[nodiscard]] bool gpu_queue_poll(GpuQueue *queue, uint64_t serial, double timeout_seconds, Error *error);

// Blocks until `serial` has completed, or fails with ERROR_CANCELLED.
[[nodiscard]] bool gpu_queue_wait(GpuQueue *queue, uint64_t serial, Error *error);

// Also waits for pending presentation. It can be cancelled.
[[nodiscard]] bool gpu_queue_wait_idle(GpuQueue *queue, Error *error);

// For teardown, which must proceed after a failure: a lost device executes nothing.
void gpu_queue_wait_idle_unchecked(GpuQueue *queue);

// Destroys an object once all submissions so far have completed; at once if they have. Commands that use it
// must already be submitted, or never be. Accepts a null handle.
void gpu_queue_release(GpuQueue *queue, VkObjectType type, uint64_t handle);
