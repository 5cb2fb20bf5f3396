// The one place where bytes become UTF-8. Text is UTF-8, or UTF-16 if it starts with that byte order mark.
#pragma once

#include "base/error.h"

#include <stddef.h>

constexpr size_t MAX_BYTE_ORDER_MARK_SIZE = 3;

typedef struct ByteOrderMark {
    size_t size;   // in bytes; 0 if there is none
    bool is_utf16; // otherwise the bytes after the mark need no conversion, and can be streamed
} ByteOrderMark;

ByteOrderMark text_read_byte_order_mark(const char *bytes, size_t size);

// Returns NUL-terminated UTF-8 without the byte order mark, and its length in `text_size`. Release it with
// free(). Fails on invalid UTF-16. UTF-8 is not validated, so file names and comments keep their bytes.
[[nodiscard]] char *text_decode_bytes(const char *bytes, size_t size, size_t *text_size, Error *error);

// Converts a file name that a Windows program wrote. Fails on a byte that Windows-1252 leaves undefined.
// Release the result with free().
[[nodiscard]] char *text_decode_windows_1252(const char *name, Error *error);

// Equal for names that Windows or macOS treats as the same. Release the result with g_free().
[[nodiscard]] char *text_fold_file_name(const char *name);
