#include "viewer/viewer_input.h"

#include "base/clock.h"
#include "pose_table.h"

#include <math.h>

ChordList viewer_get_quit_chords(const Viewer *viewer) {
    const tripod_controller *controller = viewer->script ? nullptr : session_get_controller(viewer->session);
    return bindings_get_chords(session_get_bindings(viewer->session), controller, ACTION_QUIT);
}

// Rounds to microseconds, which keeps a recording's lines short. The result never decreases, although the
// main thread may have timed an event before the last frame.
static double advance_session_time(Viewer *viewer, double clock_time) {
    double time = round((clock_time - viewer->session_epoch) * 1e6) / 1e6;
    if (time > viewer->last_session_time)
        viewer->last_session_time = time;
    return viewer->last_session_time;
}

static void write_pose(const Viewer *viewer, double time) {
    if (viewer->output_files.poses)
        pose_table_write_row(viewer->output_files.poses, time, viewer->session);
}

// ---- Events ----

[[nodiscard]] static bool pause_while_scrubbing(Viewer *viewer, double time, Error *error) {
    bool is_scrubbing = overlay_is_scrubbing(viewer->overlay);
    if (is_scrubbing ? !viewer_is_playing_clip(viewer) : !viewer->resumes_after_scrub)
        return true;
    viewer->resumes_after_scrub = is_scrubbing;
    return session_send(viewer->session, &(Event){.time = time, .kind = EVENT_PAUSE, .code = is_scrubbing},
                        error);
}

[[nodiscard]] static bool dispatch_event(Viewer *viewer, Event event, Error *error) {
    if (event.kind == EVENT_SIZE)
        viewer->next_frame_time = 0; // the window shows a stretched image until the next frame
    if (viewer->script || !viewer_has_scene(viewer))
        return true;
    event.time = advance_session_time(viewer, event.time);
    viewer->has_new_input = true;
    Event replacement;
    OverlayResult result = overlay_handle_event(viewer->overlay, &event, &replacement);
    if (!pause_while_scrubbing(viewer, event.time, error))
        return false;
    // The camera tracks the cursor even while a slider has it.
    if ((result == OVERLAY_IGNORED || event.kind == EVENT_CURSOR) &&
        !session_send(viewer->session, &event, error))
        return false;
    if (result == OVERLAY_REPLACED && !session_send(viewer->session, &replacement, error))
        return false;
    window_proxy_set_pointer_captured(viewer->window, session_is_pointer_captured(viewer->session));
    return true;
}

bool viewer_dispatch_events(Viewer *viewer, Error *error) {
    for (Event event; window_proxy_poll_event(viewer->window, &event);)
        if (!dispatch_event(viewer, event, error))
            return false;
    return true;
}

bool viewer_start_session(Viewer *viewer, Error *error) {
    Session *session = viewer->session;
    Event size = window_proxy_get_size_event(viewer->window);
    if (!viewer->script && !session_send(session, &size, error))
        return false;
    session_record(session, viewer->output_files.recorder);
    if (!session_restart(session, nullptr, error) ||
        (viewer->script && !session_play(session, viewer->script, 0, error)) ||
        !output_files_open_poses(&viewer->output_files, error))
        return false;
    viewer->session_epoch = clock_get_seconds();
    write_pose(viewer, 0);
    return dispatch_event(viewer, window_proxy_get_cursor_event(viewer->window), error);
}

// ---- Frames ----

bool viewer_needs_camera_frame(const Viewer *viewer) {
    bool is_minimized = !viewer->window_state->size.width || !viewer->window_state->size.height;
    return !viewer->script && viewer_has_scene(viewer) &&
           (viewer->has_new_input || (viewer_is_playing_clip(viewer) && !is_minimized) ||
            tripod_rig_moving(session_get_rig(viewer->session)));
}

double viewer_get_script_due_time(const Viewer *viewer) {
    if (!viewer->script || !viewer_has_scene(viewer))
        return INFINITY;
    double time = session_get_next_frame_time(viewer->session);
    if (isinf(time))
        return 0;
    return viewer->playlist.loader ? INFINITY : viewer->session_epoch + time; // a load pauses the script
}

// Frames that the renderer is too slow for are played but not drawn.
[[nodiscard]] static bool advance_script(Viewer *viewer, Error *error) {
    if (isinf(session_get_next_frame_time(viewer->session))) // the last frame has been drawn
        window_proxy_request_quit(viewer->window);
    double now = clock_get_seconds();
    while (!window_proxy_is_quit_requested(viewer->window) && viewer_get_script_due_time(viewer) <= now &&
           !isinf(session_get_next_frame_time(viewer->session))) {
        SessionFrame frame;
        if (session_step(viewer->session, &frame, error) == STEP_FAILED)
            return false;
        write_pose(viewer, frame.time);
    }
    return true;
}

bool viewer_advance_camera(Viewer *viewer, Error *error) {
    if (viewer->script && viewer_has_scene(viewer))
        return advance_script(viewer, error);
    if (!viewer_needs_camera_frame(viewer))
        return true;
    Event frame = {.kind = EVENT_FRAME, .time = advance_session_time(viewer, clock_get_seconds())};
    viewer->has_new_input = false;
    if (!session_send(viewer->session, &frame, error))
        return false;
    write_pose(viewer, frame.time);
    return true;
}
