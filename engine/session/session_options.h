// How a session starts. engine/app/session_flags.h fills it in from the command line.
#pragma once

#include "input/up_axis.h"

#include <stddef.h>
#include <tripod/framing.h>

constexpr size_t MAX_PLUGIN_OPTION_COUNT = 64;
constexpr size_t MAX_SETTING_OPTION_COUNT = 256;
constexpr size_t MAX_VISIBILITY_RULE_COUNT = 256;
constexpr uint32_t MAX_IMAGE_DIMENSION = 32768;

typedef struct VisibilityRule {
    const char *pattern; // as scene_asset_find_node defines it
    bool isolates;       // hide everything but the matching subtrees; otherwise hide those
} VisibilityRule;

typedef struct VisibilityOptions {
    VisibilityRule rules[MAX_VISIBILITY_RULE_COUNT];
    size_t rule_count;
} VisibilityOptions;

typedef struct PlaybackOptions {
    const char *clip, *variant; // selectors, as selector.h defines them
    double time;                // in the clip at the first frame, in seconds
    bool has_time;              // so `clip` defaults to the first
    bool plays_first_clip;      // the same; otherwise `clip` defaults to the rest pose
} PlaybackOptions;

typedef struct SceneOptions {
    VisibilityOptions visibility;
    PlaybackOptions playback;
} SceneOptions;

// It borrows its strings and may be copied. Zero is the default of every field but `width` and `height`.
typedef struct SessionOptions {
    const char *controller;
    const char *plugins[MAX_PLUGIN_OPTION_COUNT];
    const char *settings[MAX_SETTING_OPTION_COUNT]; // each NAME.KEY=VALUE
    size_t plugin_count, setting_count;
    bool in_process;

    SceneOptions scene;

    // The starting view.
    tripod_vec3 eye, target;
    bool has_eye, has_target, orthographic;
    double fov, roll; // in degrees
    UpAxis up;

    // The starting view and the fit action frame the scene's bounding box instead of its geometry. Stored
    // benchmark results depend on these views.
    bool fits_bounding_box;
    const tripod_scene *start_bounds; // optional: the box that the starting view then frames instead
    // The starting view frames the clip's whole motion, unless that would make the model too small.
    bool fits_motion;

    bool is_scene_undrawn; // so it is posed only for rays and fitting

    uint32_t width, height;
    bool has_size; // the user chose the size, so a script's does not replace it
} SessionOptions;
