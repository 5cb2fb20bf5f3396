#include "viewer/viewer_actions.h"

#include "input/bookmarks.h"
#include "input/model_settings.h"
#include "session/selector.h"
#include "view_flags.h"
#include "viewer/screenshot.h"

#include <stdlib.h>

// Shows `text` followed by the action's key, or by its name if it has none.
static void show_key_hint(Viewer *viewer, const char *text, Action action) {
    ChordList chords = bindings_get_chords(session_get_bindings(viewer->session),
                                           session_get_controller(viewer->session), action);
    g_autofree char *key_label =
        chords.count ? chord_get_label(chords.items[0], &viewer->window_state->key_layout) : nullptr;
    viewer_show_notification(viewer, "%s %s", text,
                             key_label ? key_label : action_get_name(action, nullptr).text);
}

static void show_bookmark_notification(Viewer *viewer, Action action, const tripod_pose *bookmark) {
    size_t count, number = session_get_bookmark_index(viewer->session, &count);
    if (!bookmark && count == 0)
        show_key_hint(viewer, "No bookmarks yet. Add one with", ACTION_ADD_BOOKMARK);
    else if (!bookmark)
        show_key_hint(viewer, "First go to a bookmark with", ACTION_NEXT_BOOKMARK);
    else if (action == ACTION_ADD_BOOKMARK)
        viewer_show_notification(viewer, "Added bookmark %zu", number);
    else if (action == ACTION_REMOVE_BOOKMARK)
        viewer_show_notification(viewer, "Removed the bookmark");
    else
        viewer_show_notification(viewer, "Bookmark %zu of %zu", number, count);
}

[[nodiscard]] static bool save_bookmark_change(Viewer *viewer, Action action, const tripod_pose *bookmark,
                                               Error *error) {
    g_autofree char *path = bookmarks_get_path(viewer->playlist.current_path);
    pthread_mutex_lock(&viewer->output_files.save_mutex);
    bool is_saved = action == ACTION_ADD_BOOKMARK
                        ? bookmarks_add(path, bookmark, session_is_z_up(viewer->session), error)
                        : bookmarks_remove(path, bookmark, error);
    pthread_mutex_unlock(&viewer->output_files.save_mutex);
    if (!is_saved)
        error_prepend(error, "the bookmarks were not saved: ");
    return is_saved;
}

[[nodiscard]] static bool save_up_axis(Viewer *viewer, Error *error) {
    bool z_up = session_is_z_up(viewer->session);
    viewer_show_notification(viewer, "%s is up for this model", z_up ? "Z" : "Y");
    pthread_mutex_lock(&viewer->output_files.save_mutex);
    bool is_saved =
        viewer->script || model_settings_write_up_axis(viewer->playlist.current_path, z_up, error);
    pthread_mutex_unlock(&viewer->output_files.save_mutex);
    if (!is_saved)
        error_prepend(error, "the up axis was not saved: ");
    return is_saved;
}

static void show_variant_notification(Viewer *viewer) {
    const SceneAsset *asset = session_get_scene(viewer->session)->asset;
    uint32_t variant = session_get_playback_state(viewer->session)->variant;
    g_autofree char *selector = selector_format(asset, SELECTOR_VARIANT, variant);
    if (variant != NO_INDEX)
        viewer_show_notification(viewer, "Material variant: %s", selector);
    else
        viewer_show_notification(
            viewer, "%s", asset->variant_count ? "Default materials" : "This model has no material variants");
}

static void copy_view_flags(Viewer *viewer) {
    tripod_pose pose = session_get_pose(viewer->session);
    g_autoptr(GString) flags = g_string_new(nullptr);
    append_view_flags(flags, &pose, session_is_z_up(viewer->session), session_get_scene(viewer->session),
                      session_get_playback_state(viewer->session)->variant);
    window_proxy_set_clipboard(viewer->window, flags->str);
    puts(flags->str);
    if (fflush(stdout) != 0)
        clearerr(stdout); // the clipboard has the text, so a closed standard output is not an error
    viewer_show_notification(viewer, "Copied the view");
}

[[nodiscard]] static bool save_screenshot(Viewer *viewer, Error *error) {
    View view = viewer_get_current_view(viewer);
    view.detail = DETAIL_FULL;
    if (!view.width || !view.height)
        return FAIL(error, "the screenshot was not saved: the window is minimised");
    HostImage image;
    if (!renderer_capture(viewer->renderer, viewer->render_view, &view, &image, error)) {
        error_prepend(error, "the screenshot was not saved: ");
        return false;
    }
    pthread_mutex_lock(&viewer->output_files.save_mutex);
    g_autofree char *name = screenshot_save(&image, get_model_name(viewer->playlist.current_path), error);
    g_autofree char *message = name ? g_strconcat("Saved ", name, nullptr) : nullptr;
    if (message)
        viewer_report_notice(viewer, false, message);
    pthread_mutex_unlock(&viewer->output_files.save_mutex);
    free(image.pixels);
    return name;
}

[[nodiscard]] static bool save_parameters(Viewer *viewer, Error *error) {
    size_t saved_count;
    pthread_mutex_lock(&viewer->output_files.save_mutex);
    bool is_saved = session_save_parameters(viewer->session, &saved_count, error);
    pthread_mutex_unlock(&viewer->output_files.save_mutex);
    if (!is_saved)
        return false;
    const char *name = session_get_controller(viewer->session)->name;
    g_autofree char *message =
        saved_count ? g_strdup_printf("Saved %s's parameters in %s", name, viewer->config->path)
                    : g_strdup_printf("No parameter of %s has changed", name);
    viewer_report_notice(viewer, false, message);
    return true;
}

static void cycle_shading_mode(Viewer *viewer) {
    static const char *const labels[SHADING_MODE_COUNT] = {"Shaded", "Shaded, with edges", "Wireframe"};
    View *settings = &viewer->view_settings;
    settings->shading_mode = (settings->shading_mode + 1) % SHADING_MODE_COUNT;
    viewer_show_notification(viewer, "%s", labels[settings->shading_mode]);
}

[[nodiscard]] static bool perform_action(Viewer *viewer, Action action, const tripod_pose *bookmark,
                                         Error *error) {
    switch (action) {
    case ACTION_ADD_BOOKMARK:
    case ACTION_REMOVE_BOOKMARK:
        show_bookmark_notification(viewer, action, bookmark);
        return !bookmark || viewer->script || save_bookmark_change(viewer, action, bookmark, error);
    case ACTION_PREVIOUS_BOOKMARK:
    case ACTION_NEXT_BOOKMARK: show_bookmark_notification(viewer, action, bookmark); break;
    case ACTION_UP_AXIS: return save_up_axis(viewer, error);
    case ACTION_NEXT_VARIANT: show_variant_notification(viewer); break;
    case ACTION_SCREENSHOT: return save_screenshot(viewer, error);
    case ACTION_SAVE_PARAMETERS: return save_parameters(viewer, error);
    case ACTION_COPY_VIEW: copy_view_flags(viewer); break;
    case ACTION_CAPTURE_POINTER:
        if (session_is_pointer_captured(viewer->session))
            show_key_hint(viewer, "To release the pointer, press", ACTION_RELEASE_POINTER);
        break;
    case ACTION_GRID: viewer->view_settings.grid = !viewer->view_settings.grid; break;
    case ACTION_STYLE: cycle_shading_mode(viewer); break;
    case ACTION_PREVIOUS_FILE:
    case ACTION_NEXT_FILE:
        if (!playlist_step(&viewer->playlist, action == ACTION_NEXT_FILE))
            viewer_show_notification(viewer, "There is no other file. Name several, or drop them here");
        break;
    case ACTION_QUIT: window_proxy_request_quit(viewer->window); break;
    default: overlay_handle_action(viewer->overlay, action); break;
    }
    return true;
}

void viewer_on_action(void *context, Action action, const tripod_pose *bookmark) {
    Error error;
    if (!perform_action(context, action, bookmark, &error))
        viewer_report_notice(context, true, error.message);
}
