// The C interface to simdjson. It builds a JsonValue tree in the caller's memory.
#pragma once

#include "base/error.h"
#include "formats/gltf/json_value.h"

constexpr size_t JSON_PADDING_SIZE = 64;

typedef struct JsonParseParams {
    const char *text; // followed by JSON_PADDING_SIZE readable bytes
    size_t size;
    JsonValue *values; // one for each key and value in the text
    size_t value_capacity;
    char *strings; // `size + JSON_PADDING_SIZE` bytes
} JsonParseParams;

// Parses an object into `values[0]`, omitting every member named "extras", which glTF reserves for other
// applications. On failure `*error_offset` is set if the position is known.
[[nodiscard]] bool json_parse_object(const JsonParseParams *params, size_t *error_offset, Error *error);
