// The frames in flight, from the acquisition of an output image to its presentation and its FrameStats.
#pragma once

#include "gpu/swapchain.h"
#include "render/frame_log.h"
#include "render/passes/overlay_pass.h"

constexpr uint32_t FRAMES_IN_FLIGHT = 2;

// The frame that is being recorded.
typedef struct OpenFrame {
    GpuFrame *gpu_frame; // nullptr if no frame is open
    GpuImage *output;
    GpuTimer *timer;
    FrameStats stats;
    uint32_t view_count; // drawn so far
} OpenFrame;

typedef struct FrameRing {
    Swapchain swapchain;      // with a surface
    GpuImage offscreen_image; // without one
    OverlayPass overlay_pass;
    GpuFrame frames[FRAMES_IN_FLIGHT];
    uint64_t submitted_count, completed_count;
    FrameLog log;
    OpenFrame open_frame;
} FrameRing;

// Borrows `desc`.
[[nodiscard]] bool frame_ring_init(Gpu *gpu, FrameRing *ring, const RendererDesc *desc, Error *error);

// The device must be idle.
void frame_ring_deinit(Gpu *gpu, FrameRing *ring);

// Waits for a free frame and acquires an image. It opens no frame if the swapchain has none.
[[nodiscard]] bool frame_ring_begin(DeviceResources *resources, FrameRing *ring, VkExtent2D size,
                                    Error *error);

// Draws `overlay`, which may be nullptr, then submits and presents the open frame.
[[nodiscard]] bool frame_ring_end(DeviceResources *resources, FrameRing *ring, const OverlayBatch *overlay,
                                  uint64_t tag, Error *error);

// Drops the open frame, if any, and the objects whose tracked state its commands may have changed.
void frame_ring_discard(Gpu *gpu, FrameRing *ring);

// Waits for the frames in flight, and delivers their FrameStats.
[[nodiscard]] bool frame_ring_finish(Gpu *gpu, FrameRing *ring, Error *error);
