#include "render/frame_ring.h"

#include "base/clock.h"
#include "render/passes/clear_pass.h"
#include "render/render_target.h"

bool frame_ring_init(Gpu *gpu, FrameRing *ring, const RendererDesc *desc, Error *error) {
    return (!gpu->surface || swapchain_init(gpu, &ring->swapchain, error)) &&
           frame_log_init(gpu, &ring->log, desc, error);
}

void frame_ring_deinit(Gpu *gpu, FrameRing *ring) {
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        gpu_frame_deinit(gpu, &ring->frames[i]);
    frame_ring_discard(gpu, ring);
    frame_log_deinit(gpu, &ring->log);
    swapchain_deinit(gpu, &ring->swapchain);
    *ring = (FrameRing){};
}

void frame_ring_discard(Gpu *gpu, FrameRing *ring) {
    gpu_timer_discard_frame(&ring->log.timer);
    overlay_pass_deinit(gpu, &ring->overlay_pass);
    gpu_image_deinit(gpu, &ring->offscreen_image);
    ring->open_frame = (OpenFrame){};
}

// Retires the frames that have completed, and waits for more until at most `max_in_flight` remain.
static bool retire_frames(Gpu *gpu, FrameRing *ring, uint64_t max_in_flight, Error *error) {
    for (; ring->completed_count < ring->submitted_count; ring->completed_count++) {
        uint64_t serial = ring->frames[ring->completed_count % FRAMES_IN_FLIGHT].serial;
        bool must_wait = ring->submitted_count - ring->completed_count > max_in_flight;
        if (!(must_wait ? gpu_queue_wait(&gpu->queue, serial, error)
                        : gpu_queue_poll(&gpu->queue, serial, 0, error)))
            return false;
        if (gpu->queue.completed_serial < serial)
            break;
        frame_log_complete_oldest(&ring->log);
    }
    return true;
}

bool frame_ring_finish(Gpu *gpu, FrameRing *ring, Error *error) {
    return retire_frames(gpu, ring, 0, error) && frame_log_deliver(gpu, &ring->log, error);
}

bool frame_ring_begin(DeviceResources *resources, FrameRing *ring, VkExtent2D size, Error *error) {
    Gpu *gpu = &resources->gpu;
    double start_time = clock_get_seconds();
    if ((frame_log_is_full(&ring->log) && !frame_ring_finish(gpu, ring, error)) ||
        !retire_frames(gpu, ring, FRAMES_IN_FLIGHT - 1, error) ||
        !(gpu->surface ? swapchain_acquire(gpu, &ring->swapchain, size, error)
                       : output_image_resize(gpu, &ring->offscreen_image, size,
                                             resources->pipelines.color_format, error)))
        return false;
    if (gpu->surface && !ring->swapchain.acquired_image)
        return true;
    double acquire_time = clock_get_seconds();
    GpuFrame *frame = &ring->frames[ring->submitted_count % FRAMES_IN_FLIGHT];
    if (!gpu_frame_begin(gpu, frame, error))
        return false;
    ring->open_frame = (OpenFrame){
        .gpu_frame = frame,
        .output = gpu->surface ? &ring->swapchain.acquired_image->image : &ring->offscreen_image,
        .timer = &ring->log.timer,
        .stats = {.start_time = start_time,
                  .wait_seconds = acquire_time - start_time,
                  .record_seconds = clock_get_seconds() - acquire_time},
    };
    return true;
}

static bool record_final_passes(DeviceResources *resources, FrameRing *ring, const OverlayBatch *overlay,
                                Error *error) {
    Gpu *gpu = &resources->gpu;
    OpenFrame *frame = &ring->open_frame;
    VkCommandBuffer commands = frame->gpu_frame->commands;
    if (frame->view_count == 0) {
        gpu_timer_begin_scope(gpu, frame->timer, commands, "clear");
        clear_pass_record(gpu, commands, frame->output);
    }
    if (overlay && overlay->shape_count > 0) {
        gpu_timer_begin_scope(gpu, frame->timer, commands, "overlay");
        if (!overlay_pass_record(resources, &ring->overlay_pass, frame->gpu_frame, frame->output, overlay,
                                 error))
            return false;
        frame->stats.draw_count++;
    }
    return true;
}

static bool submit_open_frame(DeviceResources *resources, FrameRing *ring, TimedFrame *timestamps,
                              Error *error) {
    Gpu *gpu = &resources->gpu;
    OpenFrame *frame = &ring->open_frame;
    // The previous frame's completion decides whether this one needs a start timestamp.
    if (!retire_frames(gpu, ring, FRAMES_IN_FLIGHT, error) ||
        !gpu_timer_end_frame(gpu, frame->timer, frame->gpu_frame,
                             ring->completed_count == ring->submitted_count, timestamps, error))
        return false;
    if (gpu->surface)
        gpu_image_transition(frame->gpu_frame->commands, frame->output, IMAGE_PRESENT);
    return staging_ring_flush(gpu, &resources->staging, error) &&
           gpu_frame_submit(gpu, frame->gpu_frame,
                            gpu->surface ? &ring->swapchain.acquired_image->semaphores : nullptr, error);
}

bool frame_ring_end(DeviceResources *resources, FrameRing *ring, const OverlayBatch *overlay, uint64_t tag,
                    Error *error) {
    Gpu *gpu = &resources->gpu;
    double start_time = clock_get_seconds();
    LoggedFrame logged = {};
    if (!record_final_passes(resources, ring, overlay, error) ||
        !submit_open_frame(resources, ring, &logged.timestamps, error))
        return false;
    double submit_time = clock_get_seconds();
    bool ok = !gpu->surface || swapchain_present(gpu, &ring->swapchain, error);

    logged.stats = ring->open_frame.stats;
    logged.stats.tag = tag;
    logged.stats.record_seconds += submit_time - start_time;
    logged.stats.present_seconds = gpu->surface ? clock_get_seconds() - submit_time : 0;
    frame_log_append(&ring->log, &logged);
    ring->submitted_count++;
    ring->open_frame = (OpenFrame){};
    return ok;
}
