#include "formats/gltf/gltf_buffers.h"

#include "base/array.h"
#include "formats/gltf/meshopt_decoder.h"

#include <inttypes.h>
#include <sys/stat.h>

static constexpr uint64_t MAX_STRIDE = 4096; // glTF allows 252, which some exporters exceed

struct GltfBuffer {
    char *path;     // of an external file that exists
    uint8_t *bytes; // of a data URI
    GltfSpan span;
    bool is_open;
};

uint8_t *decode_data_uri(const char *uri, size_t *size, Error *error) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        error_set(error, "uri is a data URI without a comma");
        return nullptr;
    }
    size_t length = strlen(comma + 1);
    g_autoptr(GBytes) unescaped =
        strchr(comma, '%') ? g_uri_unescape_bytes(comma + 1, -1, nullptr, nullptr) : nullptr;
    const char *data = unescaped ? g_bytes_get_data(unescaped, &length) : comma + 1;
    bool is_base64 = g_strstr_len(uri, comma - uri, ";base64") != nullptr;
    uint8_t *bytes =
        is_base64 ? array_create(length / 4 * 3 + 3, 1, error) : array_duplicate(data, length, 1, error);
    if (!bytes || !is_base64) {
        *size = length;
        return bytes;
    }
    int state = 0;
    unsigned saved_bits = 0;
    *size = g_base64_decode_step(data, length, bytes, &state, &saved_bits);
    if (state > 1) // the padding is omitted
        *size += g_base64_decode_step("==", (size_t)(4 - state), bytes + *size, &state, &saved_bits);
    return bytes;
}

bool gltf_span_slice(GltfSpan *span, uint64_t offset, uint64_t size, const char *name, Error *error) {
    if (offset + size > span->source.size)
        return FAIL(error, "it ends at byte %" PRIu64 ", but its %s ends at byte %" PRIu64, offset + size,
                    name, span->source.size);
    span->source.base_offset += offset;
    span->source.size = size;
    return true;
}

static bool open_file(GltfBuffers *buffers, const char *path) {
    if (path == buffers->open_path)
        return true;
    byte_source_close(&buffers->open_file);
    bool ok = byte_source_open(&buffers->open_file, path, buffers->document->error);
    buffers->open_path = ok ? path : nullptr;
    return ok || FAIL_IN(buffers->document->error, "%s: ", path);
}

bool gltf_span_read(GltfBuffers *buffers, const GltfSpan *span, uint64_t offset, void *bytes, size_t size) {
    Error *error = buffers->document->error;
    if (!span->path)
        return byte_source_read(&span->source, offset, bytes, size, error);
    return open_file(buffers, span->path) &&
           byte_source_read(&buffers->open_file, span->source.base_offset + offset, bytes, size, error);
}

uint8_t *gltf_span_copy(GltfBuffers *buffers, const GltfSpan *span) {
    GltfDocument *document = buffers->document;
    size_t size = span->source.size;
    g_autofree uint8_t *bytes =
        gltf_add_decoded_size(document, size) ? array_create(size, 1, document->error) : nullptr;
    return bytes && gltf_span_read(buffers, span, 0, bytes, size) ? g_steal_pointer(&bytes) : nullptr;
}

static bool locate_buffer(GltfBuffers *buffers, GltfBuffer *buffer, const char *uri) {
    GltfDocument *document = buffers->document;
    if (!*uri) {
        GlbChunk chunk;
        buffer->span = (GltfSpan){.source = document->context->source};
        return gltf_find_binary_chunk(document, &chunk) &&
               gltf_span_slice(&buffer->span, chunk.offset, chunk.size, "file", document->error);
    }
    if (is_data_uri(uri)) {
        size_t size = 0;
        buffer->bytes = decode_data_uri(uri, &size, document->error);
        buffer->span = (GltfSpan){.source = byte_source_from_memory(buffer->bytes, size)};
        return buffer->bytes != nullptr;
    }
    if (!buffer->path)
        return FAIL(document->error, "the file '%.500s' is missing; put it beside the model", uri);
    if (!open_file(buffers, buffer->path))
        return false;
    buffer->span = (GltfSpan){.source.size = buffers->open_file.size, .path = buffer->path};
    return true;
}

static bool open_buffer(GltfBuffers *buffers, uint32_t index) {
    GltfBuffer *buffer = &buffers->buffers[index];
    Error *error = buffers->document->error;
    if (buffer->is_open)
        return true;
    const JsonValue *json = json_get_element(gltf_get_value(buffers->document, "buffers"), index);
    const char *uri = json_get_string(json_get_member(json, "uri"));
    uint64_t size;
    g_clear_pointer(&buffer->bytes, free); // from a failed attempt
    if (!gltf_read_integer(json, "byteLength", 1, GLTF_MAX_BYTE_COUNT, &size, error) ||
        !locate_buffer(buffers, buffer, uri))
        return false;
    if (size > buffer->span.source.size)
        return FAIL(error,
                    "byteLength is %" PRIu64 ", but '%.100s' ends at byte %" PRIu64
                    "; it is probably truncated",
                    size, *uri ? uri : "BIN", buffer->span.source.size);
    buffer->span.source.size = size;
    buffer->is_open = true;
    return true;
}

// `json` is a buffer view or its meshopt extension, which have the same members.
static bool open_range(GltfBuffers *buffers, const JsonValue *json, GltfSpan *span) {
    Error *error = buffers->document->error;
    uint32_t index;
    uint64_t offset, size;
    if (!gltf_read_index(buffers->document, json, "buffer", "buffers", &index) ||
        !gltf_read_integer(json, "byteOffset", 0, GLTF_MAX_BYTE_COUNT, &offset, error) ||
        !gltf_read_integer(json, "byteLength", 0, GLTF_MAX_BYTE_COUNT, &size, error))
        return false;
    if (!open_buffer(buffers, index))
        return FAIL_IN(error, "buffers[%u]: ", index);
    *span = buffers->buffers[index].span;
    return gltf_span_slice(span, offset, size, "buffer", error);
}

static bool open_compressed_view(GltfBuffers *buffers, const JsonValue *json, uint32_t index,
                                 GltfSpan *span) {
    Error *error = buffers->document->error;
    uint64_t count, stride;
    if (!gltf_read_integer(json, "count", 1, UINT32_MAX, &count, error) ||
        !gltf_read_integer(json, "byteStride", 1, MESHOPT_MAX_STRIDE, &stride, error))
        return false;
    void **decoded = &buffers->decoded_views->pdata[index];
    if (!*decoded) {
        if (!open_range(buffers, json, span) || !gltf_add_decoded_size(buffers->document, count * stride))
            return false;
        g_autofree uint8_t *bytes = gltf_span_copy(buffers, span);
        g_autofree uint8_t *result = bytes ? array_create(count, stride, error) : nullptr;
        MeshoptStream stream = {bytes,
                                span->source.size,
                                count,
                                stride,
                                json_get_string(json_get_member(json, "mode")),
                                json_get_string(json_get_member(json, "filter"))};
        if (!result || !meshopt_stream_decode(&stream, result, error))
            return false;
        *decoded = g_steal_pointer(&result);
    }
    *span = (GltfSpan){.source = byte_source_from_memory(*decoded, count * stride)};
    return true;
}

bool gltf_open_buffer_view(GltfBuffers *buffers, const JsonValue *object, GltfSpan *span, uint64_t *stride) {
    GltfDocument *document = buffers->document;
    uint32_t index;
    if (!gltf_read_index(document, object, "bufferView", "bufferViews", &index))
        return false;
    const JsonValue *json = json_get_element(gltf_get_value(document, "bufferViews"), index);
    const JsonValue *meshopt = gltf_get_extension(json, "KHR_meshopt_compression");
    meshopt = meshopt ? meshopt : gltf_get_extension(json, "EXT_meshopt_compression");
    return (gltf_read_integer(json, "byteStride", 0, MAX_STRIDE, stride, document->error) &&
            (meshopt ? open_compressed_view(buffers, meshopt, index, span)
                     : open_range(buffers, json, span))) ||
           FAIL_IN(document->error, "bufferViews[%u]: ", index);
}

bool gltf_buffers_init(GltfBuffers *buffers, GltfDocument *document) {
    LoadContext *context = document->context;
    const JsonValue *array = gltf_get_value(document, "buffers");
    *buffers = (GltfBuffers){.document = document, .decoded_views = g_ptr_array_new_with_free_func(free)};
    g_ptr_array_set_size(buffers->decoded_views,
                         (int)json_get_length(gltf_get_value(document, "bufferViews")));
    buffers->buffers = array_create_zeroed(json_get_length(array), sizeof(GltfBuffer), document->error);
    if (!buffers->buffers)
        return false;
    buffers->buffer_count = json_get_length(array);
    for (uint32_t i = 0; i < buffers->buffer_count; i++) {
        const char *uri = json_get_string(json_get_member(json_get_element(array, i), "uri"));
        char **path = &buffers->buffers[i].path;
        uint32_t dependency_count = document->asset->dependency_count;
        if (*uri && !is_data_uri(uri) &&
            !file_resolver_resolve(&context->resolver, context->request->path, uri, path, document->error))
            return false;
        struct stat status;
        if (*path && document->asset->dependency_count > dependency_count && stat(*path, &status) == 0)
            gltf_add_input_size(document, (uint64_t)status.st_size);
    }
    return true;
}

void gltf_buffers_deinit(GltfBuffers *buffers) {
    for (uint32_t i = 0; i < buffers->buffer_count; i++) {
        g_free(buffers->buffers[i].path);
        free(buffers->buffers[i].bytes);
    }
    free(buffers->buffers);
    g_clear_pointer(&buffers->decoded_views, g_ptr_array_unref);
    byte_source_close(&buffers->open_file);
}
