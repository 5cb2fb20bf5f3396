#pragma once

#include <stdint.h>

constexpr uint32_t MAX_GPU_SCOPES = 12;

// The GPU time of all the commands that a frame recorded under one name, summed over its views.
typedef struct GpuScopeTime {
    const char *name; // a string literal, such as "scene" or "overlay"
    double seconds;
} GpuScopeTime;

// The cost of one frame. Each `_time` is a reading of clock_get_seconds().
typedef struct FrameStats {
    uint64_t tag; // as passed to renderer_end_frame

    // CPU time inside the renderer. The four phases run in this order, from `start_time`.
    double start_time;
    double wait_seconds;    // for an earlier frame to complete, and for a swapchain image
    double cull_seconds;    // culling and LOD selection
    double record_seconds;  // uploads, command recording and submission
    double present_seconds; // 0 offscreen
    double completion_time; // when the CPU observed that the GPU had completed the frame

    bool has_gpu_times;          // false without timestamps; the next four are then 0
    double gpu_seconds;          // the whole frame: the sum of the scopes
    double gpu_interval_seconds; // from the end of the previous frame to the end of this one; 0 for the first
    uint32_t gpu_scope_count;
    GpuScopeTime gpu_scopes[MAX_GPU_SCOPES];

    uint64_t triangle_count;          // submitted to the GPU
    uint32_t draw_count;              // draw calls
    uint32_t uploaded_instance_count; // rows of the GPU instance table that changed
    bool is_cached;                   // every view was copied from its refined image, and not drawn
} FrameStats;
