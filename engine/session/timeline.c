#include "session/timeline.h"

#include <math.h>

static double wrap_time(double time, double duration) {
    if (duration <= 0)
        return 0;
    double remainder = fmod(time, duration);
    return remainder < 0 ? remainder + duration : remainder;
}

bool timeline_is_playing(const Timeline *timeline) {
    return timeline->duration > 0 && timeline->speed != 0 && !timeline->is_paused;
}

double timeline_get_clip_time(const Timeline *timeline, double run_time) {
    if (!timeline_is_playing(timeline) || run_time == timeline->anchor_run_time)
        return timeline->anchor_clip_time;
    return wrap_time(timeline->anchor_clip_time + (run_time - timeline->anchor_run_time) * timeline->speed,
                     timeline->duration);
}

void timeline_seek(Timeline *timeline, double clip_time, double run_time) {
    // Key times are floats, so a clip of 0.7 s ends slightly before the double 0.7.
    bool is_in_clip = clip_time >= 0 && (float)clip_time <= timeline->duration;
    timeline->anchor_clip_time =
        is_in_clip ? fmin(clip_time, timeline->duration) : wrap_time(clip_time, timeline->duration);
    timeline->anchor_run_time = run_time;
}

void timeline_set_clip(Timeline *timeline, const SceneAsset *asset, uint32_t clip, double run_time) {
    timeline->clip = clip;
    timeline->duration = clip == NO_INDEX ? 0 : asset->clips[clip].duration;
    timeline_seek(timeline, 0, run_time);
}

void timeline_set_speed(Timeline *timeline, double speed, double run_time) {
    timeline_seek(timeline, timeline_get_clip_time(timeline, run_time), run_time);
    timeline->speed = speed;
}

void timeline_set_paused(Timeline *timeline, bool is_paused, double run_time) {
    timeline_seek(timeline, timeline_get_clip_time(timeline, run_time), run_time);
    timeline->is_paused = is_paused;
}
