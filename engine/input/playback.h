// Iterates over a script's events, and inserts an EVENT_FRAME at each frame time.
#pragma once

#include "input/script.h"

// A copy iterates independently.
typedef struct Playback {
    const Script *script;
    double rate; // frames per second; 0 uses the script's own EVENT_FRAMEs
    size_t event_index;
    uint64_t frame_index;
    double stall_end_time;  // of a stall that has not delayed a frame yet, or 0
    double late_frame_time; // of a delayed frame, or 0. Events wait for it, as in a window's queue
} Playback;

// Frame k is at k / rate. A `rate` of 0 means the script's own frames, or 60 if it has none.
Playback playback_start(const Script *script, double rate);

// Returns false after the last frame.
[[nodiscard]] bool playback_next(Playback *playback, Event *event);
