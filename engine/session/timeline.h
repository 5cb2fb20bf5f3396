// Maps run time to the time in a looping clip. The mapping is in closed form, so it accumulates no error and
// does not depend on the frame rate. All times are in seconds.
#pragma once

#include "scene/scene_asset.h"

typedef struct Timeline {
    uint32_t clip;   // NO_INDEX for the rest pose
    double duration; // of the clip
    double speed;    // clip time per unit of run time
    bool is_paused;
    double anchor_run_time, anchor_clip_time; // at the last change
} Timeline;

constexpr Timeline TIMELINE_AT_REST = {.clip = NO_INDEX, .speed = 1};

// Returns a value from 0 to the duration. It equals the duration only after a seek to the end.
double timeline_get_clip_time(const Timeline *timeline, double run_time);

// Whether the clip time changes with run time.
bool timeline_is_playing(const Timeline *timeline);

// These take effect at `run_time`. A new clip starts at 0, and `clip_time` wraps around.
void timeline_set_clip(Timeline *timeline, const SceneAsset *asset, uint32_t clip, double run_time);
void timeline_seek(Timeline *timeline, double clip_time, double run_time);
void timeline_set_speed(Timeline *timeline, double speed, double run_time);
void timeline_set_paused(Timeline *timeline, bool is_paused, double run_time);
