// The text form of one event. Parsing and formatting share one table, so that they stay inverses.
#pragma once

#include "base/error.h"
#include "input/event.h"

#include <glib.h>

// Parses a line without its comment and '\n'. It splits `line` in place, and `event->text` points into it.
[[nodiscard]] bool event_parse(char *line, Event *event, Error *error);

// Appends the event without a '\n'.
void event_format(const Event *event, GString *line);
