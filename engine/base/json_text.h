// Users' text in JSON. It is header-only, so that only modules that write JSON link jansson.
#pragma once

#include "base/text.h"

#include <glib.h>
#include <jansson.h>

// A JSON string of text_sanitize(text); "" for nullptr.
static inline json_t *json_create_sanitized_string(const char *text) {
    g_autofree char *sanitized = text_sanitize(text ? text : "", false);
    return json_string(sanitized);
}
