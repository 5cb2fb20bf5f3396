// Input scripts: one event per line, as its time, name and arguments. docs/scripts.md is the reference.
#pragma once

#include "base/error.h"
#include "input/event.h"

#include <stddef.h>

constexpr int SCRIPT_FORMAT_VERSION = 1;

typedef struct Script {
    char *name;    // for messages
    char *text;    // Event.text points into it
    Event *events; // in order of time; only the last can be EVENT_END
    size_t event_count;
    size_t setup_count; // the number of events before EVENT_START
    bool has_frames;    // it has EVENT_FRAME, so it specifies its own frame times
} Script;

// A syntax error starts with "NAME:LINE: ".
[[nodiscard]] Script *script_read(const char *path, Error *error);
[[nodiscard]] Script *script_parse(const char *name, const char *bytes, size_t size, Error *error);

// Accepts nullptr.
void script_destroy(Script *script);

// The time of the last event.
double script_get_duration(const Script *script);

// Whether it has the starting state that --record writes.
static inline bool script_is_recording(const Script *script) {
    return script->setup_count > 0;
}

// Returns the first EVENT_SIZE if that is at time 0 and at least 1 by 1, otherwise nullptr.
const Event *script_get_initial_size(const Script *script);

// Returns the line, with its '\n', that parses to exactly `event`. Free it with g_free.
char *script_format_event(const Event *event);
