#pragma once

#include "base/frame_stats.h"
#include "render/resources/device_resources.h"

// The input of a pass that draws part of a view. Rendering has begun, and the view's descriptor set is bound.
typedef struct PassContext {
    DeviceResources *resources;
    GpuFrame *frame; // for transient memory
    VkCommandBuffer commands;
    const View *view; // with a sample count and a shading mode that the device supports
    const Camera *camera;
    const DrawList *draw_list;
    TransientAllocation compacted_indices;
    FrameStats *stats; // receives the draw and triangle counts
} PassContext;
