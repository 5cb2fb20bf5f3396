// The JSON of a glTF or GLB file, with checked access to its integers and a limit on the decoded size.
#pragma once

#include "formats/common/load_context.h"
#include "formats/gltf/json_document.h"

// For `return ok || FAIL_IN(error, "nodes[%u].", index)`: prepends the location to the existing error.
#define FAIL_IN(error, ...) (error_prepend(error, __VA_ARGS__), false)

typedef struct GlbChunk {
    uint64_t offset, size; // of its data
} GlbChunk;

typedef struct GltfDocument {
    LoadContext *context;
    SceneAsset *asset;
    Error *error;
    JsonDocument json;
    uint64_t binary_chunk_offset; // of its header; 0 unless the file is GLB
    uint64_t decoded_size, max_decoded_size;
} GltfDocument;

// Parses the context's source, and checks the version and the required extensions. Call gltf_document_deinit
// even after a failure.
[[nodiscard]] bool gltf_document_init(GltfDocument *document, LoadContext *context);
void gltf_document_deinit(GltfDocument *document);

[[nodiscard]] bool gltf_find_binary_chunk(const GltfDocument *document, GlbChunk *chunk);

// Raises `max_decoded_size` and the process's resource limits for an input file of `size` bytes.
void gltf_add_input_size(GltfDocument *document, uint64_t size);

// Call it before allocating `size` bytes. Compression, sparse accessors and reuse let a small file describe
// any amount of data, so this fails above `max_decoded_size`.
[[nodiscard]] bool gltf_add_decoded_size(GltfDocument *document, uint64_t size);

// For invalid data that the geometry does not need: converts the document's error to a warning that starts
// with `consequence`. Returns false, and keeps the error, if it is a cancellation or a failed allocation.
[[nodiscard]] bool gltf_convert_error_to_warning(GltfDocument *document, const char *consequence);

// Adds the member "name" of `element` to the asset's names.
[[nodiscard]] bool gltf_add_name(const GltfDocument *document, const JsonValue *element, uint32_t *offset);

// A value by its path from the root, such as "nodes".
static inline const JsonValue *gltf_get_value(const GltfDocument *document, const char *path) {
    return json_find_path(document->json.values, path);
}

static inline const JsonValue *gltf_get_extension(const JsonValue *object, const char *name) {
    return json_get_member(json_get_member(object, "extensions"), name);
}

// NO_INDEX unless `value` is an index into `array`.
static inline uint32_t gltf_find_index(const JsonValue *value, const JsonValue *array) {
    double number = json_get_number(value, -1);
    return number >= 0 && number < json_get_length(array) && number == (uint32_t)number ? (uint32_t)number
                                                                                        : NO_INDEX;
}

// The element that `value` indexes in the array at `array_path`, or nullptr.
static inline const JsonValue *gltf_find_element(const GltfDocument *document, const char *array_path,
                                                 const JsonValue *value) {
    const JsonValue *array = gltf_get_value(document, array_path);
    return json_get_element(array, gltf_find_index(value, array));
}

// Fails unless `value`, which messages call `name`, is an index into the array at `array_path`.
[[nodiscard]] bool gltf_convert_index(const GltfDocument *document, const JsonValue *value, const char *name,
                                      const char *array_path, uint32_t *index);

// The same for a member of `object`.
[[nodiscard]] static inline bool gltf_read_index(const GltfDocument *document, const JsonValue *object,
                                                 const char *key, const char *array_path, uint32_t *index) {
    return gltf_convert_index(document, json_get_member(object, key), key, array_path, index);
}

constexpr uint64_t GLTF_MAX_BYTE_COUNT = 1ull << 48;

// Reads an integer in [minimum, maximum], in any notation. A missing member is 0.
[[nodiscard]] bool gltf_read_integer(const JsonValue *object, const char *key, uint64_t minimum,
                                     uint64_t maximum, uint64_t *result, Error *error);
