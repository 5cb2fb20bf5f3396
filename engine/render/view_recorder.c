#include "render/view_recorder.h"

#include "base/clock.h"
#include "math/srgb.h"
#include "render/passes/blend_pass.h"
#include "render/passes/edge_pass.h"
#include "render/passes/grid_pass.h"
#include "render/passes/opaque_pass.h"

// A software rasteriser keeps about 400 bytes for each triangle until rendering ends. Short render pass
// instances keep those bins in the cache.
static constexpr uint64_t MAX_BINNED_PRIMITIVES = 16384;

// The ranges that the steps [begin, end) cover among the steps [first, last), for a pass whose range 0 is at
// step `origin`.
static RangeSpan get_pass_ranges(size_t begin, size_t end, size_t origin, size_t first, size_t last) {
    return (RangeSpan){CLAMP(begin, first, last) - origin, CLAMP(end, first, last) - origin};
}

// The pass order. Records the part of each pass that lies in the steps [begin, end).
static bool record_passes(const PassContext *context, size_t begin, size_t end, Error *error) {
    size_t first_blended = context->draw_list->first_blended_range, count = context->draw_list->range_count;
    return (begin > 0 || !context->view->grid || grid_pass_record(context, error)) &&
           opaque_pass_record(context, get_pass_ranges(begin, end, 0, 0, first_blended), error) &&
           blend_pass_record(context, get_pass_ranges(begin, end, 0, first_blended, count), error) &&
           edge_pass_record(context, get_pass_ranges(begin, end, count, count, 2 * count), error);
}

// ---- Starting an image ----

static bool create_shared_objects(DeviceResources *resources, ViewRecorder *recorder, Error *error) {
    Gpu *gpu = &resources->gpu;
    const DescriptorLayout *layout = &resources->pipelines.view_set_layout;
    recorder->culler = resources->profile.create_culler();
    GpuBufferDesc desc = {.name = "view constants",
                          .size = sizeof(ViewConstants),
                          .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                          .memory_usage = MEMORY_DEVICE};
    if (!gpu_buffer_init(gpu, &recorder->constants, &desc, error) ||
        !descriptor_sets_create(gpu, layout, 1, &recorder->pool, &recorder->set, error))
        return false;
    VkDescriptorBufferInfo buffer = {recorder->constants.handle, 0, desc.size};
    descriptor_set_write(gpu, layout, recorder->set, &(DescriptorResources){.buffers = &buffer});
    return true;
}

void view_recorder_deinit(Gpu *gpu, ViewRecorder *recorder) {
    culler_destroy(recorder->culler);
    render_target_deinit(gpu, &recorder->target);
    GPU_RELEASE(gpu, DESCRIPTOR_POOL, recorder->pool);
    gpu_buffer_deinit(gpu, &recorder->constants);
    *recorder = (ViewRecorder){};
}

bool view_recorder_begin(DeviceResources *resources, ViewRecorder *recorder, const View *view,
                         FrameStats *stats, Error *error) {
    Gpu *gpu = &resources->gpu;
    if ((!recorder->culler && !create_shared_objects(resources, recorder, error)) ||
        !render_target_resize(gpu, &recorder->target, (VkExtent2D){view->width, view->height},
                              resources->pipelines.color_format, view->samples, error))
        return false;
    double start_time = clock_get_seconds();
    recorder->view = *view;
    if (!gpu->capabilities.has_wireframe)
        recorder->view.shading_mode = SHADING_MODE_SHADED;
    recorder->camera = camera_make(view, &resources->scene.instances, resources->profile.subpixel_bits);
    CullParams params = {
        .view = &recorder->view,
        .camera = &recorder->camera,
        .instances = &resources->scene.instances,
        .lod_meshes = resources->scene.lod_meshes,
        .subpixel_bits = resources->profile.subpixel_bits,
        .has_standard_sample_locations = gpu->capabilities.has_standard_sample_locations,
        .cancel_flag = gpu->queue.cancel_flag,
    };
    if (!culler_begin(recorder->culler, &params, error))
        return false;
    recorder->next_step = recorder->culled_range_count = 0;
    recorder->step_count =
        recorder->culler->draw_list.range_count * (recorder->view.shading_mode == SHADING_MODE_EDGES ? 2 : 1);
    stats->cull_seconds += clock_get_seconds() - start_time;
    return true;
}

// ---- Slices ----

// Returns where a run of about `max_primitive_count` ends, from the next step and at most at `max_end`.
static size_t find_end_step(const ViewRecorder *recorder, size_t max_end, uint64_t max_primitive_count) {
    const DrawList *list = &recorder->culler->draw_list;
    if (max_primitive_count == UINT64_MAX)
        return max_end;
    size_t origin = recorder->next_step < list->range_count ? 0 : list->range_count;
    RangeSpan ranges =
        get_pass_ranges(recorder->next_step, max_end, origin, origin, origin + list->range_count);
    return origin + draw_list_limit_span(list, ranges, max_primitive_count).end;
}

// Culls more ranges if all the culled ones are drawn, and writes the slice's compacted indices.
static bool prepare_slice(Gpu *gpu, ViewRecorder *recorder, GpuFrame *frame, SliceLimits limits,
                          size_t *end_step, TransientAllocation *indices, Error *error) {
    const DrawList *list = &recorder->culler->draw_list;
    if (recorder->next_step == recorder->culled_range_count && recorder->next_step < list->range_count) {
        RangeSpan span = {recorder->next_step,
                          find_end_step(recorder, list->range_count, limits.max_culled_count)};
        if (!culler_cull_ranges(recorder->culler, span, error))
            return false;
        recorder->culled_range_count = span.end;
    }
    bool is_fully_culled = recorder->culled_range_count == list->range_count;
    *end_step = find_end_step(recorder, is_fully_culled ? recorder->step_count : recorder->culled_range_count,
                              limits.max_drawn_count);

    RangeSpan ranges = get_pass_ranges(recorder->next_step, *end_step, 0, 0, list->range_count);
    size_t index_count = draw_list_count_compacted_indices(list, ranges);
    if (index_count == 0)
        return true;
    if (!gpu_frame_allocate_transient(gpu, frame, index_count * sizeof(uint32_t), indices, error))
        return false;
    culler_write_indices(recorder->culler, ranges, indices->data);
    return true;
}

static void update_constants(const ViewRecorder *recorder, VkCommandBuffer commands) {
    const GpuBuffer *buffer = &recorder->constants;
    gpu_record_buffer_barrier(commands, buffer, BUFFER_ACCESS_GRAPHICS_READ, BUFFER_ACCESS_TRANSFER_WRITE);
    vkCmdUpdateBuffer(commands, buffer->handle, 0, buffer->size, &recorder->camera.constants);
    gpu_record_buffer_barrier(commands, buffer, BUFFER_ACCESS_TRANSFER_WRITE, BUFFER_ACCESS_GRAPHICS_READ);
}

static VkClearColorValue get_clear_color(const View *view) {
    uint32_t rgb = view->background;
    VkClearColorValue color = {{srgb_decode(rgb >> 16), srgb_decode(rgb >> 8), srgb_decode(rgb), 1}};
    return view->transparent ? (VkClearColorValue){} : color;
}

bool view_recorder_record(DeviceResources *resources, ViewRecorder *recorder, GpuFrame *frame,
                          GpuImage *output, SliceLimits limits, FrameStats *stats, Error *error) {
    PassContext context = {.resources = resources,
                           .frame = frame,
                           .commands = frame->commands,
                           .view = &recorder->view,
                           .camera = &recorder->camera,
                           .draw_list = &recorder->culler->draw_list,
                           .stats = stats};
    double start_time = clock_get_seconds();
    size_t slice_end;
    if (!prepare_slice(&resources->gpu, recorder, frame, limits, &slice_end, &context.compacted_indices,
                       error))
        return false;
    stats->cull_seconds += clock_get_seconds() - start_time;

    if (recorder->next_step == 0)
        update_constants(recorder, frame->commands);
    vkCmdBindDescriptorSets(frame->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                            resources->pipelines.scene_layout, VIEW_SET, 1, &recorder->set, 0, nullptr);
    uint64_t max_primitive_count =
        context.draw_list->uses_compacted_indices ? MAX_BINNED_PRIMITIVES : UINT64_MAX;
    do {
        size_t begin = recorder->next_step, end = find_end_step(recorder, slice_end, max_primitive_count);
        RenderingDesc rendering = {.output = output,
                                   .is_first = begin == 0,
                                   .is_last = end == recorder->step_count,
                                   .clear_color = get_clear_color(&recorder->view)};
        render_target_begin_rendering(frame->commands, &recorder->target, &rendering);
        if (!record_passes(&context, begin, end, error))
            return false;
        vkCmdEndRendering(frame->commands);
        recorder->next_step = end;
    } while (recorder->next_step < slice_end);
    return true;
}
