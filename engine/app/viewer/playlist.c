#include "viewer/playlist.h"

#include "base/clock.h"
#include "cli.h"

#include <glib.h>

const char *get_model_name(const char *path) {
    if (!path)
        return "cube";
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void playlist_deinit(Playlist *playlist) {
    g_clear_pointer(&playlist->loader, model_loader_cancel);
    g_free(playlist->base_directory);
    g_strfreev(playlist->paths);
    g_free(playlist->current_path);
    g_strfreev(playlist->current_dependencies);
    g_free(playlist->index_label);
    *playlist = (Playlist){};
}

static char *make_absolute_path(const Playlist *playlist, const char *path) {
    return g_build_filename(g_path_is_absolute(path) ? "" : playlist->base_directory, path, nullptr);
}

// A pipe, such as /dev/stdin, cannot be read twice.
static bool is_reloadable(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS);
}

static void watch_model(Playlist *playlist, const char *path) {
    if (!playlist->watcher)
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (path && is_reloadable(path)) {
        g_ptr_array_add(paths, make_absolute_path(playlist, path));
        if (path == playlist->current_path)
            for (char **dependency = playlist->current_dependencies; *dependency; dependency++)
                g_ptr_array_add(paths, make_absolute_path(playlist, *dependency));
    }
    Error error;
    if (!file_watcher_set_paths(playlist->watcher, playlist->watch_group, (const char *const *)paths->pdata,
                                paths->len, &error))
        cli_print_message("%s", error.message);
}

// The watch starts first, so that a write during the load is not missed.
static void start_load(Playlist *playlist, const char *path) {
    g_clear_pointer(&playlist->loader, model_loader_cancel);
    playlist->loading_path = path;
    playlist->load_start_time = clock_get_seconds();
    watch_model(playlist, path);
    g_autofree char *working_directory = g_get_current_dir();
    g_autofree char *absolute_path = make_absolute_path(playlist, path);
    bool is_base_current = strcmp(working_directory, playlist->base_directory) == 0;
    playlist->loader =
        model_loader_start(is_base_current ? path : absolute_path, playlist->wake, playlist->context);
}

static void request_index(Playlist *playlist, size_t index) {
    playlist->requested_index = index;
    start_load(playlist, playlist->paths[index]);
}

void playlist_open(Playlist *playlist, char *const *paths, size_t path_count) {
    if (!playlist->base_directory)
        playlist->base_directory = g_get_current_dir();
    g_strfreev(playlist->paths);
    playlist->paths = g_new0(char *, path_count + 1);
    for (size_t i = 0; i < path_count; i++)
        playlist->paths[i] = g_strdup(paths[i]);
    playlist->path_count = path_count;
    playlist->is_seeking = true;
    g_clear_pointer(&playlist->index_label, g_free);
    request_index(playlist, 0);
}

bool playlist_step(Playlist *playlist, bool is_forward) {
    size_t count = playlist->path_count;
    if (count > 1)
        request_index(playlist, (playlist->requested_index + (is_forward ? 1 : count - 1)) % count);
    return count > 1;
}

void playlist_reload_if_changed(Playlist *playlist) {
    const char *path = playlist->loader ? playlist->loading_path : playlist->current_path;
    if (playlist->watcher && file_watcher_take_change(playlist->watcher, playlist->watch_group) && path)
        start_load(playlist, path);
}

bool playlist_is_load_finished(const Playlist *playlist) {
    return playlist->loader && model_loader_is_finished(playlist->loader);
}

SceneState *playlist_take_scene(Playlist *playlist, Error *error) {
    return model_loader_finish(g_steal_pointer(&playlist->loader), error);
}

void playlist_accept_load(Playlist *playlist, const SceneAsset *asset) {
    playlist->is_seeking = false;
    if (playlist->loading_path != playlist->current_path) {
        g_free(playlist->current_path);
        playlist->current_path = g_strdup(playlist->loading_path);
        g_clear_pointer(&playlist->index_label, g_free);
        if (playlist->path_count > 1)
            playlist->index_label =
                g_strdup_printf(" (%zu/%zu)", playlist->requested_index + 1, playlist->path_count);
    }
    g_strfreev(playlist->current_dependencies);
    playlist->current_dependencies = g_new0(char *, asset->dependency_count + 1);
    for (uint32_t i = 0; i < asset->dependency_count; i++)
        playlist->current_dependencies[i] = g_strdup(asset->dependencies[i]);
    watch_model(playlist, playlist->current_path);
}

bool playlist_reject_load(Playlist *playlist) {
    playlist->is_seeking &= playlist->requested_index + 1 < playlist->path_count;
    if (playlist->is_seeking)
        request_index(playlist, playlist->requested_index + 1);
    else
        watch_model(playlist, playlist->current_path);
    return playlist->is_seeking;
}
