// Each model's bookmarks, stored as a script of `bookmark` events. A comment at the end of each line gives
// the up axis that it was saved under.
#pragma once

#include "input/script.h"
#include "input/up_axis.h"

// Returns the file in the XDG data directory for a model, or for the default scene with nullptr. Free it with
// g_free.
char *bookmarks_get_path(const char *model_path);

// A missing file gives an empty script. Each bookmark's Event.code is its UpAxis: that of its comment, or
// else the only one under which it is level, or else UP_FROM_FILE for unknown.
[[nodiscard]] Script *bookmarks_read(const char *path, Error *error);

// These update the file as it is on disk now, so several processes can share it.
[[nodiscard]] bool bookmarks_add(const char *path, const tripod_pose *pose, bool z_up, Error *error);
[[nodiscard]] bool bookmarks_remove(const char *path, const tripod_pose *pose, Error *error);
