// Named timestamp scopes. The scopes of a frame are contiguous: each lasts until the next begins or the frame
// ends, so every command belongs to one and their sum is the whole frame.
//
// The results of many frames are read together, because on lavapipe each read waits for the whole device.
#pragma once

#include "base/frame_stats.h"
#include "gpu/frame.h"

// Where a frame's timestamps are: one for its start, then one for the end of each scope.
typedef struct TimedFrame {
    uint32_t first_query, scope_count;
    bool has_start; // otherwise it starts where the previous frame ends
} TimedFrame;

// A zeroed struct is a disabled timer, whose functions do nothing.
typedef struct GpuTimer {
    VkQueryPool pool;
    const char **scope_names; // for each query, the scope that it ends
    TimedFrame frame;         // that is being recorded
    bool has_last_ticks;
    uint64_t last_ticks; // the end of the last frame that was read
} GpuTimer;

// The timer stays disabled on a device without timestamps.
[[nodiscard]] bool gpu_timer_init(const Gpu *gpu, GpuTimer *timer, Error *error);
void gpu_timer_deinit(Gpu *gpu, GpuTimer *timer);

// Ends the current scope, unless it has the same name. `name` must be a string literal. The first scope of a
// frame also covers the commands before it.
void gpu_timer_begin_scope(const Gpu *gpu, GpuTimer *timer, VkCommandBuffer commands, const char *name);

// Call it after the last command of a frame that has a scope. Pass `is_queue_idle` unless the previous timed
// frame is still executing; the start timestamp is otherwise omitted, since it is expensive on lavapipe.
[[nodiscard]] bool gpu_timer_end_frame(const Gpu *gpu, GpuTimer *timer, GpuFrame *frame, bool is_queue_idle,
                                       TimedFrame *timed_frame, Error *error);

// Drops the scopes of a frame that will not be submitted.
void gpu_timer_discard_frame(GpuTimer *timer);

// Fills the GPU times of `stats` for a completed frame. Read frames in the order of their submission.
[[nodiscard]] bool gpu_timer_read(const Gpu *gpu, GpuTimer *timer, TimedFrame timed_frame, FrameStats *stats,
                                  Error *error);

// A full timer has no room for another frame. Reset it when no frame is in flight and all have been read.
bool gpu_timer_is_full(const GpuTimer *timer);
void gpu_timer_reset(GpuTimer *timer);
