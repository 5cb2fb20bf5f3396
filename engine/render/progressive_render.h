// Renders one image offscreen in slices of bounded duration, and caches it.
#pragma once

#include "render/view_recorder.h"

// Everything that a cached image depends on. Replacing the scene or the shaders deinitialises the cache.
typedef struct ImageKey {
    View view;
    uint64_t scene_version;
    bool has_lods; // only with DETAIL_AUTO
} ImageKey;

typedef enum ProgressiveState {
    PROGRESSIVE_EMPTY,
    PROGRESSIVE_RENDERING,
    PROGRESSIVE_COMPLETE
} ProgressiveState;

// A zeroed struct is valid.
typedef struct ProgressiveRender {
    ProgressiveState state;
    ImageKey key;
    GpuImage image;
    bool is_displayed; // the view's last frame showed `image`
    ViewRecorder recorder;
    GpuFrame frame;
    uint64_t slice_primitive_count; // adapts to the measured duration of the slices
} ProgressiveRender;

typedef enum SliceMode {
    SLICE_INTERACTIVE, // the caller polls for input between slices, so culling is sliced too
    SLICE_BATCH,       // longer slices, after one front-to-back cull of the whole image, which rejects more
} SliceMode;

// After any failure, call it before the next use.
void progressive_render_deinit(Gpu *gpu, ProgressiveRender *render);

// Whether `image` is the complete image of `view` for the GPU scene's current version.
bool progressive_render_has_image(const DeviceResources *resources, const ProgressiveRender *render,
                                  const View *view);

// Renders the next slice and waits for it. It starts again if the key has changed.
[[nodiscard]] bool progressive_render_advance(DeviceResources *resources, ProgressiveRender *render,
                                              const View *view, SliceMode mode, Error *error);
