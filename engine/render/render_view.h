// One viewport's state: the targets of its interactive frames, and its progressively refined image.
#pragma once

#include "render/frame_ring.h"
#include "render/progressive_render.h"

// A zeroed struct is valid.
struct RenderView {
    bool has_view; // false until it is drawn, and while it has no area
    View view;     // as last drawn, with the size of its rectangle

    ViewRecorder interactive;
    GpuImage interactive_image; // only for a rectangle that is not the whole frame
    ProgressiveRender refined;
};

// Releases everything that depends on the device, the scene or the shaders. The view remains usable.
void render_view_release_resources(Gpu *gpu, RenderView *render_view);

// The sample count of interactive frames.
uint32_t get_interactive_sample_count(const GpuCapabilities *capabilities, const View *view);

// These three first bring the GPU scene up to date. See renderer_draw_view, _refine_view and _capture.
[[nodiscard]] bool render_view_draw(DeviceResources *resources, RenderView *render_view, OpenFrame *frame,
                                    const View *view, const PixelRect *rect, Error *error);
[[nodiscard]] Refinement render_view_refine(DeviceResources *resources, RenderView *render_view,
                                            Error *error);
[[nodiscard]] bool render_view_capture(DeviceResources *resources, RenderView *render_view, const View *view,
                                       HostImage *image, Error *error);
