// The bytes of buffers and buffer views. Files are read in pieces on demand, so a buffer is never wholly in
// memory, and one that nothing uses may be missing.
#pragma once

#include "formats/gltf/gltf_document.h"

// A range of the model, of memory, or of an external file.
typedef struct GltfSpan {
    ByteSource source; // borrowed
    const char *path;  // of an external file, which is opened when it is read; otherwise nullptr
} GltfSpan;

typedef struct GltfBuffer GltfBuffer;

typedef struct GltfBuffers {
    GltfDocument *document;
    GltfBuffer *buffers;
    uint32_t buffer_count;
    GPtrArray *decoded_views; // parallel to bufferViews; nullptr for one that is not decompressed
    const char *open_path;    // only one file is open, since a model may have thousands
    ByteSource open_file;
} GltfBuffers;

// Records the external buffers as dependencies. Call gltf_buffers_deinit even after a failure.
[[nodiscard]] bool gltf_buffers_init(GltfBuffers *buffers, GltfDocument *document);

// Accepts a zeroed struct.
void gltf_buffers_deinit(GltfBuffers *buffers);

// Opens the view that the member "bufferView" of `object` indexes, and decompresses it if necessary.
// `*stride` is 0 if the view has none.
[[nodiscard]] bool gltf_open_buffer_view(GltfBuffers *buffers, const JsonValue *object, GltfSpan *span,
                                         uint64_t *stride);

// The range must lie within the span.
[[nodiscard]] bool gltf_span_read(GltfBuffers *buffers, const GltfSpan *span, uint64_t offset, void *bytes,
                                  size_t size);

// Release the result with free().
[[nodiscard]] uint8_t *gltf_span_copy(GltfBuffers *buffers, const GltfSpan *span);

// Fails unless [offset, offset + size) lies within the span, which messages call `name`.
[[nodiscard]] bool gltf_span_slice(GltfSpan *span, uint64_t offset, uint64_t size, const char *name,
                                   Error *error);

static inline bool is_data_uri(const char *uri) {
    return g_ascii_strncasecmp(uri, "data:", strlen("data:")) == 0;
}

// Decodes base64 or percent-encoded data. Release the result with free().
[[nodiscard]] uint8_t *decode_data_uri(const char *uri, size_t *size, Error *error);
