// Allocation of arrays whose size depends on a file's content. Release all of them with free().
#pragma once

#include "base/error.h"

#include <stddef.h>

// These return nullptr with ERROR_OUT_OF_MEMORY on failure or overflow. A `count` of 0 succeeds.
[[nodiscard]] void *array_create(size_t count, size_t element_size, Error *error);
[[nodiscard]] void *array_create_zeroed(size_t count, size_t element_size, Error *error);
[[nodiscard]] void *array_duplicate(const void *elements, size_t count, size_t element_size, Error *error);

// `address` points to the array's pointer, which is unchanged on failure.
[[nodiscard]] bool array_resize(void *address, size_t count, size_t element_size, Error *error);

// Ensures `*capacity >= count`, growing by a factor of at least 1.5.
[[nodiscard]] bool array_reserve(void *address, size_t *capacity, size_t count, size_t element_size,
                                 Error *error);
