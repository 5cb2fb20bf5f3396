#include "viewer/viewer.h"

#include "cli.h"

void viewer_report_notice(void *context, bool is_error, const char *text) {
    const Viewer *viewer = context;
    cli_print_message("%s", text);
    overlay_add_notification(viewer->overlay, is_error, text);
}

void viewer_show_notification(Viewer *viewer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    overlay_add_notification(viewer->overlay, false, text);
}

View viewer_get_current_view(const Viewer *viewer) {
    View view = viewer->view_settings;
    view.pose = session_get_pose(viewer->session);
    view.z_up = session_is_z_up(viewer->session);
    view.width = viewer->window_state->size.width;
    view.height = viewer->window_state->size.height;
    return view;
}

bool viewer_is_playing_clip(const Viewer *viewer) {
    return viewer_has_scene(viewer) &&
           timeline_is_playing(&session_get_playback_state(viewer->session)->timeline);
}
