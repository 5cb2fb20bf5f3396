// Decodes the streams of EXT_meshopt_compression and KHR_meshopt_compression. meshoptimizer 0.18 decodes the
// former. Version 1 of the attribute codec and the colour filter follow the latter's specification.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

constexpr size_t MESHOPT_MAX_STRIDE = 256;

typedef struct MeshoptStream {
    const uint8_t *bytes;
    size_t size;
    size_t count, stride;      // of the decoded elements; the stride is in [1, MESHOPT_MAX_STRIDE]
    const char *mode, *filter; // as in the JSON; the filter may be ""
} MeshoptStream;

// Writes `count * stride` bytes to `result`, which comes from malloc.
[[nodiscard]] bool meshopt_stream_decode(const MeshoptStream *stream, uint8_t *result, Error *error);
