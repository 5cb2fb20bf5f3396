// Deferred destruction: holds Vulkan objects until the last submission that may use them has completed.
#pragma once

#include <glib.h>
#include <volk.h>

typedef struct DeferredObject {
    uint64_t serial; // of that submission
    VkObjectType type;
    uint64_t handle;
} DeferredObject;

// A zeroed struct is empty.
typedef struct DeletionQueue {
    GQueue objects; // of DeferredObject, in ascending order of serial
} DeletionQueue;

void deletion_queue_push(DeletionQueue *queue, DeferredObject object);

// Destroys the objects whose serial is at most `completed_serial`, in the order in which they were pushed.
void deletion_queue_collect(DeletionQueue *queue, VkDevice device, uint64_t completed_serial);
