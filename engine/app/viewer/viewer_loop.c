// Each iteration sleeps until there is input or work is due, applies the input, and then, no earlier than the
// frame pacer allows, advances the camera and updates the display. An idle window sleeps without a timeout.
#include "viewer/viewer_loop.h"

#include "base/clock.h"
#include "base/text.h"
#include "viewer/viewer_frame.h"
#include "viewer/viewer_input.h"
#include "viewer/viewer_scene.h"

#include <math.h>

static void reload_shaders_if_changed(Viewer *viewer) {
    if (!viewer->file_watcher || !file_watcher_take_change(viewer->file_watcher, WATCH_GROUP_SHADERS))
        return;
    Error error;
    bool is_loaded = renderer_load_shaders(viewer->renderer, viewer->options.image.shaders, &error);
    viewer_report_notice(viewer, !is_loaded, is_loaded ? "Reloaded the shaders" : error.message);
    viewer->needs_redraw |= is_loaded;
}

static void report_device_warnings(Viewer *viewer) {
    GPtrArray *warnings = viewer->window_state->warnings;
    for (guint i = 0; i < warnings->len; i++)
        viewer_report_notice(viewer, true, warnings->pdata[i]);
    g_ptr_array_set_size(warnings, 0);
}

[[nodiscard]] static bool apply_input(Viewer *viewer, Error *error) {
    if (!viewer_dispatch_events(viewer, error))
        return false;
    if (window_proxy_is_quit_requested(viewer->window))
        return true;
    report_device_warnings(viewer);
    reload_shaders_if_changed(viewer);
    if (viewer->is_watching_plugins)
        session_update_plugins(viewer->session);
    return viewer_update_scene(viewer, error);
}

static void update_title(Viewer *viewer) {
    const Playlist *playlist = &viewer->playlist;
    g_autofree char *title =
        viewer_has_scene(viewer)
            ? g_strdup_printf("%s%s - %s - tripod", get_model_name(playlist->current_path),
                              playlist->index_label ? playlist->index_label : "",
                              session_get_controller(viewer->session)->name)
            : g_strdup("Loading - tripod");
    if (g_strcmp0(title, viewer->title) == 0)
        return;
    g_autofree char *sanitized = text_sanitize(title, false);
    window_proxy_set_title(viewer->window, sanitized);
    g_free(viewer->title);
    viewer->title = g_steal_pointer(&title);
}

[[nodiscard]] static bool run_with_streams_locked(Viewer *viewer, bool (*function)(Viewer *, Error *),
                                                  Error *error) {
    pthread_mutex_lock(&viewer->output_files.stream_mutex);
    bool has_succeeded = function(viewer, error);
    pthread_mutex_unlock(&viewer->output_files.stream_mutex);
    return has_succeeded;
}

// When quitting, the camera still advances, so that the recording and the poses include the last input.
[[nodiscard]] static bool run_frame(Viewer *viewer, double input_time, Error *error) {
    if (viewer_needs_camera_frame(viewer)) // this limits the rate if nothing is drawn
        viewer->next_frame_time = input_time + 1 / viewer->window_state->refresh_rate;
    if (!run_with_streams_locked(viewer, viewer_advance_camera, error))
        return false;
    if (window_proxy_is_quit_requested(viewer->window))
        return true;
    if (!viewer_update_display(viewer, input_time, error))
        return false;
    update_title(viewer);
    return true;
}

static double get_due_time(const Viewer *viewer) {
    if (viewer_needs_camera_frame(viewer))
        return 0;
    return fmin(viewer_get_script_due_time(viewer), viewer_get_display_due_time(viewer));
}

bool viewer_run_loop(Viewer *viewer, Error *error) {
    if (!viewer_create_renderer(viewer, error))
        return false;
    if (!viewer->options.model_count && !run_with_streams_locked(viewer, viewer_open_default_scene, error))
        return false;
    double due_time = 0;
    for (bool is_quitting = false; !is_quitting;) {
        double timeout_seconds = fmax(due_time, viewer->next_frame_time) - clock_get_seconds();
        window_proxy_wait(viewer->window, timeout_seconds, viewer_get_quit_chords(viewer));
        double input_time = clock_get_seconds();
        is_quitting = window_proxy_is_quit_requested(viewer->window);
        if (!run_with_streams_locked(viewer, apply_input, error))
            return false;
        bool is_frame_allowed = input_time >= viewer->next_frame_time || is_quitting;
        // Quitting cancels a slow frame. The input that was queued during it, such as Ctrl+S, still applies.
        if (is_frame_allowed && !run_frame(viewer, input_time, error) && error->code != ERROR_CANCELLED)
            return false;
        due_time = is_frame_allowed ? get_due_time(viewer) : 0;
    }
    return true;
}
