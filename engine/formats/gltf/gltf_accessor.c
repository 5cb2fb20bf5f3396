#include "formats/gltf/gltf_accessor.h"

#include "base/array.h"
#include "formats/common/model_limits.h"

#include <inttypes.h>

static constexpr size_t CHUNK_SIZE = 1 << 16; // bytes are converted while they are in the cache

static uint32_t get_column_size(const GltfAccessor *accessor) {
    uint32_t size = accessor->row_count * gltf_get_component_size(accessor->component_type);
    return accessor->row_count < accessor->component_count ? (size + 3) / 4 * 4 : size;
}

static uint32_t get_element_size(const GltfAccessor *accessor) {
    return accessor->component_count / accessor->row_count * get_column_size(accessor);
}

// Reads as many of `*count` elements as fit in `chunk`, and sets `*count` to their number.
static bool read_chunk(const GltfAccessor *accessor, size_t first, size_t *count, uint8_t chunk[CHUNK_SIZE]) {
    *count = MIN(*count, CHUNK_SIZE / accessor->stride);
    return gltf_span_read(accessor->buffers, &accessor->span, first * accessor->stride, chunk,
                          (*count - 1) * accessor->stride + get_element_size(accessor));
}

// Converts `count` unaligned values of `Type`, which are `stride` bytes apart.
#define CONVERT_VALUES(Type, bytes, stride, count, result, result_stride)                                    \
    for (size_t value_index = 0; value_index < (count); value_index++) {                                     \
        Type value;                                                                                          \
        memcpy(&value, (bytes) + value_index * (stride), sizeof value);                                      \
        (result)[value_index * (result_stride)] = value;                                                     \
    }

static void convert_component(const GltfAccessor *accessor, const uint8_t *bytes, size_t count,
                              double *restrict values, size_t value_stride) {
    static constexpr double MAX_VALUES[] = {INT8_MAX,   UINT8_MAX, INT16_MAX,
                                            UINT16_MAX, INT32_MAX, UINT32_MAX};
    size_t stride = accessor->stride;
    switch (accessor->component_type) {
    case GLTF_NO_COMPONENT_TYPE: return;
    case GLTF_BYTE: CONVERT_VALUES(int8_t, bytes, stride, count, values, value_stride) break;
    case GLTF_UNSIGNED_BYTE: CONVERT_VALUES(uint8_t, bytes, stride, count, values, value_stride) break;
    case GLTF_SHORT: CONVERT_VALUES(int16_t, bytes, stride, count, values, value_stride) break;
    case GLTF_UNSIGNED_SHORT: CONVERT_VALUES(uint16_t, bytes, stride, count, values, value_stride) break;
    case GLTF_INT: CONVERT_VALUES(int32_t, bytes, stride, count, values, value_stride) break;
    case GLTF_UNSIGNED_INT: CONVERT_VALUES(uint32_t, bytes, stride, count, values, value_stride) break;
    case GLTF_FLOAT: CONVERT_VALUES(float, bytes, stride, count, values, value_stride) return;
    }
    for (size_t i = 0; accessor->is_normalized && i < count * value_stride; i += value_stride)
        values[i] = MAX(values[i] / MAX_VALUES[accessor->component_type - GLTF_BYTE], -1);
}

bool gltf_accessor_read(const GltfAccessor *accessor, size_t first, size_t count,
                        GltfDestination destination) {
    uint8_t chunk[CHUNK_SIZE];
    for (size_t offset = 0, chunk_count; offset < count; offset += chunk_count) {
        chunk_count = count - offset;
        if (!read_chunk(accessor, first + offset, &chunk_count, chunk))
            return false;
        for (uint32_t i = 0; i < accessor->component_count; i++) {
            size_t byte_offset = i / accessor->row_count * get_column_size(accessor) +
                                 i % accessor->row_count * gltf_get_component_size(accessor->component_type);
            convert_component(accessor, chunk + byte_offset, chunk_count,
                              destination.values + offset * destination.element_stride +
                                  i * destination.component_stride,
                              destination.element_stride);
        }
    }
    return true;
}

bool gltf_accessor_read_floats(const GltfAccessor *accessor, size_t first, size_t count, float *values) {
    double batch[CHUNK_SIZE / sizeof(double)];
    size_t width = accessor->component_count;
    for (size_t offset = 0, batch_count; offset < count; offset += batch_count) {
        batch_count = MIN(count - offset, G_N_ELEMENTS(batch) / width);
        if (!gltf_accessor_read(accessor, first + offset, batch_count, (GltfDestination){batch, width, 1}))
            return false;
        for (size_t i = 0; i < batch_count * width; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): gltf_accessor_read wrote these elements
            if (!isfinite(batch[i]))
                return FAIL(accessor->buffers->document->error, "element %zu is not finite",
                            first + offset + i / width);
            values[offset * width + i] = (float)batch[i];
        }
    }
    return true;
}

bool gltf_accessor_read_indices(const GltfAccessor *accessor, size_t count, uint32_t *indices) {
    if (accessor->component_count != 1 || accessor->component_type == GLTF_FLOAT)
        return FAIL(accessor->buffers->document->error, "the indices are not scalar integers");
    size_t size = gltf_get_component_size(accessor->component_type), stride = accessor->stride;
    if (size == sizeof *indices && stride == size)
        return gltf_span_read(accessor->buffers, &accessor->span, 0, indices, count * size);
    uint8_t chunk[CHUNK_SIZE];
    for (size_t first = 0, chunk_count; first < count; first += chunk_count) {
        chunk_count = count - first;
        if (!read_chunk(accessor, first, &chunk_count, chunk))
            return false;
        if (size == 1) {
            CONVERT_VALUES(uint8_t, chunk, stride, chunk_count, indices + first, 1)
        } else if (stride == 2) { // a constant stride vectorises
            CONVERT_VALUES(uint16_t, chunk, 2, chunk_count, indices + first, 1)
        } else if (size == 2) {
            CONVERT_VALUES(uint16_t, chunk, stride, chunk_count, indices + first, 1)
        } else {
            CONVERT_VALUES(uint32_t, chunk, stride, chunk_count, indices + first, 1)
        }
    }
    return true;
}

bool gltf_accessor_allocate(GltfAccessor *accessor) {
    GltfDocument *document = accessor->buffers->document;
    accessor->stride = get_element_size(accessor);
    size_t size = (size_t)accessor->count * accessor->stride;
    if (!gltf_add_decoded_size(document, size))
        return false;
    accessor->owned_bytes = array_create_zeroed(size, 1, document->error);
    accessor->span = (GltfSpan){.source = byte_source_from_memory(accessor->owned_bytes, size)};
    return accessor->owned_bytes != nullptr;
}

// Sets the span and the stride from the members "bufferView" and "byteOffset" of `json`.
static bool locate_elements(GltfAccessor *accessor, const JsonValue *json) {
    Error *error = accessor->buffers->document->error;
    uint64_t offset, stride, element_size = get_element_size(accessor);
    if (!gltf_read_integer(json, "byteOffset", 0, GLTF_MAX_BYTE_COUNT, &offset, error) ||
        !gltf_open_buffer_view(accessor->buffers, json, &accessor->span, &stride))
        return false;
    if (stride > 0 && stride < element_size)
        return FAIL(error, "byteStride is %" PRIu64 ", but an element has %" PRIu64 " bytes", stride,
                    element_size);
    accessor->stride = (uint32_t)MAX(stride, element_size);
    uint64_t size =
        accessor->count > 0 ? (uint64_t)(accessor->count - 1) * accessor->stride + element_size : 0;
    return gltf_span_slice(&accessor->span, offset, size, "buffer view", error);
}

static bool read_component_type(GltfAccessor *accessor, const JsonValue *json) {
    uint64_t type;
    if (!gltf_read_integer(json, "componentType", GLTF_BYTE, GLTF_FLOAT, &type,
                           accessor->buffers->document->error))
        return false;
    accessor->component_type = (GltfComponentType)type;
    return true;
}

// Copies element I of `source` to element `indices[I]` of `destination`, or to element I without `indices`.
static bool copy_elements(GltfAccessor *destination, const GltfAccessor *source, const uint32_t *indices) {
    uint8_t chunk[CHUNK_SIZE];
    for (size_t first = 0, count; first < source->count; first += count) {
        count = source->count - first;
        if (!read_chunk(source, first, &count, chunk))
            return false;
        for (size_t i = 0; i < count; i++) {
            size_t index = indices ? indices[first + i] : first + i;
            if (index >= destination->count)
                return FAIL(source->buffers->document->error,
                            "index %zu is out of range: the accessor has %u elements", index,
                            destination->count);
            memcpy(destination->owned_bytes + index * destination->stride, chunk + i * source->stride,
                   destination->stride);
        }
    }
    return true;
}

static bool apply_sparse_values(GltfAccessor *accessor, const JsonValue *sparse) {
    Error *error = accessor->buffers->document->error;
    uint64_t count;
    if (!gltf_read_integer(sparse, "count", 0, accessor->count, &count, error))
        return false;
    GltfAccessor values = *accessor;
    GltfAccessor indices = {.buffers = accessor->buffers, .component_count = 1, .row_count = 1};
    values.count = indices.count = (uint32_t)count;
    const JsonValue *indices_json = json_get_member(sparse, "indices");
    if (!read_component_type(&indices, indices_json) || !locate_elements(&indices, indices_json))
        return FAIL_IN(error, "indices: ");
    if (!locate_elements(&values, json_get_member(sparse, "values")))
        return FAIL_IN(error, "values: ");
    g_autofree uint32_t *index_values = array_create(count, sizeof *index_values, error);
    return index_values && gltf_accessor_read_indices(&indices, count, index_values) &&
           copy_elements(accessor, &values, index_values);
}

static bool read_layout(GltfAccessor *accessor, const JsonValue *json) {
    static const struct {
        const char *name;
        uint32_t row_count, column_count;
    } TYPES[] = {{"SCALAR", 1, 1}, {"VEC3", 3, 1}, {"VEC2", 2, 1}, {"VEC4", 4, 1},
                 {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};
    Error *error = accessor->buffers->document->error;
    uint64_t count;
    if (!gltf_read_integer(json, "count", 0, MAX_CORNER_COUNT, &count, error) ||
        !read_component_type(accessor, json))
        return false;
    accessor->count = (uint32_t)count;
    accessor->is_normalized = json_get_boolean(json_get_member(json, "normalized"), false);
    const char *type = json_get_string(json_get_member(json, "type"));
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (strcmp(type, TYPES[i].name) == 0) {
            accessor->row_count = TYPES[i].row_count;
            accessor->component_count = TYPES[i].row_count * TYPES[i].column_count;
            return true;
        }
    }
    return FAIL(error, "type '%.40s' is unknown", type);
}

static bool open_elements(GltfAccessor *accessor, const JsonValue *json) {
    const JsonValue *sparse = json_get_member(json, "sparse");
    bool has_view = json_get_member(json, "bufferView") != nullptr;
    if (has_view && !locate_elements(accessor, json))
        return false;
    if (has_view && !sparse)
        return true;
    GltfAccessor base = *accessor;
    return gltf_accessor_allocate(accessor) && (!has_view || copy_elements(accessor, &base, nullptr)) &&
           (!sparse || apply_sparse_values(accessor, sparse) ||
            FAIL_IN(accessor->buffers->document->error, "sparse: "));
}

bool gltf_accessor_init(GltfAccessor *accessor, GltfBuffers *buffers, const JsonValue *index,
                        const char *name) {
    GltfDocument *document = buffers->document;
    *accessor = (GltfAccessor){.buffers = buffers};
    uint32_t accessor_index;
    if (!gltf_convert_index(document, index, name, "accessors", &accessor_index))
        return false;
    const JsonValue *json = json_get_element(gltf_get_value(document, "accessors"), accessor_index);
    if (!read_layout(accessor, json))
        return FAIL_IN(document->error, "accessors[%u].", accessor_index);
    return open_elements(accessor, json) || FAIL_IN(document->error, "accessors[%u]: ", accessor_index);
}

void gltf_accessor_deinit(GltfAccessor *accessor) {
    free(accessor->owned_bytes);
    *accessor = (GltfAccessor){};
}

bool gltf_accessor_check_shape(const GltfAccessor *accessor, const char *name, uint32_t min_count,
                               uint32_t max_count, uint64_t element_count) {
    Error *error = accessor->buffers->document->error;
    if (accessor->component_count < min_count || accessor->component_count > max_count)
        return FAIL(error, "%s has %u components; expected %u", name, accessor->component_count,
                    CLAMP(accessor->component_count, min_count, max_count));
    return accessor->count >= element_count ||
           FAIL(error, "%s has %u elements; expected %" PRIu64, name, accessor->count, element_count);
}
