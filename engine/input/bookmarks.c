#include "input/bookmarks.h"

#include "input/text_file.h"

#include <glib.h>
#include <stdlib.h>
#include <tripod/helpers.h>

static constexpr char FILE_ROLE[] = "the bookmark file";
static constexpr char Y_UP_COMMENT[] = " # up y";
static constexpr char Z_UP_COMMENT[] = " # up z";
static constexpr double LEVEL_TOLERANCE = 1e-4; // the sine of the roll

typedef struct BookmarkChange {
    const char *path;
    const tripod_pose *pose;
    bool is_addition, z_up;
} BookmarkChange;

char *bookmarks_get_path(const char *model_path) {
    g_autofree char *resolved = model_path ? realpath(model_path, nullptr) : nullptr;
    const char *model = resolved ? resolved : model_path ? model_path : "cube";
    g_autofree char *name = g_path_get_basename(model);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, model, -1);
    return g_strdup_printf("%s/tripod/bookmarks/%.100s-%.16s.txt", g_get_user_data_dir(), name, hash);
}

static bool is_level(const tripod_pose *pose, tripod_vec3 up) {
    return fabs(tripod_vec3_dot(tripod_pose_right(pose), up)) < LEVEL_TOLERANCE &&
           tripod_vec3_dot(tripod_pose_up(pose), up) > -LEVEL_TOLERANCE;
}

static UpAxis detect_up_axis(const char *line, const tripod_pose *pose) {
    bool y_up = g_str_has_suffix(line, Y_UP_COMMENT), z_up = g_str_has_suffix(line, Z_UP_COMMENT);
    if (!y_up && !z_up) {
        y_up = is_level(pose, (tripod_vec3){0, 1, 0});
        z_up = is_level(pose, (tripod_vec3){0, 0, 1});
    }
    if (y_up == z_up)
        return UP_FROM_FILE;
    return z_up ? UP_Z : UP_Y;
}

Script *bookmarks_read(const char *path, Error *error) {
    char *text = text_file_read_optional(path, FILE_ROLE, error);
    Script *script = text ? script_parse(path, text, strlen(text), error) : nullptr;
    g_auto(GStrv) lines = script ? g_strsplit(text, "\n", -1) : nullptr;
    for (size_t i = 0; script && i < script->event_count; i++) {
        Event *event = &script->events[i];
        if (event->kind == EVENT_BOOKMARK)
            event->code = detect_up_axis(lines[event->line - 1], &event->pose);
    }
    free(text);
    return script;
}

static char *format_bookmark(const tripod_pose *pose) {
    return script_format_event(&(Event){.kind = EVENT_BOOKMARK, .pose = *pose});
}

// Returns the line number of the first bookmark with this pose, or 0.
static uint32_t find_line_number(const Script *script, const tripod_pose *pose) {
    g_autofree char *expected = format_bookmark(pose);
    for (const Event *event = script->events; event < script->events + script->event_count; event++) {
        g_autofree char *line = event->kind == EVENT_BOOKMARK ? format_bookmark(&event->pose) : nullptr;
        if (g_strcmp0(line, expected) == 0)
            return event->line;
    }
    return 0;
}

static char *apply_change(void *context, char *old_text, Error *error) {
    const BookmarkChange *change = context;
    Script *script = script_parse(change->path, old_text, strlen(old_text), error);
    if (!script)
        return nullptr;
    uint32_t removed_line_number = change->is_addition ? 0 : find_line_number(script, change->pose);
    GString *text = g_string_new(nullptr);
    if (script->event_count == 0)
        g_string_printf(text, "0 format %d\n", SCRIPT_FORMAT_VERSION);
    script_destroy(script);

    for (uint32_t line_number = 1; old_text && *old_text; line_number++) {
        const char *line = strsep(&old_text, "\n");
        if (line_number != removed_line_number)
            g_string_append_printf(text, "%s\n", line);
    }
    if (change->is_addition) {
        g_autofree char *added = format_bookmark(change->pose);
        g_string_append_printf(text, "%s%s\n", g_strchomp(added), change->z_up ? Z_UP_COMMENT : Y_UP_COMMENT);
    }
    return g_string_free(text, FALSE);
}

bool bookmarks_add(const char *path, const tripod_pose *pose, bool z_up, Error *error) {
    return text_file_update(path, FILE_ROLE, apply_change, &(BookmarkChange){path, pose, true, z_up}, error);
}

bool bookmarks_remove(const char *path, const tripod_pose *pose, Error *error) {
    return text_file_update(path, FILE_ROLE, apply_change,
                            &(BookmarkChange){path, pose, .is_addition = false}, error);
}
