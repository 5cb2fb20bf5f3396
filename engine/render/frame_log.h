// Holds the FrameStats of submitted frames until their timestamps are read, many frames at a time.
#pragma once

#include "gpu/timer.h"
#include "render/renderer.h"

typedef struct LoggedFrame {
    FrameStats stats;
    TimedFrame timestamps;
} LoggedFrame;

// Without RendererDesc.on_frame_stats it is disabled, and keeps nothing.
typedef struct FrameLog {
    const RendererDesc *desc;
    GpuTimer timer;
    LoggedFrame *frames; // since the last delivery
    uint32_t frame_count, completed_count;
} FrameLog;

[[nodiscard]] bool frame_log_init(const Gpu *gpu, FrameLog *log, const RendererDesc *desc, Error *error);
void frame_log_deinit(Gpu *gpu, FrameLog *log);

void frame_log_append(FrameLog *log, const LoggedFrame *frame);

// Records that the oldest frame in flight has completed.
void frame_log_complete_oldest(FrameLog *log);

// A full log must be delivered before the next frame.
bool frame_log_is_full(const FrameLog *log);

// Calls on_frame_stats for each frame, and empties the log. No frame may be in flight.
[[nodiscard]] bool frame_log_deliver(const Gpu *gpu, FrameLog *log, Error *error);
