// Builds JSON with one out-of-memory check at the end. Like json_pack, each function takes ownership of its
// value and propagates nullptr: on failure it frees the container and sets the pointer to nullptr.
#pragma once

#include <glib.h>
#include <jansson.h>

static inline void json_append_element(json_t **array, json_t *element) {
    if (json_array_append_new(*array, element) != 0)
        g_clear_pointer(array, json_decref);
}

static inline void json_set_member(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0)
        g_clear_pointer(object, json_decref);
}
