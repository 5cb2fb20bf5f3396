#include "bench/frame_completion.h"

#include <math.h>

// False if an interval is unknown, or no clock offset satisfies all the bounds.
static bool estimate_from_gpu_clock(FrameCompletion *frames, size_t frame_count) {
    // The frame with the least observation latency gives the tightest bound on the offset.
    double gpu_time = 0, clock_offset = INFINITY;
    for (size_t i = 0; i < frame_count; i++) {
        if (i > 0 && frames[i].gpu_interval <= 0)
            return false;
        gpu_time += i > 0 ? frames[i].gpu_interval : 0;
        frames[i].estimated_time = gpu_time;
        clock_offset = fmin(clock_offset, frames[i].observed_time - gpu_time);
    }
    for (size_t i = 0; i < frame_count; i++) {
        frames[i].estimated_time += clock_offset;
        if (frames[i].estimated_time < frames[i].earliest_time)
            return false;
    }
    return true;
}

void estimate_completion_times(FrameCompletion *frames, size_t frame_count) {
    if (!estimate_from_gpu_clock(frames, frame_count))
        for (size_t i = 0; i < frame_count; i++)
            frames[i].estimated_time = frames[i].observed_time;
}
