#include "viewer/viewer_scene.h"

#include "input/bookmarks.h"
#include "input/model_settings.h"
#include "viewer/viewer_input.h"

bool viewer_on_scene(void *context, const SceneState *scene, Error *error) {
    Viewer *viewer = context;
    if (!renderer_set_scene(viewer->renderer, scene, error))
        return false;
    viewer->view_settings.background = image_options_get_background(&viewer->options.image, scene);
    viewer->is_scene_new = true;
    return true;
}

// An unreadable file is only a notice.
UpAxis viewer_get_stored_up_axis(void *context, const char *model_path) {
    Viewer *viewer = context;
    UpAxis up = UP_FROM_FILE;
    Error error;
    if (!viewer->script && !model_settings_read_up_axis(model_path, &up, &error))
        viewer_report_notice(viewer, true, error.message);
    return up;
}

// Release 1.0.0 stored no axis with a bookmark, and opened STL files Y up unless --up was given.
static UpAxis get_default_bookmark_up_axis(const Viewer *viewer) {
    const char *path = viewer->playlist.current_path, *extension = path ? strrchr(path, '.') : nullptr;
    bool is_stl = extension && g_ascii_strcasecmp(extension, ".stl") == 0;
    return is_stl && viewer->options.session.up == UP_FROM_FILE ? UP_Y : UP_FROM_FILE;
}

// An unreadable file is only a notice.
[[nodiscard]] static bool load_bookmarks(Viewer *viewer, Error *error) {
    if (viewer->script)
        return true;
    g_autofree char *path = bookmarks_get_path(viewer->playlist.current_path);
    Script *stored = bookmarks_read(path, error);
    if (!stored)
        viewer_report_notice(viewer, true, error->message);
    bool is_sent = session_send(viewer->session, &(Event){.kind = EVENT_CLEAR_BOOKMARKS}, error);
    for (size_t i = 0; is_sent && stored && i < stored->event_count; i++) {
        Event event = stored->events[i];
        if (event.code == UP_FROM_FILE)
            event.code = get_default_bookmark_up_axis(viewer);
        if (event.kind == EVENT_BOOKMARK)
            is_sent = session_send(viewer->session, &event, error);
    }
    script_destroy(stored);
    return is_sent;
}

bool viewer_open_default_scene(Viewer *viewer, Error *error) {
    return session_open(viewer->session, nullptr, error) && viewer_start_session(viewer, error) &&
           load_bookmarks(viewer, error);
}

// An idle session's clock is at its last event, and a new clip must start at the present.
[[nodiscard]] static bool advance_idle_session(Viewer *viewer, Error *error) {
    viewer->has_new_input = true;
    return viewer->script || viewer_advance_camera(viewer, error);
}

[[nodiscard]] static bool finish_load(Viewer *viewer, Error *error) {
    Playlist *playlist = &viewer->playlist;
    bool is_first = !viewer_has_scene(viewer);
    bool is_reload = g_strcmp0(playlist->loading_path, playlist->current_path) == 0;
    SceneState *scene = playlist_take_scene(playlist, error);
    if (scene && scene->asset->clip_count > 0 && !advance_idle_session(viewer, error)) {
        scene_state_destroy(scene);
        return false;
    }
    if (!scene || !session_set_scene(viewer->session, scene, playlist->loading_path, is_reload, error)) {
        // If the first scene was set but has no starting view, no other model would help.
        if (error->code == ERROR_CANCELLED || (is_first && viewer_has_scene(viewer)))
            return false;
        if (!playlist_reject_load(playlist) && is_first)
            return false;
        viewer_report_notice(viewer, true, error->message);
        return true;
    }
    playlist_accept_load(playlist, scene->asset);
    viewer->has_new_input = true;
    if (!is_first)
        viewer_show_notification(viewer, "%s%s%s", is_reload ? "Reloaded " : "",
                                 get_model_name(playlist->current_path),
                                 playlist->index_label ? playlist->index_label : "");
    for (uint32_t i = 0; i < scene->asset->warning_count; i++) // load_model has printed them
        overlay_add_notification(viewer->overlay, true, scene->asset->warnings[i]);
    return (!is_first || viewer_start_session(viewer, error)) && (is_reload || load_bookmarks(viewer, error));
}

bool viewer_update_scene(Viewer *viewer, Error *error) {
    g_auto(GStrv) dropped_paths = g_steal_pointer(&viewer->window_state->dropped_paths);
    if (dropped_paths && *dropped_paths && !viewer->script)
        playlist_open(&viewer->playlist, dropped_paths, g_strv_length(dropped_paths));
    playlist_reload_if_changed(&viewer->playlist);
    return !playlist_is_load_finished(&viewer->playlist) || finish_load(viewer, error);
}
