#include "render/frame_log.h"

#include "base/array.h"
#include "base/clock.h"

#include <stdlib.h>

static constexpr uint32_t MAX_LOGGED_FRAMES = 4096;

bool frame_log_init(const Gpu *gpu, FrameLog *log, const RendererDesc *desc, Error *error) {
    log->desc = desc;
    if (!desc->on_frame_stats)
        return true;
    log->frames = array_create(MAX_LOGGED_FRAMES, sizeof *log->frames, error);
    return log->frames && (desc->no_timestamps || gpu_timer_init(gpu, &log->timer, error));
}

void frame_log_deinit(Gpu *gpu, FrameLog *log) {
    gpu_timer_deinit(gpu, &log->timer);
    free(log->frames);
    *log = (FrameLog){};
}

void frame_log_append(FrameLog *log, const LoggedFrame *frame) {
    if (log->frames)
        log->frames[log->frame_count++] = *frame;
}

void frame_log_complete_oldest(FrameLog *log) {
    if (log->frames)
        log->frames[log->completed_count++].stats.completion_time = clock_get_seconds();
}

bool frame_log_is_full(const FrameLog *log) {
    return log->frame_count == MAX_LOGGED_FRAMES || gpu_timer_is_full(&log->timer);
}

bool frame_log_deliver(const Gpu *gpu, FrameLog *log, Error *error) {
    for (LoggedFrame *frame = log->frames; log->frames && frame < log->frames + log->frame_count; frame++) {
        if (!gpu_timer_read(gpu, &log->timer, frame->timestamps, &frame->stats, error))
            return false;
        log->desc->on_frame_stats(log->desc->context, &frame->stats);
    }
    log->frame_count = log->completed_count = 0;
    gpu_timer_reset(&log->timer);
    return true;
}
