// The only path from an event to the viewport. It records each event in the form in which it is applied.
#include "base/clock.h"
#include "session/session_state.h"
#include "session/viewport_bookmarks.h"

#include <math.h>
#include <tripod/helpers.h>

static constexpr double RADIUS_TOLERANCE = 1e-5; // relative; it allows for the rounding of float vertices

// ---- Controllers and parameters ----

static bool is_controller_pinned(const SessionRun *run) {
    return run->is_playing_recording && run->requested_controller;
}

// While the controller is pinned, an event that names another one is dropped, even if that one is not loaded.
static bool drop_if_other_controller(SessionRun *run, const char *name) {
    bool is_dropped = is_controller_pinned(run) && g_ascii_strcasecmp(name, run->requested_controller) != 0;
    run->has_diverged |= is_dropped;
    return is_dropped;
}

static void switch_controller(Session *session, uint32_t index) {
    Viewport *viewport = session->run.viewport;
    if (index >= tripod_rig_count(viewport->rig) ||
        drop_if_other_controller(&session->run, tripod_rig_controller(viewport->rig, index)->name))
        return;
    session_record_switch(session, index);
    viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_SWITCH, .code = index});
}

static bool apply_switch(Session *session, const Event *event, Error *error) {
    uint32_t index;
    if (drop_if_other_controller(&session->run, event->text))
        return true;
    if (session_validate_event(session, event, error) != VALIDATION_OK ||
        !lookup_controller(session->run.viewport->rig, event->text, &index, error))
        return false;
    switch_controller(session, index);
    return true;
}

static void perform_switch_action(Session *session, Action action) {
    session_discover_plugins(session); // indices are final only once every controller is loaded
    const tripod_rig *rig = session->run.viewport->rig;
    uint32_t count = tripod_rig_count(rig), offset = action == ACTION_NEXT_CONTROLLER ? 1 : count - 1;
    switch_controller(session, action >= ACTION_CONTROLLER_1 ? action - ACTION_CONTROLLER_1
                                                             : (tripod_rig_active(rig) + offset) % count);
}

static bool apply_reload(Session *session, const Event *event, Error *error) {
    tripod_rig *rig = session->run.viewport->rig;
    uint32_t index;
    if (drop_if_other_controller(&session->run, event->text))
        return true;
    if (!lookup_controller(rig, event->text, &index, error))
        return false;
    session_record_event(session, *event);
    const char *reason = tripod_rig_replace(
        rig, index, plugins_find(session->plugins, tripod_rig_controller(rig, index)->name));
    return !reason || FAIL(error, "cannot reload %s: %s", event->text, reason);
}

// Only the active controller's change is recorded: a switch to another records all of its parameters.
static void apply_set(Session *session, const Event *event) {
    SessionRun *run = &session->run;
    tripod_rig *rig = run->viewport->rig;
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++) {
        const tripod_controller *controller = tripod_rig_controller(rig, i);
        int32_t match = lookup_parameter(controller, event->text);
        if (match < 0)
            continue;
        uint32_t parameter = (uint32_t)match;
        if (run->is_playing_recording &&
            parameter_settings_has_flag(&session->parameters, controller, parameter)) {
            run->has_diverged |= tripod_rig_parameter(rig, i, parameter) != event->value;
        } else if (tripod_rig_set_parameter(rig, i, parameter, event->value) && i == tripod_rig_active(rig)) {
            g_autofree char *name =
                g_strconcat(controller->name, ".", controller->parameters[parameter].key, nullptr);
            session_record_event(session, (Event){.kind = EVENT_SET, .text = name, .value = event->value});
        }
    }
}

// ---- Actions ----

static void notify_action(const Session *session, Action action, const tripod_pose *bookmark) {
    if (session->desc.on_action)
        session->desc.on_action(session->desc.context, action, bookmark);
}

// `recorded_pose` is optional. It was fitted from the recording's own view direction.
static void perform_fit(Session *session, const tripod_pose *recorded_pose) {
    Viewport *viewport = session->run.viewport;
    tripod_pose pose = recorded_pose && !session->run.has_diverged
                           ? *recorded_pose
                           : viewport_compute_fit(viewport, session->options.fits_bounding_box);
    if (tripod_pose_valid(&pose))
        session_record_event(session, (Event){.kind = EVENT_FIT, .pose = pose});
    viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_FLY, .pose = pose});
    notify_action(session, ACTION_FIT, nullptr);
}

static bool perform_action(Session *session, Action action, Error *error) {
    Viewport *viewport = session->run.viewport;
    BookmarkResult bookmark = {};
    if (action < ACTION_ADD_BOOKMARK || action > ACTION_NEXT_BOOKMARK)
        viewport_perform_view_action(viewport, action);
    else if (!viewport_perform_bookmark_action(viewport, action, &bookmark, error))
        return false;
    notify_action(session, action, bookmark.has_pose ? &bookmark.pose : nullptr);
    return true;
}

// Flies home, which shows the model upright.
static bool perform_up_axis_action(Session *session, Error *error) {
    if (!session_change_up_axis(session, error))
        return false;
    ActionName home = action_get_name(ACTION_HOME, nullptr);
    session_record_event(session, (Event){.kind = EVENT_ACTION, .text = home.text, .code = true});
    viewport_perform_view_action(session->run.viewport, ACTION_HOME);
    return true;
}

// A TRIPOD_LEVEL controller would roll a bookmark that was saved under the other axis to a different view. A
// script has its own `up` events, and keeps its poses.
static bool match_bookmark_up_axis(Session *session, Action action, Error *error) {
    const Viewport *viewport = session->run.viewport;
    return session->run.playback.script ||
           viewport_get_destination_up_axis(viewport, action) != (viewport->z_up ? UP_Y : UP_Z) ||
           session_change_up_axis(session, error);
}

// A recording holds the results of these actions instead of the actions.
static bool is_recorded_as_result(Action action) {
    return action_switches_controller(action) || action_controls_playback(action) || action == ACTION_FIT ||
           action == ACTION_UP_AXIS;
}

static bool perform_result_action(Session *session, Action action, Error *error) {
    if (action == ACTION_FIT) {
        perform_fit(session, nullptr);
        return true;
    }
    if (action_switches_controller(action)) {
        perform_switch_action(session, action);
        return true;
    }
    if (!(action == ACTION_UP_AXIS ? perform_up_axis_action(session, error)
                                   : session_perform_playback_action(session, action, error)))
        return false;
    notify_action(session, action, nullptr);
    return true;
}

static bool apply_action(Session *session, const Event *event, Error *error) {
    Viewport *viewport = session->run.viewport;
    Action action;
    Error ignored; // the action belongs to a controller that is not active
    if (!action_parse(event->text, viewport_get_controller(viewport), &action, &ignored))
        return true;
    bool is_beginning = event->code;
    if (is_recorded_as_result(action))
        return !is_beginning || perform_result_action(session, action, error);
    if (is_beginning && !match_bookmark_up_axis(session, action, error))
        return false;
    if (action_is_recorded(action))
        session_record_event(session, *event);
    if (!action_is_held(action))
        return !is_beginning || perform_action(session, action, error);
    viewport_set_action_held(viewport, action, is_beginning);
    return true;
}

// ---- Events ----

static void check_recorded_radius(const Session *session, double recorded_radius) {
    tripod_scene bounds = document_get_rest_bounds(session->document);
    if (fabs(tripod_scene_radius(&bounds) - recorded_radius) > recorded_radius * RADIUS_TOLERANCE)
        session_notify(session, true,
                       "the script was recorded on another model, so the camera may move differently");
}

static bool apply_open(Session *session, const Event *event, Error *error) {
    SceneState *scene = session->desc.load_scene(event->text, error);
    Document *document = scene ? session_prepare_document(session, scene, true, error) : nullptr;
    if (!document || !session_replace_document(session, document, error))
        return false;
    session_record_event(session, *event);
    session_record_playback_state(session);
    return true;
}

// The scene comes first, so that a camera that looks at it does not lag by a frame.
static void advance_to_frame(Session *session) {
    SessionRun *run = &session->run;
    double start_time = clock_get_seconds();
    document_advance(session->document, run->viewport->time);
    if (!session->options.is_scene_undrawn)
        document_update_pose(session->document);
    bool has_clip = session_get_playback_state(session)->timeline.clip != NO_INDEX;
    run->animation_seconds = has_clip ? clock_get_seconds() - start_time : 0;
    viewport_advance_to_frame(run->viewport);
}

// The events that a recording holds verbatim.
static bool apply_verbatim_event(Session *session, const Event *event, Error *error) {
    Viewport *viewport = session->run.viewport;
    session_record_event(session, *event);
    switch (event->kind) {
    case EVENT_HIDE:
    case EVENT_ISOLATE:
        return session_add_visibility_rule(
            session, (VisibilityRule){event->text, event->kind == EVENT_ISOLATE}, error);
    case EVENT_BOOKMARK: return viewport_append_bookmark(viewport, &event->pose, (UpAxis)event->code, error);
    case EVENT_CLEAR_BOOKMARKS: return viewport_clear_bookmarks(viewport, error);
    case EVENT_RADIUS: check_recorded_radius(session, event->value); break;
    case EVENT_UP: viewport_set_z_up(viewport, event->code); break;
    case EVENT_HOME: viewport_set_home(viewport, &event->pose); break;
    case EVENT_JUMP:
        viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_JUMP, .pose = event->pose});
        break;
    case EVENT_FRAME: advance_to_frame(session); break;
    default: viewport_apply_input(viewport, event); break;
    }
    if (event->kind == EVENT_SIZE && !event->line && event->point.x > 0 && event->point.y > 0)
        session->window_size = *event;
    return true;
}

static bool apply_event(Session *session, const Event *event, Error *error) {
    // Consecutive rules apply together, since some of them alone might leave nothing visible.
    if (event->kind != EVENT_HIDE && event->kind != EVENT_ISOLATE &&
        !session_update_visibility(session, error))
        return false;
    switch (event->kind) {
    case EVENT_ACTION: return apply_action(session, event, error);
    case EVENT_SWITCH: return apply_switch(session, event, error);
    case EVENT_RELOAD: return apply_reload(session, event, error);
    case EVENT_OPEN: return apply_open(session, event, error);
    case EVENT_ANIMATION:
    case EVENT_TIME:
    case EVENT_SPEED:
    case EVENT_PAUSE:
    case EVENT_VARIANT: return session_apply_playback_event(session, event, error);
    case EVENT_SET: apply_set(session, event); return true;
    case EVENT_FIT: perform_fit(session, &event->pose); return true;
    case EVENT_FORMAT:
    case EVENT_STALL:
    case EVENT_END: return true;
    default: return apply_verbatim_event(session, event, error);
    }
}

bool session_send(Session *session, const Event *event, Error *error) {
    SessionRun *run = &session->run;
    run->viewport->time = fmax(run->viewport->time, event->time);
    TranslatedEvents translated;
    input_translator_translate(&run->translator, viewport_get_controller(run->viewport), event, &translated);
    for (unsigned i = 0; i < translated.count; i++)
        if (!apply_event(session, &translated.items[i], error))
            return false;
    session_record_rig_changes(session);
    if (run->fault.code == ERROR_NONE)
        return true;
    *error = run->fault;
    return false;
}
