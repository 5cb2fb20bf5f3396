// Blends the user interface over the whole frame, in one instanced draw call.
#pragma once

#include "image/overlay_batch.h"
#include "render/resources/device_resources.h"

// A zeroed struct is valid. It creates its objects on first use.
typedef struct OverlayPass {
    GpuImage atlas;
    uint64_t atlas_version;
    VkSampler sampler;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} OverlayPass;

// After a failure, call overlay_pass_deinit before the next use.
[[nodiscard]] bool overlay_pass_record(DeviceResources *resources, OverlayPass *pass, GpuFrame *frame,
                                       GpuImage *output, const OverlayBatch *batch, Error *error);
void overlay_pass_deinit(Gpu *gpu, OverlayPass *pass);
