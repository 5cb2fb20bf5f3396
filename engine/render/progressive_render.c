#include "render/progressive_render.h"

#include "base/clock.h"

static const struct {
    double target_seconds;
    uint64_t min_primitive_count; // also the first slice's
} SLICE_MODES[] = {
    [SLICE_INTERACTIVE] = {0.012, 2048},
    [SLICE_BATCH] = {0.1, 65536},
};

// Bounds the growth while slices are nearly free, such as when their triangles are all clipped.
static constexpr uint64_t MAX_SLICE_PRIMITIVES = 1 << 28;

void progressive_render_deinit(Gpu *gpu, ProgressiveRender *render) {
    gpu_frame_deinit(gpu, &render->frame);
    view_recorder_deinit(gpu, &render->recorder);
    gpu_image_deinit(gpu, &render->image);
    *render = (ProgressiveRender){};
}

static ImageKey make_key(const DeviceResources *resources, const View *view) {
    return (ImageKey){.view = *view,
                      .scene_version = resources->scene.instances.version,
                      .has_lods = view->detail == DETAIL_AUTO && resources->scene.lod_meshes};
}

static bool has_current_key(const DeviceResources *resources, const ProgressiveRender *render,
                            const View *view) {
    ImageKey key = make_key(resources, view);
    return render->state != PROGRESSIVE_EMPTY && view_equal(&render->key.view, &key.view) &&
           render->key.scene_version == key.scene_version && render->key.has_lods == key.has_lods;
}

bool progressive_render_has_image(const DeviceResources *resources, const ProgressiveRender *render,
                                  const View *view) {
    return render->state == PROGRESSIVE_COMPLETE && has_current_key(resources, render, view);
}

static bool begin_image(DeviceResources *resources, ProgressiveRender *render, const View *view,
                        Error *error) {
    render->state = PROGRESSIVE_RENDERING;
    render->key = make_key(resources, view);
    render->is_displayed = false;
    render->slice_primitive_count = 0;
    return output_image_resize(&resources->gpu, &render->image, (VkExtent2D){view->width, view->height},
                               resources->pipelines.color_format, error) &&
           view_recorder_begin(resources, &render->recorder, view, &(FrameStats){}, error);
}

bool progressive_render_advance(DeviceResources *resources, ProgressiveRender *render, const View *view,
                                SliceMode mode, Error *error) {
    Gpu *gpu = &resources->gpu;
    if (!has_current_key(resources, render, view) && !begin_image(resources, render, view, error))
        return false;
    if (render->state == PROGRESSIVE_COMPLETE)
        return true;
    uint64_t count =
        CLAMP(render->slice_primitive_count, SLICE_MODES[mode].min_primitive_count, MAX_SLICE_PRIMITIVES);
    SliceLimits limits = {.max_culled_count = mode == SLICE_BATCH ? UINT64_MAX : count,
                          .max_drawn_count = count};
    double start_time = clock_get_seconds();
    if (!gpu_frame_begin(gpu, &render->frame, error) ||
        !view_recorder_record(resources, &render->recorder, &render->frame, &render->image, limits,
                              &(FrameStats){}, error) ||
        !staging_ring_flush(gpu, &resources->staging, error) ||
        !gpu_frame_submit(gpu, &render->frame, nullptr, error) ||
        !gpu_queue_wait(&gpu->queue, render->frame.serial, error))
        return false;
    double growth = SLICE_MODES[mode].target_seconds / (clock_get_seconds() - start_time);
    render->slice_primitive_count = count * CLAMP(growth, 0.5, 2);
    if (view_recorder_is_finished(&render->recorder))
        render->state = PROGRESSIVE_COMPLETE;
    return true;
}
