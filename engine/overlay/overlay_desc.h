#pragma once

#include "input/bindings.h"
#include "scene/scene_asset.h"

#include <tripod/rig.h>

typedef struct PlaybackDesc {
    const SceneAsset *asset; // optional
    uint32_t clip;           // NO_INDEX for the rest pose
    double time, speed;
    bool is_paused;
} PlaybackDesc;

static inline bool playback_desc_has_clips(const PlaybackDesc *playback) {
    return playback->asset && playback->asset->clip_count > 0;
}

// The viewer's state, as the input of one layout.
typedef struct OverlayDesc {
    const tripod_rig *rig;
    const Bindings *bindings;
    const KeyLayout *key_layout;
    uint32_t width, height; // in pixels
    double pixels_per_unit; // of cursor events
    float scale;            // pixels per point
    double time;            // in seconds, on any clock
    PlaybackDesc playback;
    bool has_scene;
    bool z_up;
    bool is_pointer_captured;
    const char *loading_name; // of the model that is loading, or nullptr
    double load_progress;     // from 0 to 1
} OverlayDesc;
