#include "render/render_view.h"

#include "base/clock.h"
#include "render/image_readback.h"
#include "render/passes/clear_pass.h"
#include "render/passes/copy_pass.h"

void render_view_release_resources(Gpu *gpu, RenderView *render_view) {
    view_recorder_deinit(gpu, &render_view->interactive);
    gpu_image_deinit(gpu, &render_view->interactive_image);
    progressive_render_deinit(gpu, &render_view->refined);
}

uint32_t get_interactive_sample_count(const GpuCapabilities *capabilities, const View *view) {
    uint32_t default_count = render_profile_select(capabilities).interactive_sample_count;
    return gpu_select_sample_count(capabilities, view->samples ? view->samples : default_count);
}

static View get_antialiased_view(const Gpu *gpu, View view) {
    view.samples =
        gpu_select_sample_count(&gpu->capabilities, view.samples ? view.samples : DEFAULT_SAMPLE_COUNT);
    return view;
}

static View get_refined_view(const Gpu *gpu, View view) {
    if (view.detail == DETAIL_AUTO)
        view.detail = DETAIL_FULL;
    return get_antialiased_view(gpu, view);
}

static bool update_scene(DeviceResources *resources, FrameStats *stats, Error *error) {
    return gpu_scene_update(&resources->gpu, &resources->staging, &resources->scene,
                            &stats->uploaded_instance_count, error);
}

static PixelRect clip_rect(const PixelRect *rect, VkExtent2D size) {
    if (!rect)
        return (PixelRect){0, 0, size.width, size.height};
    uint32_t x = MIN(rect->x, size.width), y = MIN(rect->y, size.height);
    return (PixelRect){x, y, MIN(rect->width, size.width - x), MIN(rect->height, size.height - y)};
}

static bool draw_interactive_image(DeviceResources *resources, RenderView *render_view, OpenFrame *frame,
                                   GpuImage *output, Error *error) {
    View view = render_view->view;
    view.samples = get_interactive_sample_count(&resources->gpu.capabilities, &view);
    gpu_timer_begin_scope(&resources->gpu, frame->timer, frame->gpu_frame->commands, "scene");
    return view_recorder_begin(resources, &render_view->interactive, &view, &frame->stats, error) &&
           view_recorder_record(resources, &render_view->interactive, frame->gpu_frame, output,
                                NO_SLICE_LIMITS, &frame->stats, error);
}

static bool draw_to_rect(DeviceResources *resources, RenderView *render_view, OpenFrame *frame,
                         PixelRect rect, Error *error) {
    Gpu *gpu = &resources->gpu;
    VkCommandBuffer commands = frame->gpu_frame->commands;
    VkExtent2D size = {rect.width, rect.height};
    View refined_view = get_refined_view(gpu, render_view->view);
    bool is_cached = progressive_render_has_image(resources, &render_view->refined, &refined_view);
    bool is_first = frame->view_count++ == 0, covers_frame = extent_equals(size, frame->output->size);
    render_view->refined.is_displayed = is_cached;
    frame->stats.is_cached = is_cached && (is_first || frame->stats.is_cached);
    if (covers_frame && !is_cached)
        return draw_interactive_image(resources, render_view, frame, frame->output, error);

    // Rendering at the origin of its own image keeps the sample grid, and so the culler, independent of
    // `rect`.
    GpuImage *source = is_cached ? &render_view->refined.image : &render_view->interactive_image;
    if (!is_cached && !(output_image_resize(gpu, source, size, resources->pipelines.color_format, error) &&
                        draw_interactive_image(resources, render_view, frame, source, error)))
        return false;
    gpu_timer_begin_scope(gpu, frame->timer, commands, "copy");
    if (is_first && !covers_frame)
        clear_pass_record(gpu, commands, frame->output);
    copy_pass_record(gpu, commands, source, frame->output, (VkOffset2D){(int32_t)rect.x, (int32_t)rect.y});
    return true;
}

bool render_view_draw(DeviceResources *resources, RenderView *render_view, OpenFrame *frame, const View *view,
                      const PixelRect *rect, Error *error) {
    PixelRect clipped = clip_rect(rect, frame->gpu_frame ? frame->output->size : (VkExtent2D){});
    render_view->view = *view;
    render_view->view.width = clipped.width;
    render_view->view.height = clipped.height;
    render_view->has_view = clipped.width > 0 && clipped.height > 0;
    if (!render_view->has_view)
        return true;
    FrameStats *stats = &frame->stats;
    double start_time = clock_get_seconds(), previous_cull_seconds = stats->cull_seconds;
    bool ok =
        update_scene(resources, stats, error) && draw_to_rect(resources, render_view, frame, clipped, error);
    stats->record_seconds += clock_get_seconds() - start_time - (stats->cull_seconds - previous_cull_seconds);
    return ok;
}

Refinement render_view_refine(DeviceResources *resources, RenderView *render_view, Error *error) {
    ProgressiveRender *refined = &render_view->refined;
    View view = get_refined_view(&resources->gpu, render_view->view);
    if (!render_view->has_view)
        return REFINE_IDLE;
    if (!update_scene(resources, &(FrameStats){}, error) ||
        !progressive_render_advance(resources, refined, &view, SLICE_INTERACTIVE, error))
        return REFINE_FAILED;
    return refined->state != PROGRESSIVE_COMPLETE ? REFINE_MORE
           : refined->is_displayed                ? REFINE_IDLE
                                                  : REFINE_READY;
}

bool render_view_capture(DeviceResources *resources, RenderView *render_view, const View *view,
                         HostImage *image, Error *error) {
    ProgressiveRender *refined = &render_view->refined;
    View antialiased = get_antialiased_view(&resources->gpu, *view);
    if (!update_scene(resources, &(FrameStats){}, error))
        return false;
    while (!progressive_render_has_image(resources, refined, &antialiased))
        if (!progressive_render_advance(resources, refined, &antialiased, SLICE_BATCH, error))
            return false;
    return read_back_image(resources, &refined->image, view->transparent, image, error);
}
