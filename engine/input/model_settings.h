// What the window remembers about each model, besides its bookmarks. It is a script in a file of its own, so
// that the bookmark file holds only bookmarks, as every release expects.
#pragma once

#include "base/error.h"
#include "input/up_axis.h"

// `model_path` is nullptr for the default scene. `*up` is UP_FROM_FILE if none is stored, and on failure.
[[nodiscard]] bool model_settings_read_up_axis(const char *model_path, UpAxis *up, Error *error);

// Replaces the file's `up` events and keeps its other lines.
[[nodiscard]] bool model_settings_write_up_axis(const char *model_path, bool z_up, Error *error);
