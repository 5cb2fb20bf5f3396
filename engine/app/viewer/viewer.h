// The state of the window command. Each of these files calls only those below it:
//
//     window_command.c   startup and shutdown, on the main thread
//     viewer_loop.c      the viewer thread's loop: wait, update, draw
//     viewer_actions.c   the actions that are not the camera's
//     viewer_frame.c     drawing and refinement
//     viewer_scene.c     showing a loaded model, and starting the session on the first
//     viewer_input.c     events and frame times for the session
//     viewer.c           messages and the current view
#pragma once

#include "overlay/overlay.h"
#include "session/session.h"
#include "viewer/output_files.h"
#include "viewer/playlist.h"
#include "viewer/viewer_options.h"
#include "viewer/window_proxy.h"
#include "window/frame_pacer.h"

// Groups of the file watcher.
enum : unsigned { WATCH_GROUP_MODEL, WATCH_GROUP_SHADERS };

typedef struct Viewer {
    ViewerOptions options;
    Config *config;
    Script *script; // nullptr without --script
    OutputFiles output_files;
    Session *session;
    Overlay *overlay;
    FileWatcher *file_watcher; // nullptr if the system could not provide one
    Playlist playlist;

    WindowProxy *window;
    WindowState *window_state;
    char *title;

    double session_epoch;     // the session's time 0, on clock_get_seconds()
    double last_session_time; // of the last event that the session received
    bool has_new_input;       // since the last EVENT_FRAME
    bool resumes_after_scrub; // the clip is paused only while the timeline's knob is held
    bool is_watching_plugins;

    Renderer *renderer;
    RenderView *render_view;
    FramePacer frame_pacer;
    double next_frame_time; // the earliest start of the next frame
    View view_settings;     // its pose, up axis and size are unused
    View drawn_view;
    uint64_t drawn_scene_version;
    bool is_scene_new; // it has not been drawn yet
    bool needs_redraw; // even if the view and the overlay are unchanged
    bool is_refined;   // `drawn_view` is on the screen at its best quality
    bool is_progress_visible;
} Viewer;

// Shows `text` in the overlay and prints it. It is the `on_notice` of SessionDesc, with the Viewer as
// `context`.
void viewer_report_notice(void *context, bool is_error, const char *text);

// Shows a message in the overlay only.
[[gnu::format(printf, 2, 3)]] void viewer_show_notification(Viewer *viewer, const char *format, ...);

// The view settings, with the session's pose and the window's size.
View viewer_get_current_view(const Viewer *viewer);

// Whether the scene's pose changes with time.
bool viewer_is_playing_clip(const Viewer *viewer);

static inline bool viewer_has_scene(const Viewer *viewer) {
    return session_get_scene(viewer->session) != nullptr;
}
