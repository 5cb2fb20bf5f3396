#include "formats/gltf/meshopt_decoder.h"

#include "formats/gltf/meshopt_attribute_codec.h"

#include <glib.h>
#include <meshoptimizer.h>

// Converts YCoCg and alpha to normalised RGBA. The highest set bit of the alpha gives the precision.
static void decode_color_filter(void *elements, size_t count, size_t stride) {
    bool is_wide = stride == 8;
    uint8_t *bytes = elements;
    uint16_t *shorts = elements;
    int max_value = is_wide ? UINT16_MAX : UINT8_MAX, sign_bit = max_value / 2 + 1;
    for (size_t first = 0; first < 4 * count; first += 4) {
        int input[4];
        for (size_t i = 0; i < 4; i++)
            input[i] = is_wide ? shorts[first + i] : bytes[first + i];
        int y = input[0], co = (input[1] ^ sign_bit) - sign_bit, cg = (input[2] ^ sign_bit) - sign_bit;
        int one = (1 << g_bit_storage((gulong)input[3])) - 1, alpha = input[3] & one >> 1;
        const int rgba[] = {y + co - cg, y + cg, y - co - cg, alpha << 1 | (alpha & 1)};
        for (size_t i = 0; i < 4; i++) {
            unsigned value = ((unsigned)CLAMP(rgba[i], 0, one) * max_value + one / 2) / one;
            if (is_wide)
                shorts[first + i] = (uint16_t)value;
            else
                bytes[first + i] = (uint8_t)value;
        }
    }
}

static bool apply_filter(const MeshoptStream *stream, uint8_t *result, Error *error) {
    static const struct {
        const char *name;
        size_t min_stride, max_stride;
        void (*decode)(void *elements, size_t count, size_t stride);
    } FILTERS[] = {
        {"OCTAHEDRAL", 4, 8, meshopt_decodeFilterOct},
        {"QUATERNION", 8, 8, meshopt_decodeFilterQuat},
        {"EXPONENTIAL", 4, MESHOPT_MAX_STRIDE, meshopt_decodeFilterExp},
        {"COLOR", 4, 8, decode_color_filter},
    };
    if (!*stream->filter || strcmp(stream->filter, "NONE") == 0)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++) {
        if (strcmp(stream->filter, FILTERS[i].name) != 0)
            continue;
        if (stream->stride < FILTERS[i].min_stride || stream->stride > FILTERS[i].max_stride)
            return FAIL(error, "byteStride is %zu; the %s filter needs %zu to %zu", stream->stride,
                        FILTERS[i].name, FILTERS[i].min_stride, FILTERS[i].max_stride);
        FILTERS[i].decode(result, stream->count, stream->stride);
        return true;
    }
    return FAIL(error, "filter '%.40s' is unknown", stream->filter);
}

// meshoptimizer asserts the conditions that are checked here.
bool meshopt_stream_decode(const MeshoptStream *stream, uint8_t *result, Error *error) {
    size_t count = stream->count, stride = stream->stride;
    bool is_attributes = strcmp(stream->mode, "ATTRIBUTES") == 0;
    bool is_triangles = strcmp(stream->mode, "TRIANGLES") == 0;
    if (!is_attributes && !is_triangles && strcmp(stream->mode, "INDICES") != 0)
        return FAIL(error, "mode '%.40s' is unknown", stream->mode);
    if (is_attributes ? stride % 4 != 0 : stride != 2 && stride != 4)
        return FAIL(error, "byteStride is %zu; the %s mode needs %s", stride, stream->mode,
                    is_attributes ? "a multiple of 4" : "2 or 4");
    if (is_triangles && count % 3 != 0)
        return FAIL(error, "count is %zu; the TRIANGLES mode needs a multiple of 3", count);
    bool ok;
    if (is_attributes && stream->size > 0 && stream->bytes[0] == MESHOPT_ATTRIBUTE_HEADER_V1)
        ok = meshopt_decode_attributes_v1(result, count, stride, stream->bytes, stream->size);
    else
        ok = (is_attributes ? meshopt_decodeVertexBuffer
              : is_triangles
                  ? meshopt_decodeIndexBuffer
                  : meshopt_decodeIndexSequence)(result, count, stride, stream->bytes, stream->size) == 0;
    if (!ok)
        return FAIL(error, "the compressed data is corrupt or truncated");
    return !is_attributes || apply_filter(stream, result, error);
}
