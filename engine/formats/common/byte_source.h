// Random access to the bytes of a file or a memory buffer. Files are read and never mapped, so one that is
// truncated during the load gives an error instead of SIGBUS.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct ByteSource {
    const char *bytes; // nullptr for a file
    bool is_file;
    int descriptor;
    uint64_t base_offset; // of the source's byte 0 within the file or buffer
    uint64_t size;
    char *decoded_text; // owns `bytes` after a conversion from UTF-16
} ByteSource;

// Borrows `bytes`.
static inline ByteSource byte_source_from_memory(const void *bytes, size_t size) {
    return (ByteSource){.bytes = bytes, .size = size};
}

// Accepts only regular files, since the others could block indefinitely. Zeroes `source` on failure.
[[nodiscard]] bool byte_source_open(ByteSource *source, const char *path, Error *error);

// Accepts a zeroed source.
void byte_source_close(ByteSource *source);

// The range must lie within `source->size`.
[[nodiscard]] bool byte_source_read(const ByteSource *source, uint64_t offset, void *bytes, size_t size,
                                    Error *error);

// Returns a NUL-terminated copy of a range. Release it with free().
[[nodiscard]] char *byte_source_copy(const ByteSource *source, uint64_t offset, size_t size, Error *error);

// Makes the source UTF-8 without a byte order mark. Only UTF-16 is copied into memory.
[[nodiscard]] bool byte_source_decode_text(ByteSource *source, Error *error);
