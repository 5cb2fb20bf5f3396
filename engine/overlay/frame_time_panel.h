// A plot of recent frames, with a column for each frame's time and lines for its CPU and GPU times, and the
// mean GPU time of each named scope.
#pragma once

#include "base/frame_stats.h"
#include "overlay/ui.h"

constexpr unsigned FRAME_HISTORY_CAPACITY = 120;

typedef struct FrameSample {
    float frame_ms, cpu_ms, gpu_ms;
    float scope_ms[MAX_GPU_SCOPES]; // indexed like FrameHistory.scope_names
} FrameSample;

// Zero-initialise it.
typedef struct FrameHistory {
    FrameSample samples[FRAME_HISTORY_CAPACITY]; // the oldest first
    unsigned sample_count;
    const char *scope_names[MAX_GPU_SCOPES]; // in order of first appearance
    unsigned scope_count;
    FrameStats last_stats;
} FrameHistory;

void frame_history_add(FrameHistory *history, const FrameStats *stats);

// At the bottom right of `*bounds`, from which it cuts its height.
void frame_time_panel_draw(Ui *ui, Rect *bounds, const FrameHistory *history);
