#pragma once

#include "base/error.h"

#include <stddef.h>

// Finds `name` in `names`, ignoring case. The error calls it an unknown `kind`, and suggests the closest name
// or lists all names if they are few.
[[nodiscard]] bool lookup_name(const char *kind, const char *name, const char *const *names,
                               size_t name_count, size_t *index, Error *error);
