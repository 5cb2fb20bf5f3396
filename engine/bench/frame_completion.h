// Estimates when each frame completed, on the CPU's clock.
//
// The CPU observes a fence only when it polls it. It does not poll while it records frame N + 1, so a delay
// there would be attributed to frame N. GPU timestamps have no such latency, but use another clock.
#pragma once

#include <stddef.h>

// All in seconds.
typedef struct FrameCompletion {
    double earliest_time;  // lower bound, on the CPU's clock
    double observed_time;  // upper bound: when the CPU observed the fence
    double gpu_interval;   // since the previous frame completed, on the GPU's clock; 0 if unknown
    double estimated_time; // output
} FrameCompletion;

// Sets `estimated_time` for consecutive frames: from the GPU's intervals if they are consistent with every
// frame's bounds, and otherwise to `observed_time`.
void estimate_completion_times(FrameCompletion *frames, size_t frame_count);
