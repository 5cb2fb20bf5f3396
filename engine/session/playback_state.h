// The timeline and the material variant: which ones a model starts with, and how they survive its reload.
#pragma once

#include "base/error.h"
#include "session/session_options.h"
#include "session/timeline.h"

typedef struct PlaybackState {
    Timeline timeline;
    uint32_t variant; // NO_INDEX for the default materials
} PlaybackState;

// The state that the options describe at `run_time`. An option that does not match the asset gives
// ERROR_INVALID_ARGUMENT, and `state` is then valid, with the default in that option's stead.
[[nodiscard]] bool playback_state_init(PlaybackState *state, const PlaybackOptions *options,
                                       const SceneAsset *asset, double run_time, Error *error);

// Overwrites those parts of `state` that `old_state` of `old_asset` has a counterpart for in `asset`.
void playback_state_carry_over(PlaybackState *state, const SceneAsset *asset, const PlaybackState *old_state,
                               const SceneAsset *old_asset, double run_time);
