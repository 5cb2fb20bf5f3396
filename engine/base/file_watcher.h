// Reports changes to sets of files, from a pool thread, so that an idle program need not poll.
//
// A path is watched by name: the file may be rewritten, renamed over, or deleted and created again, as may
// any directory on its path, and any symlink on it may be retargeted. It need not exist yet. While a
// component is missing, an entry whose name differs from it only in case counts as a change too.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct FileWatcher FileWatcher;

// `on_change` runs on the watcher's thread, once no watched path has had an event for `debounce_seconds`.
[[nodiscard]] FileWatcher *file_watcher_create(double debounce_seconds, void (*on_change)(void *context),
                                               void *context, Error *error);

// Accepts nullptr.
void file_watcher_destroy(FileWatcher *watcher);

// Replaces the paths of `group`, which is any number that the caller chooses. A directory stands for the
// files directly in it. A pending change of the group is kept. Any thread may call this.
[[nodiscard]] bool file_watcher_set_paths(FileWatcher *watcher, unsigned group, const char *const *paths,
                                          size_t path_count, Error *error);

// Returns true once after each change to any path of `group`. Deleting a file is no change.
bool file_watcher_take_change(FileWatcher *watcher, unsigned group);
