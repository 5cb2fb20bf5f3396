// A viewport's bookmarks. The rig has a copy for its controllers, and these fail only if that runs out of
// memory.
#pragma once

#include "session/viewport.h"

[[nodiscard]] bool viewport_append_bookmark(Viewport *viewport, const tripod_pose *pose, UpAxis up,
                                            Error *error);
[[nodiscard]] bool viewport_clear_bookmarks(Viewport *viewport, Error *error);

// The up axis of the bookmark that `action` would visit; UP_FROM_FILE if that is unknown, or if it visits
// none.
UpAxis viewport_get_destination_up_axis(const Viewport *viewport, Action action);

typedef struct BookmarkResult {
    bool has_pose; // false if the action had no bookmark to use
    tripod_pose pose;
} BookmarkResult;

// `action` is one of ACTION_ADD_BOOKMARK to ACTION_NEXT_BOOKMARK. `result` is the bookmark that it added,
// removed or visited.
[[nodiscard]] bool viewport_perform_bookmark_action(Viewport *viewport, Action action, BookmarkResult *result,
                                                    Error *error);
