// Schedules frames so that a FIFO swapchain's queue stays empty, at one frame per refresh.
//
// A loop that is throttled only by the blocking acquire fills the queue, and each queued image adds a refresh
// of latency. Instead, each frame has a deadline one refresh period after that of the previous frame, and
// starts just early enough to meet it. The first vertical blank after the deadline then shows it, so input
// reaches the screen within one period plus the frame's own time, whatever the phase of the vertical blank.
//
// An acquire that still blocks means that the queue is full: the display stalled, or is slower than reported.
// The pacer then measures the period from the acquires, and pauses until the queue has drained.
//
// All times are in seconds, on any one clock.
#pragma once

constexpr unsigned FRAME_PACER_HISTORY_LENGTH = 8;

// Zero-initialise it, then call frame_pacer_set_refresh_rate.
typedef struct FramePacer {
    double reported_rate;
    double period;
    double deadline; // of the last frame
    double next_start_time;
    double durations[FRAME_PACER_HISTORY_LENGTH]; // a ring buffer, indexed by frame_count
    unsigned frame_count;

    unsigned blocked_count; // consecutive frames whose acquire blocked
    double measurement_start_time;
    double measured_wait_seconds; // in acquires since then
} FramePacer;

typedef struct FrameTiming {
    double start_time; // when the frame read its input
    double acquire_start_time, acquire_end_time;
    double end_time; // when it had been presented, and the GPU had completed it
    bool is_resized; // so the acquire included recreating the swapchain
} FrameTiming;

// A change of rate discards the measured period.
void frame_pacer_set_refresh_rate(FramePacer *pacer, double hertz);

// The earliest time at which the next frame should read its input. After an idle interval it is in the past.
double frame_pacer_get_next_start_time(const FramePacer *pacer);

// Call it after each presented frame.
void frame_pacer_add_frame(FramePacer *pacer, const FrameTiming *timing);

// Whether the acquire waited for the display.
bool frame_timing_is_acquire_blocked(const FrameTiming *timing);
