#include "input/script.h"

#include "base/array.h"
#include "input/event_syntax.h"
#include "input/number_text.h"
#include "input/text_file.h"

#include <math.h>
#include <stdlib.h>

static constexpr double MAX_DURATION = 1e7; // seconds
static constexpr double MAX_SPEED = 1000;
static constexpr double TIME_EPSILON = 1e-9; // accumulated times may be out of order by this much

static bool validate_event(const Script *script, const Event *event, Error *error) {
    if (event->time + (event->kind == EVENT_STALL ? event->value : 0) > MAX_DURATION)
        return FAIL(error, "the time exceeds the maximum of %.0f seconds", MAX_DURATION);
    if (event->kind == EVENT_FORMAT && event->value > SCRIPT_FORMAT_VERSION)
        return FAIL(error, "this is format %g, and this tripod reads format %d; use a newer tripod",
                    event->value, SCRIPT_FORMAT_VERSION);
    if (event->kind == EVENT_SPEED && fabs(event->value) > MAX_SPEED)
        return FAIL(error, "the speed is %g; the range is %g to %g", event->value, -MAX_SPEED, MAX_SPEED);
    double previous_time = script_get_duration(script);
    if (event->time < previous_time - TIME_EPSILON)
        return FAIL(error, "the time %s is before the previous event's, %s; sort the lines by time",
                    format_number(event->time).text, format_number(previous_time).text);
    return true;
}

static bool append_event(Script *script, size_t *capacity, Event event, Error *error) {
    if (!array_reserve(&script->events, capacity, script->event_count + 1, sizeof event, error))
        return false;
    event.time = fmax(event.time, script_get_duration(script));
    if (event.kind == EVENT_START && event.time == 0)
        script->setup_count = script->event_count;
    script->has_frames |= event.kind == EVENT_FRAME;
    script->events[script->event_count++] = event;
    return true;
}

// Takes ownership of `text`.
static Script *parse_lines(const char *name, char *text, Error *error) {
    Script *script = g_new(Script, 1);
    *script = (Script){.name = g_strdup(name), .text = text};
    size_t capacity = 0;
    for (uint32_t line_number = 1; text; line_number++) {
        char *line = strsep(&text, "\n");
        line[strcspn(line, "#")] = '\0';
        if (!*g_strchug(line))
            continue;
        Event event = {.line = line_number};
        if (!event_parse(line, &event, error) || !validate_event(script, &event, error) ||
            !append_event(script, &capacity, event, error)) {
            error_prepend(error, "%s:%u: ", name, line_number);
            script_destroy(script);
            return nullptr;
        }
        if (event.kind == EVENT_END)
            break;
    }
    return script;
}

Script *script_read(const char *path, Error *error) {
    char *text = text_file_read(path, "the script", error);
    return text ? parse_lines(path, text, error) : nullptr;
}

Script *script_parse(const char *name, const char *bytes, size_t size, Error *error) {
    char *text = text_file_decode(bytes, size, error);
    if (text)
        return parse_lines(name, text, error);
    error_prepend(error, "%s: ", name);
    return nullptr;
}

void script_destroy(Script *script) {
    if (!script)
        return;
    free(script->events);
    free(script->text);
    g_free(script->name);
    g_free(script);
}

double script_get_duration(const Script *script) {
    return script->event_count ? script->events[script->event_count - 1].time : 0;
}

const Event *script_get_initial_size(const Script *script) {
    for (size_t i = 0; i < script->event_count && script->events[i].time == 0; i++) {
        const Event *event = &script->events[i];
        if (event->kind == EVENT_SIZE)
            return event->point.x >= 1 && event->point.y >= 1 ? event : nullptr;
    }
    return nullptr;
}

char *script_format_event(const Event *event) {
    GString *line = g_string_new(nullptr);
    event_format(event, line);
    return g_string_free(g_string_append_c(line, '\n'), FALSE);
}
