// Drives a session from a script.
#include "base/clock.h"
#include "session/session_state.h"

#include <math.h>

// Such an event can select any controller, so all must be loaded before the frames are timed.
static bool is_switch_action(const Session *session, const Event *event) {
    Action action = ACTION_NONE;
    Error ignored;
    if (event->kind == EVENT_PRESS)
        action = bindings_resolve(session->bindings, nullptr, (Chord){event->code, 0});
    else if (event->kind == EVENT_ACTION)
        (void)action_parse(event->text, nullptr, &action, &ignored);
    return action_switches_controller(action);
}

// `reported_names` is the set of parameters that have had a warning.
static bool validate_script_event(Session *session, const Script *script, const Event *event,
                                  GHashTable *reported_names, Error *error) {
    const SessionRun *run = &session->run;
    if (is_switch_action(session, event))
        session_discover_plugins(session);
    if (event->kind == EVENT_OPEN && !session->desc.on_scene)
        return FAIL(error, "%s:%u: this command stays on one model; end the script before this line",
                    script->name, event->line);
    ValidationResult result = session_validate_event(session, event, error);
    if (result == VALIDATION_OK)
        return true;
    // A pinned controller needs none of the plugins that the recording used.
    if (result == VALIDATION_UNKNOWN && run->is_playing_recording && run->requested_controller)
        return true;
    error_prepend(error, "%s:%u: ", script->name, event->line);
    if (result == VALIDATION_UNKNOWN || !run->is_playing_recording || event->kind != EVENT_SET)
        return false;
    // A recording holds every parameter, and a plugin may since have removed one or narrowed its range.
    if (g_hash_table_add(reported_names, (char *)event->text)) {
        g_autofree char *text = g_strconcat("ignoring a recorded parameter: ", error->message, nullptr);
        session_notify(session, true, text);
    }
    return true;
}

static bool send_script_event(Session *session, const Event *event, Error *error) {
    if (session_send(session, event, error))
        return true;
    if (event->kind == EVENT_OPEN || event->kind == EVENT_HIDE || event->kind == EVENT_ISOLATE ||
        event->kind == EVENT_ANIMATION || event->kind == EVENT_VARIANT)
        error_prepend(error, "%s:%u: ", session->run.playback.script->name, event->line);
    return false;
}

// The starting view is fitted to the script's initial size, so that the camera is still until the first
// input.
static bool apply_starting_state(Session *session, const Script *script, Error *error) {
    const Event *size = session->options.has_size ? nullptr : script_get_initial_size(script);
    if (size && !(session_send(session, size, error) && session_show_start_view(session, error)))
        return false;
    for (size_t i = 0; i < script->setup_count; i++)
        if (!send_script_event(session, &script->events[i], error))
            return false;
    session_record_event(session, (Event){.kind = EVENT_START});
    return session_update_visibility(session, error);
}

bool session_play(Session *session, const Script *script, double rate, Error *error) {
    SessionRun *run = &session->run;
    run->is_playing_recording = script_is_recording(script);
    g_autoptr(GHashTable) reported_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < script->event_count; i++)
        if (!validate_script_event(session, script, &script->events[i], reported_names, error))
            return false;
    run->playback = playback_start(script, rate);
    run->playback.event_index = script->setup_count;
    return apply_starting_state(session, script, error);
}

StepResult session_step(Session *session, SessionFrame *frame, Error *error) {
    SessionRun *run = &session->run;
    double start_time = clock_get_seconds();
    double initial_isolation_seconds = plugins_get_times(session->plugins).isolation;
    run->viewport->rig_seconds = 0;
    Event event;
    do {
        if (!playback_next(&run->playback, &event))
            return STEP_END;
        if (!send_script_event(session, &event, error))
            return STEP_FAILED;
    } while (event.kind != EVENT_FRAME);

    double rig_seconds = run->viewport->rig_seconds;
    double isolation_seconds = plugins_get_times(session->plugins).isolation - initial_isolation_seconds;
    *frame = (SessionFrame){.time = event.time,
                            .pose = session_get_pose(session),
                            .input_seconds =
                                clock_get_seconds() - start_time - rig_seconds - run->animation_seconds,
                            .animation_seconds = run->animation_seconds,
                            .controller_seconds = fmax(rig_seconds - isolation_seconds, 0),
                            .isolation_seconds = isolation_seconds};
    return STEP_FRAME;
}

double session_get_next_frame_time(const Session *session) {
    Playback lookahead = session->run.playback;
    Event event;
    while (playback_next(&lookahead, &event))
        if (event.kind == EVENT_FRAME)
            return event.time;
    return INFINITY;
}
