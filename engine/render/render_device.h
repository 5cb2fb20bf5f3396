// Owns the device and everything shared that depends on it. It decides which physical device to use, and when
// a failure is worth a rebuild. The object must not move.
#pragma once

#include "render/frame_ring.h"

// Consecutive failures are counted for each operation, because one can keep failing while others succeed.
typedef enum Operation {
    OPERATION_FRAME,
    OPERATION_REFINEMENT,
    OPERATION_LOD_UPLOAD,
    OPERATION_SINGLE_CALL, // retried within one call, such as a capture
    OPERATION_COUNT
} Operation;

typedef struct RenderDevice {
    // Zeroed while the device is closed.
    DeviceResources resources;
    FrameRing frames;

    // Of the device that was opened last.
    DeviceInfo info;
    GpuCapabilities capabilities;
    const char *present_mode_name;

    uint32_t candidate_index; // among the devices that match RendererDesc.device, in order of preference
    bool has_completed_work;  // on this candidate, which is then rebuilt but never replaced for a failure
    char rejections[1024];    // why earlier candidates were rejected, until the user has been told
    uint32_t failure_counts[OPERATION_COUNT];
} RenderDevice;

// Opens the first candidate that initialises, and sends a notice if that rejects any. Borrows `desc`.
[[nodiscard]] bool render_device_open(RenderDevice *device, const RendererDesc *desc, const Shaders *shaders,
                                      Error *error);

// Waits for the device. It may already be closed.
void render_device_close(RenderDevice *device);

static inline bool render_device_is_open(const RenderDevice *device) {
    return device->resources.gpu.device != VK_NULL_HANDLE;
}

// Only these errors justify a rebuild.
static inline bool is_device_error(const Error *error) {
    return error->code == ERROR_DEVICE_LOST || error->code == ERROR_SURFACE_LOST ||
           error->code == ERROR_OUT_OF_MEMORY;
}

// Closes the device after a device error, and returns whether to reopen it and try `operation` again.
[[nodiscard]] bool render_device_handle_failure(RenderDevice *device, Operation operation,
                                                const Error *error);

// Resets the operation's failure count. Frames report their own success.
void render_device_handle_success(RenderDevice *device, Operation operation);
