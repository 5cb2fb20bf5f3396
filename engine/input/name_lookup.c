#include "input/name_lookup.h"

#include "base/text.h"

#include <glib.h>

static constexpr size_t MAX_LISTED_NAME_COUNT = 16;
static constexpr size_t MAX_QUOTED_LENGTH = 60;

bool lookup_name(const char *kind, const char *name, const char *const *names, size_t name_count,
                 size_t *index, Error *error) {
    for (*index = 0; *index < name_count; ++*index)
        if (g_ascii_strcasecmp(name, names[*index]) == 0)
            return true;

    g_autofree char *truncated = g_strndup(name, MAX_QUOTED_LENGTH);
    const char *closest = text_find_closest_match(truncated, names, name_count);
    if (closest)
        return FAIL(error, "unknown %s '%s'; did you mean '%s'?", kind, truncated, closest);
    error_set(error, "unknown %s '%s'", kind, truncated);
    for (size_t i = 0; name_count <= MAX_LISTED_NAME_COUNT && i < name_count; i++) {
        g_strlcat(error->message, i == 0 ? "; choose from " : ", ", sizeof error->message);
        g_strlcat(error->message, names[i], sizeof error->message);
    }
    return false;
}
