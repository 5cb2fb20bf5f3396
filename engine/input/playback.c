#include "input/playback.h"

#include <math.h>

static constexpr double DEFAULT_RATE = 60;
// Keeps an event at 0.1 + 0.2 from falling after the frame at 0.3.
static constexpr double TIME_EPSILON = 1e-9;

Playback playback_start(const Script *script, double rate) {
    return (Playback){.script = script, .rate = rate > 0 || script->has_frames ? rate : DEFAULT_RATE};
}

static double get_frame_time(const Playback *playback, uint64_t frame_index) {
    return (double)frame_index / playback->rate;
}

// The last frame is the last one up to EVENT_END, or without that the first one that shows the last event.
static bool has_next_frame(const Playback *playback) {
    const Script *script = playback->script;
    double duration = script_get_duration(script);
    if (playback->frame_index == 0)
        return true;
    if (script->event_count && script->events[script->event_count - 1].kind == EVENT_END &&
        !playback->late_frame_time)
        return get_frame_time(playback, playback->frame_index) <= duration + TIME_EPSILON;
    return playback->late_frame_time ||
           get_frame_time(playback, playback->frame_index - 1) + TIME_EPSILON < duration;
}

static void skip_stalled_frames(Playback *playback) {
    playback->frame_index = (uint64_t)floor((playback->stall_end_time + TIME_EPSILON) * playback->rate) + 1;
    playback->late_frame_time = get_frame_time(playback, playback->frame_index);
    playback->stall_end_time = 0;
}

static bool get_next_at_fixed_rate(Playback *playback, Event *event) {
    const Script *script = playback->script;
    for (; playback->event_index < script->event_count; playback->event_index++) {
        *event = script->events[playback->event_index];
        double frame_time = get_frame_time(playback, playback->frame_index);
        if (event->time > frame_time + TIME_EPSILON)
            break;
        if (event->kind == EVENT_STALL && event->value > 0) {
            playback->stall_end_time = fmax(playback->stall_end_time, event->time) + event->value;
            if (event->time < frame_time - TIME_EPSILON &&
                playback->stall_end_time > frame_time) // the stall delays this frame
                skip_stalled_frames(playback);
        } else if (event->kind != EVENT_FRAME) {
            event->time = fmax(event->time, playback->late_frame_time);
            playback->event_index++;
            return true;
        }
    }
    if (!has_next_frame(playback))
        return false;
    *event = (Event){.kind = EVENT_FRAME, .time = get_frame_time(playback, playback->frame_index++)};
    playback->late_frame_time = 0;
    if (playback->stall_end_time + TIME_EPSILON >= get_frame_time(playback, playback->frame_index))
        skip_stalled_frames(playback);
    return true;
}

bool playback_next(Playback *playback, Event *event) {
    if (playback->rate > 0)
        return get_next_at_fixed_rate(playback, event);
    if (playback->event_index == playback->script->event_count)
        return false;
    *event = playback->script->events[playback->event_index++];
    return true;
}
