// Owns the JsonValue tree of a range of a file.
#pragma once

#include "formats/common/byte_source.h"
#include "formats/gltf/json_value.h"

typedef struct JsonDocument {
    JsonValue *values; // the first is the root object
    char *strings;
} JsonDocument;

// Ignores padding after the object, and replaces invalid UTF-8, which some Windows exporters write in names.
// Call json_document_deinit even after a failure.
[[nodiscard]] bool json_document_init(JsonDocument *document, const ByteSource *source, uint64_t offset,
                                      size_t size, Error *error);

void json_document_deinit(JsonDocument *document);
