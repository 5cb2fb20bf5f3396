// The models that Page Up and Page Down step through: which is current, which is loading, and the files to
// watch for a reload. The current model changes only when the caller accepts a load.
#pragma once

#include "base/file_watcher.h"
#include "viewer/model_loader.h"

typedef struct Playlist {
    // Set these four, and zero the rest.
    FileWatcher *watcher; // borrowed; nullptr disables reloading
    unsigned watch_group;
    void (*wake)(void *context); // as for model_loader_start
    void *context;

    char *base_directory; // of relative paths: the working directory at the start, which may since be deleted
    char **paths;
    size_t path_count;
    size_t requested_index;
    bool is_seeking; // no path has loaded yet, so a failure continues with the next

    ModelLoader *loader;      // nullptr unless a load is in progress
    const char *loading_path; // paths[requested_index], or current_path for a reload
    double load_start_time;

    char *current_path;          // nullptr for the default cube
    char **current_dependencies; // nullptr-terminated
    char *index_label;           // " (2/3)"; nullptr for a single model
} Playlist;

void playlist_deinit(Playlist *playlist);

// Replaces the paths with copies of these, and starts to load the first that is valid.
void playlist_open(Playlist *playlist, char *const *paths, size_t path_count);

// Starts to load the next or the previous path, cyclically. Returns false if there is no other.
bool playlist_step(Playlist *playlist, bool is_forward);

// Restarts the load in progress, or else reloads the current model, if any of its files has changed.
void playlist_reload_if_changed(Playlist *playlist);

// Whether playlist_take_scene would not block.
bool playlist_is_load_finished(const Playlist *playlist);

// Returns the loaded scene. Follow it with playlist_accept_load or playlist_reject_load.
[[nodiscard]] SceneState *playlist_take_scene(Playlist *playlist, Error *error);

// Makes `loading_path` current, and watches it and the dependencies of `asset`.
void playlist_accept_load(Playlist *playlist, const SceneAsset *asset);

// Keeps the current model. Returns true if it has started to load the next path.
bool playlist_reject_load(Playlist *playlist);

// The file name of a model's path, or "cube" for nullptr.
const char *get_model_name(const char *path);
