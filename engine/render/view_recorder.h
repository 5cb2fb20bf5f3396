// Culls one image of a view and records its passes, at once or in slices that go into separate submissions.
// The image does not depend on the slicing.
#pragma once

#include "base/frame_stats.h"
#include "render/render_target.h"
#include "render/resources/device_resources.h"

// A zeroed struct is valid. It must not move while an image is in progress.
typedef struct ViewRecorder {
    Culler *culler;
    RenderTarget target;
    GpuBuffer constants;
    VkDescriptorPool pool;
    VkDescriptorSet set;

    View view;
    Camera camera;
    // A step is one DrawRange in one pass: first the surfaces of all ranges, then their edges if there are
    // any.
    size_t next_step, step_count;
    size_t culled_range_count;
} ViewRecorder;

// Approximate limits of one slice, in primitives.
typedef struct SliceLimits {
    uint64_t max_culled_count, max_drawn_count;
} SliceLimits;

static constexpr SliceLimits NO_SLICE_LIMITS = {UINT64_MAX, UINT64_MAX};

// After any failure, call it before the next use.
void view_recorder_deinit(Gpu *gpu, ViewRecorder *recorder);

// Starts an image. `view->samples` must be a count that the device supports. Adds to stats->cull_seconds.
[[nodiscard]] bool view_recorder_begin(DeviceResources *resources, ViewRecorder *recorder, const View *view,
                                       FrameStats *stats, Error *error);

// Records the next slice into `output`; an image has at least one. Flush the staging ring before submitting.
[[nodiscard]] bool view_recorder_record(DeviceResources *resources, ViewRecorder *recorder, GpuFrame *frame,
                                        GpuImage *output, SliceLimits limits, FrameStats *stats,
                                        Error *error);

static inline bool view_recorder_is_finished(const ViewRecorder *recorder) {
    return recorder->next_step == recorder->step_count;
}
