#include "session/playback_state.h"

#include "session/selector.h"

#include <glib.h>

bool playback_state_init(PlaybackState *state, const PlaybackOptions *options, const SceneAsset *asset,
                         double run_time, Error *error) {
    *state = (PlaybackState){TIMELINE_AT_REST, NO_INDEX};
    uint32_t clip = asset->clip_count > 0 && (options->plays_first_clip || options->has_time) ? 0 : NO_INDEX;
    bool is_valid = true;
    if (options->variant)
        is_valid = selector_resolve(asset, SELECTOR_VARIANT, options->variant, &state->variant, error);
    if (options->clip && !selector_resolve(asset, SELECTOR_CLIP, options->clip, &clip, error))
        is_valid = false;
    else if (options->has_time && clip == NO_INDEX)
        is_valid = FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT, "--time needs an animation, but %s",
                                  options->clip ? "--animation is none" : "the model has none");
    timeline_set_clip(&state->timeline, asset, clip, run_time);
    timeline_seek(&state->timeline, options->time, run_time);
    return is_valid;
}

static bool find_counterpart(const SceneAsset *asset, SelectorKind kind, const SceneAsset *old_asset,
                             uint32_t old_index, uint32_t *index) {
    g_autofree char *selector = selector_format(old_asset, kind, old_index);
    Error ignored;
    return selector_resolve(asset, kind, selector, index, &ignored);
}

void playback_state_carry_over(PlaybackState *state, const SceneAsset *asset, const PlaybackState *old_state,
                               const SceneAsset *old_asset, double run_time) {
    uint32_t index;
    if (old_asset->variant_count > 0 &&
        find_counterpart(asset, SELECTOR_VARIANT, old_asset, old_state->variant, &index))
        state->variant = index;
    if (old_asset->clip_count == 0)
        return;
    const Timeline *old_timeline = &old_state->timeline;
    if (find_counterpart(asset, SELECTOR_CLIP, old_asset, old_timeline->clip, &index)) {
        timeline_set_clip(&state->timeline, asset, index, run_time);
        timeline_seek(&state->timeline, timeline_get_clip_time(old_timeline, run_time), run_time);
    }
    timeline_set_speed(&state->timeline, old_timeline->speed, run_time);
    timeline_set_paused(&state->timeline, old_timeline->is_paused, run_time);
}
