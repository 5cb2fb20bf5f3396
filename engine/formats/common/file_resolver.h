// Finds the external files that a model refers to, and records them in SceneAsset.dependencies. Models from
// other systems often have the wrong case, separator, encoding or directory in their paths.
#pragma once

#include "scene/scene_asset.h"

#include <glib.h>

// Initialise `asset` and `model_path`, and zero the rest.
typedef struct FileResolver {
    SceneAsset *asset;
    const char *model_path;
    GHashTable *directory_indices; // by device and inode, so that each directory is listed at most once
    GHashTable *dependency_keys;
} FileResolver;

void file_resolver_deinit(FileResolver *resolver);

// Returns the regular file that `name` denotes relative to the file `referrer_path`, or nullptr. Records
// nothing. Release the result with g_free.
char *file_resolver_find(FileResolver *resolver, const char *referrer_path, const char *name);

// Searches relative to `referrer_path`, then relative to the model, and sets `*path` as file_resolver_find
// does. Records the file, or else the path at which it was first expected. A missing file is not a failure.
[[nodiscard]] bool file_resolver_resolve(FileResolver *resolver, const char *referrer_path, const char *name,
                                         char **path, Error *error);

// Records `path`, unless it is the model or is already recorded.
[[nodiscard]] bool file_resolver_add_dependency(FileResolver *resolver, const char *path, Error *error);
