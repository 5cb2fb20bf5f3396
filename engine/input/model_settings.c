#include "input/model_settings.h"

#include "input/bookmarks.h"
#include "input/text_file.h"

#include <glib.h>
#include <stdlib.h>

static constexpr char FILE_ROLE[] = "the model's settings file";

typedef struct UpAxisChange {
    const char *path;
    bool z_up;
} UpAxisChange;

static char *get_settings_path(const char *model_path) {
    g_autofree char *path = bookmarks_get_path(model_path);
    *strrchr(path, '.') = '\0';
    return g_strconcat(path, ".settings", nullptr);
}

bool model_settings_read_up_axis(const char *model_path, UpAxis *up, Error *error) {
    g_autofree char *path = get_settings_path(model_path);
    char *text = text_file_read_optional(path, FILE_ROLE, error);
    Script *script = text ? script_parse(path, text, strlen(text), error) : nullptr;
    free(text);
    *up = UP_FROM_FILE;
    if (!script)
        return false;
    for (size_t i = 0; i < script->event_count; i++)
        if (script->events[i].kind == EVENT_UP)
            *up = script->events[i].code ? UP_Z : UP_Y;
    script_destroy(script);
    return true;
}

// A file that does not parse, such as one in a newer format, is not changed.
static char *apply_change(void *context, char *old_text, Error *error) {
    const UpAxisChange *change = context;
    Script *script = script_parse(change->path, old_text, strlen(old_text), error);
    if (!script)
        return nullptr;
    GString *text = g_string_new(nullptr);
    if (script->event_count == 0)
        g_string_printf(text, "0 format %d\n", SCRIPT_FORMAT_VERSION);
    const Event *event = script->events, *end = event + script->event_count;
    for (uint32_t line_number = 1; old_text && *old_text; line_number++) {
        const char *line = strsep(&old_text, "\n");
        bool has_event = event < end && event->line == line_number;
        if (!has_event || event->kind != EVENT_UP)
            g_string_append_printf(text, "%s\n", line);
        event += has_event;
    }
    g_autofree char *added = script_format_event(
        &(Event){.time = script_get_duration(script), .kind = EVENT_UP, .code = change->z_up});
    script_destroy(script);
    return g_string_free(g_string_append(text, added), FALSE);
}

bool model_settings_write_up_axis(const char *model_path, bool z_up, Error *error) {
    g_autofree char *path = get_settings_path(model_path);
    return text_file_update(path, FILE_ROLE, apply_change, &(UpAxisChange){path, z_up}, error);
}
