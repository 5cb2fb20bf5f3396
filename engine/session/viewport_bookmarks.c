#include "session/viewport_bookmarks.h"

static bool report_out_of_memory(const Viewport *viewport, Error *error) {
    return FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY, "out of memory for %u bookmarks",
                          viewport->bookmarks->len);
}

static bool copy_bookmarks_to_rig(Viewport *viewport, Error *error) {
    const GArray *bookmarks = viewport->bookmarks;
    return tripod_rig_set_bookmarks(viewport->rig, (const tripod_pose *)bookmarks->data, bookmarks->len) ||
           report_out_of_memory(viewport, error);
}

bool viewport_append_bookmark(Viewport *viewport, const tripod_pose *pose, UpAxis up, Error *error) {
    g_array_append_val(viewport->bookmark_up_axes, up);
    g_array_append_vals(viewport->bookmarks, pose, 1);
    return tripod_rig_add_bookmark(viewport->rig, pose) || report_out_of_memory(viewport, error);
}

bool viewport_clear_bookmarks(Viewport *viewport, Error *error) {
    g_array_set_size(viewport->bookmarks, 0);
    g_array_set_size(viewport->bookmark_up_axes, 0);
    viewport->bookmark_number = 0;
    return copy_bookmarks_to_rig(viewport, error);
}

static BookmarkResult get_current_bookmark(const Viewport *viewport) {
    return (BookmarkResult){true,
                            g_array_index(viewport->bookmarks, tripod_pose, viewport->bookmark_number - 1)};
}

// The 1-based number of the bookmark that `action` would visit, or 0.
static size_t get_destination_number(const Viewport *viewport, Action action) {
    size_t count = viewport->bookmarks->len, number = viewport->bookmark_number;
    if (action == ACTION_PREVIOUS_BOOKMARK)
        return number > 1 ? number - 1 : count;
    return action == ACTION_NEXT_BOOKMARK && count > 0 ? number % count + 1 : 0;
}

UpAxis viewport_get_destination_up_axis(const Viewport *viewport, Action action) {
    size_t number = get_destination_number(viewport, action);
    return number > 0 ? g_array_index(viewport->bookmark_up_axes, UpAxis, number - 1) : UP_FROM_FILE;
}

bool viewport_perform_bookmark_action(Viewport *viewport, Action action, BookmarkResult *result,
                                      Error *error) {
    size_t count = viewport->bookmarks->len, number = viewport->bookmark_number;
    *result = (BookmarkResult){};
    if (action == ACTION_ADD_BOOKMARK) {
        *result = (BookmarkResult){true, tripod_rig_pose(viewport->rig)};
        viewport->bookmark_number = count + 1;
        return viewport_append_bookmark(viewport, &result->pose, viewport->z_up ? UP_Z : UP_Y, error);
    }
    if (action == ACTION_REMOVE_BOOKMARK && number > 0) {
        *result = get_current_bookmark(viewport);
        g_array_remove_index(viewport->bookmarks, (guint)number - 1);
        g_array_remove_index(viewport->bookmark_up_axes, (guint)number - 1);
        viewport->bookmark_number = 0;
        return copy_bookmarks_to_rig(viewport, error);
    }
    size_t destination = get_destination_number(viewport, action);
    if (destination > 0) {
        viewport->bookmark_number = destination;
        *result = get_current_bookmark(viewport);
        viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_FLY, .pose = result->pose});
    }
    return true;
}
