#include "formats/gltf/json_document.h"

#include "base/array.h"
#include "formats/gltf/json_parser.h"

#include <glib.h>
#include <inttypes.h>

// Every key and value but the root follows one of these delimiters.
static size_t count_delimiters(const char *text, size_t size) {
    constexpr size_t BLOCK_SIZE = 240;
    size_t count = 0;
    for (size_t begin = 0; begin < size; begin += BLOCK_SIZE) {
        uint8_t block_count = 0; // a byte-sized sum vectorises best
        for (size_t i = begin; i < MIN(size, begin + BLOCK_SIZE); i++)
            block_count += (text[i] == ',') | (text[i] == ':') | (text[i] == '[') | (text[i] == '{');
        count += block_count;
    }
    return count;
}

// `text` is padded as JsonParseParams requires. `file_offset` is that of its first byte.
static bool parse_text(JsonDocument *document, const char *text, size_t size, uint64_t file_offset,
                       Error *error) {
    const char *last_brace = memrchr(text, '}', size);
    JsonParseParams params = {.text = text,
                              .size = last_brace ? (size_t)(last_brace - text) + 1 : size,
                              .value_capacity = count_delimiters(text, size) + 1};
    params.values = document->values = array_create(params.value_capacity, sizeof(JsonValue), error);
    params.strings = document->strings = array_create(size + JSON_PADDING_SIZE, 1, error);
    size_t offset = SIZE_MAX, line = 1;
    if (params.values && params.strings && json_parse_object(&params, &offset, error))
        return true;
    if (offset == SIZE_MAX)
        return false;
    offset = offset < params.size ? offset : size;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    error_prepend(error, "line %zu, byte %" PRIu64 ": ", line, file_offset + offset);
    return false;
}

bool json_document_init(JsonDocument *document, const ByteSource *source, uint64_t offset, size_t size,
                        Error *error) {
    *document = (JsonDocument){};
    g_autofree char *text = array_create_zeroed(size + JSON_PADDING_SIZE, 1, error);
    if (!text || !byte_source_read(source, offset, text, size, error))
        return false;
    if (parse_text(document, text, size, source->base_offset + offset, error))
        return true;
    if (g_utf8_validate(text, -1, nullptr))
        return false;
    json_document_deinit(document);
    *error = (Error){};
    g_autofree char *valid_text = g_utf8_make_valid(text, -1);
    g_autofree char *padded_text = g_strdup_printf("%s%*s", valid_text, (int)JSON_PADDING_SIZE, "");
    return parse_text(document, padded_text, strlen(valid_text), source->base_offset + offset, error);
}

void json_document_deinit(JsonDocument *document) {
    g_clear_pointer(&document->values, free);
    g_clear_pointer(&document->strings, free);
}
