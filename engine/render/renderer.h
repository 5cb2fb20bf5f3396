// Draws views of a scene to a window, to an offscreen image or to host memory. Use it from one thread at a
// time. A frame is:
//
//     renderer_begin_frame(renderer, width, height, &error);   // blocks, so read input after it
//     renderer_draw_view(renderer, left_view, &left, &left_rect, &error);
//     renderer_draw_view(renderer, right_view, &right, &right_rect, &error);
//     renderer_end_frame(renderer, overlay, tag, &error);
//
// After device loss, surface loss or memory exhaustion it rebuilds the device; only if that keeps failing
// does a call return ERROR_DEVICE_LOST, ERROR_SURFACE_LOST or ERROR_OUT_OF_MEMORY. Any other error, such as
// an image that is too large, leaves the renderer usable. A call that fails discards the open frame.
#pragma once

#include "base/cancellation.h"
#include "base/frame_stats.h"
#include "culling/view.h"
#include "gpu/device_info.h"
#include "gpu/surface.h"
#include "image/host_image.h"
#include "image/overlay_batch.h"
#include "scene/scene_state.h"

typedef struct Renderer Renderer;

// The state of one viewport that persists between frames: its render targets, culler and refined image.
typedef struct RenderView RenderView;

typedef struct RendererDesc {
    const char *device;           // an index or part of a name; nullptr tries every device, the best first
    const SurfaceSource *surface; // nullptr draws offscreen. It must outlive the renderer
    PresentMode present_mode;
    bool no_timestamps; // FrameStats omit the GPU times

    // Optional. Soon after any thread sets it, waits, uploads and culling fail with ERROR_CANCELLED.
    const atomic_bool *cancel_flag;

    // The callbacks are optional, and run on the thread that called the renderer.
    void *context;
    // Once for each submitted frame, in order, and at the latest in renderer_finish. Frames that are in
    // flight when the device is rebuilt are omitted.
    void (*on_frame_stats)(void *context, const FrameStats *stats);
    // A message for the user, such as that another device replaces the preferred one.
    void (*on_notice)(void *context, const char *message);
} RendererDesc;

[[nodiscard]] Renderer *renderer_create(const RendererDesc *desc, Error *error);

// Also destroys the remaining views. Accepts nullptr. It waits for the GPU and cannot be cancelled, since
// Vulkan cannot abort a submission.
void renderer_destroy(Renderer *renderer);

// The renderer owns the view. Destroy it only between frames.
[[nodiscard]] RenderView *renderer_create_view(Renderer *renderer, Error *error);
void renderer_destroy_view(Renderer *renderer, RenderView *render_view);

const DeviceInfo *renderer_get_device_info(const Renderer *renderer);

// "fifo", "mailbox" or "immediate"; nullptr offscreen.
const char *renderer_get_present_mode(const Renderer *renderer);

// The samples per pixel that renderer_draw_view uses for `view`.
uint32_t renderer_get_sample_count(const Renderer *renderer, const View *view);

// ---- Resources ----
// Call these between frames, or between renderer_begin_frame and the first renderer_draw_view.

// Compiles the GLSL files in `directory` and draws with them. On failure the current shaders remain.
[[nodiscard]] bool renderer_load_shaders(Renderer *renderer, const char *directory, Error *error);

// Borrows `scene`, which may be nullptr, until the next call. Each frame follows its changes by `version`.
// On failure the current scene remains.
[[nodiscard]] bool renderer_set_scene(Renderer *renderer, const SceneState *scene, Error *error);

// Starts building the scene's LODs on background threads. Frames are correct without them, so call it after
// the first. With `wait`, it returns when they are in use; that wait cannot be cancelled.
[[nodiscard]] bool renderer_build_lods(Renderer *renderer, bool wait, Error *error);
bool renderer_is_building_lods(const Renderer *renderer);

// ---- Frames ----

// In pixels from the top left of the frame.
typedef struct PixelRect {
    uint32_t x, y, width, height;
} PixelRect;

// Waits for a free frame slot and acquires a swapchain image. The surface may override the size. If there is
// no image (a zero size, or an acquire timeout), the frame is skipped: the next two functions do nothing.
[[nodiscard]] bool renderer_begin_frame(Renderer *renderer, uint32_t width, uint32_t height, Error *error);

// Draws `view` into `rect`, clipped to the frame; nullptr is the whole frame. The rectangle's size replaces
// view->width and view->height. Pixels that no view covers are black. Use each RenderView once per frame,
// and do not change the scene between the views of a frame.
[[nodiscard]] bool renderer_draw_view(Renderer *renderer, RenderView *render_view, const View *view,
                                      const PixelRect *rect, Error *error);

// Draws `overlay`, which may be nullptr, then submits and presents the frame.
[[nodiscard]] bool renderer_end_frame(Renderer *renderer, const OverlayBatch *overlay, uint64_t tag,
                                      Error *error);

// A whole frame with one view, at the view's size.
[[nodiscard]] static inline bool renderer_draw_frame(Renderer *renderer, RenderView *render_view,
                                                     const View *view, const OverlayBatch *overlay,
                                                     uint64_t tag, Error *error) {
    return renderer_begin_frame(renderer, view->width, view->height, error) &&
           renderer_draw_view(renderer, render_view, view, nullptr, error) &&
           renderer_end_frame(renderer, overlay, tag, error);
}

// Reads back the frame that an offscreen renderer has just ended, as RGB. The caller frees image->pixels.
[[nodiscard]] bool renderer_read_frame(Renderer *renderer, HostImage *image, Error *error);

// Whether the last frame is not on the screen, because of a resize, an acquire timeout or a device rebuild.
bool renderer_needs_redraw(const Renderer *renderer);

// Waits for the frames in flight, and delivers their FrameStats.
[[nodiscard]] bool renderer_finish(Renderer *renderer, Error *error);

// ---- Progressive refinement and capture ----
// Call these when the resource functions may be called.

typedef enum Refinement {
    REFINE_FAILED,
    REFINE_MORE,  // poll for input, then call again
    REFINE_READY, // draw a frame: the refined image is complete, or renderer_needs_redraw is true
    REFINE_IDLE   // the last frame showed the refined image
} Refinement;

// Spends about 12 ms on the anti-aliased, full-detail image of what `render_view` last drew. When it is
// complete, renderer_draw_view copies it for as long as the view, the scene's version and the shaders remain.
[[nodiscard]] Refinement renderer_refine_view(Renderer *renderer, RenderView *render_view, Error *error);

// Draws `view` at its own size, without an overlay, and reads it back. It submits bounded slices, so it can
// be cancelled. The caller frees image->pixels.
[[nodiscard]] bool renderer_capture(Renderer *renderer, RenderView *render_view, const View *view,
                                    HostImage *image, Error *error);
