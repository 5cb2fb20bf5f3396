// Applies and records the events and actions that change the timeline or the material variant.
#include "session/selector.h"
#include "session/session_state.h"

#include <math.h>
#include <tripod/helpers.h>

static constexpr double STEP_SECONDS = 1.0 / 30;
static constexpr double MIN_ACTION_SPEED = 1.0 / 16;
static constexpr double MAX_ACTION_SPEED = 16;

const PlaybackState *session_get_playback_state(const Session *session) {
    return document_get_playback_state(session->document);
}

static SelectorKind get_selector_kind(EventKind event_kind) {
    return event_kind == EVENT_ANIMATION ? SELECTOR_CLIP : SELECTOR_VARIANT;
}

static void record_selector(Session *session, EventKind event_kind, uint32_t index) {
    g_autofree char *selector =
        selector_format(session_get_asset(session), get_selector_kind(event_kind), index);
    session_record_event(session, (Event){.kind = event_kind, .text = selector});
}

void session_record_playback_state(Session *session) {
    const SceneAsset *asset = session_get_asset(session);
    const PlaybackState *state = session_get_playback_state(session);
    if (asset->variant_count > 0)
        record_selector(session, EVENT_VARIANT, state->variant);
    if (asset->clip_count == 0)
        return;
    record_selector(session, EVENT_ANIMATION, state->timeline.clip);
    session_record_event(session, (Event){.kind = EVENT_TIME, .value = state->timeline.anchor_clip_time});
    session_record_event(session, (Event){.kind = EVENT_SPEED, .value = state->timeline.speed});
    session_record_event(session, (Event){.kind = EVENT_PAUSE, .code = state->timeline.is_paused});
}

// ---- Events ----

static bool set_playback_state(Session *session, const PlaybackState *state, Error *error) {
    Viewport *viewport = session->run.viewport;
    bool changes_clip = state->timeline.clip != session_get_playback_state(session)->timeline.clip;
    if (!document_set_playback_state(session->document, state, viewport->time, error))
        return false;
    if (changes_clip)
        viewport_set_document(viewport, session->document);
    return true;
}

// Returns false for an event that the options override. --animation and --variant hold throughout a
// recording, and --time replaces only its starting time.
static bool accept_recorded_event(Session *session, const Event *event, uint32_t index) {
    const PlaybackOptions *options = &session->options.scene.playback;
    const PlaybackState *state = session_get_playback_state(session);
    bool is_overridden = false;
    if (event->kind == EVENT_ANIMATION)
        is_overridden = index != state->timeline.clip &&
                        (options->clip || (options->has_time && event->time == 0 && index == NO_INDEX));
    else if (event->kind == EVENT_TIME)
        is_overridden = options->has_time && event->time == 0;
    session->run.has_diverged |= is_overridden;
    return !is_overridden && !(event->kind == EVENT_VARIANT && options->variant);
}

bool session_apply_playback_event(Session *session, const Event *event, Error *error) {
    const SceneAsset *asset = session_get_asset(session);
    const PlaybackOptions *options = &session->options.scene.playback;
    bool is_recorded = session->run.is_playing_recording && event->line > 0;
    uint32_t index = NO_INDEX;
    bool has_selector = event->kind == EVENT_ANIMATION || event->kind == EVENT_VARIANT;
    if (has_selector &&
        !selector_resolve(asset, get_selector_kind(event->kind), event->text, &index, error)) {
        error->code = ERROR_FAILED; // the name came from a script, not from a flag
        if (is_recorded)            // it may have been recorded on another model
            session_notify(session, true, error->message);
        return is_recorded;
    }
    if (is_recorded && !accept_recorded_event(session, event, index))
        return true;

    PlaybackState state = *session_get_playback_state(session);
    double run_time = session->run.viewport->time;
    switch (event->kind) {
    case EVENT_ANIMATION: timeline_set_clip(&state.timeline, asset, index, run_time); break;
    case EVENT_TIME: timeline_seek(&state.timeline, event->value, run_time); break;
    case EVENT_SPEED: timeline_set_speed(&state.timeline, event->value, run_time); break;
    case EVENT_PAUSE: timeline_set_paused(&state.timeline, event->code, run_time); break;
    default: state.variant = index; break;
    }
    if (has_selector)
        record_selector(session, event->kind, index);
    else
        session_record_event(session, *event);
    if (is_recorded && event->kind == EVENT_ANIMATION && options->has_time && run_time == 0) {
        timeline_seek(&state.timeline, options->time, run_time);
        session_record_event(session, (Event){.kind = EVENT_TIME, .value = options->time});
    }
    return set_playback_state(session, &state, error);
}

// ---- Actions. A recording holds the events that they result in. ----

// Cycles through the indices below `count` and NO_INDEX.
static bool cycle_selection(Session *session, EventKind event_kind, uint32_t index, uint32_t count,
                            bool is_forward, Error *error) {
    if (count == 0)
        return true;
    uint32_t position = ((index == NO_INDEX ? count : index) + (is_forward ? 1 : count)) % (count + 1);
    g_autofree char *selector = selector_format(session_get_asset(session), get_selector_kind(event_kind),
                                                position == count ? NO_INDEX : position);
    return session_apply_playback_event(session, &(Event){.kind = event_kind, .text = selector}, error);
}

static bool step_time(Session *session, const Timeline *timeline, double seconds, Error *error) {
    double time = timeline_get_clip_time(timeline, session->run.viewport->time) + seconds;
    return session_apply_playback_event(session, &(Event){.kind = EVENT_PAUSE, .code = true}, error) &&
           session_apply_playback_event(session, &(Event){.kind = EVENT_TIME, .value = time}, error);
}

static bool scale_speed(Session *session, const Timeline *timeline, double factor, Error *error) {
    double magnitude = tripod_clamp(fabs(timeline->speed) * factor, MIN_ACTION_SPEED, MAX_ACTION_SPEED);
    return session_apply_playback_event(
        session, &(Event){.kind = EVENT_SPEED, .value = copysign(magnitude, timeline->speed)}, error);
}

bool session_perform_playback_action(Session *session, Action action, Error *error) {
    const SceneAsset *asset = session_get_asset(session);
    const PlaybackState *state = session_get_playback_state(session);
    const Timeline *timeline = &state->timeline;
    if (action == ACTION_NEXT_VARIANT)
        return cycle_selection(session, EVENT_VARIANT, state->variant, asset->variant_count, true, error);
    if (action == ACTION_PREVIOUS_CLIP || action == ACTION_NEXT_CLIP)
        return cycle_selection(session, EVENT_ANIMATION, timeline->clip, asset->clip_count,
                               action == ACTION_NEXT_CLIP, error);
    if (action == ACTION_PAUSE && timeline->clip == NO_INDEX && asset->clip_count > 0) // plays the first clip
        return cycle_selection(session, EVENT_ANIMATION, NO_INDEX, asset->clip_count, true, error) &&
               session_apply_playback_event(session, &(Event){.kind = EVENT_PAUSE, .code = false}, error);
    if (timeline->clip == NO_INDEX)
        return true;
    switch (action) {
    case ACTION_STEP_BACK: return step_time(session, timeline, -STEP_SECONDS, error);
    case ACTION_STEP_FORWARD: return step_time(session, timeline, STEP_SECONDS, error);
    case ACTION_SLOWER: return scale_speed(session, timeline, 0.5, error);
    case ACTION_FASTER: return scale_speed(session, timeline, 2, error);
    default:
        return session_apply_playback_event(
            session, &(Event){.kind = EVENT_PAUSE, .code = !timeline->is_paused}, error);
    }
}
