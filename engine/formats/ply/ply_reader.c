// The general path reads any record one value at a time. Fixed-size binary vertices and binary triangles,
// which make up nearly all large files, have fast paths.
#include "formats/ply/ply_reader.h"

#include "base/array.h"
#include "formats/common/material_conversion.h"
#include "formats/common/model_limits.h"
#include "formats/importer/importer_process.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "formats/ply/ply_header.h"
#include "formats/ply/ply_splats.h"
#include "scene/scene_builder.h"

typedef struct ValueList {
    double *values;
    size_t count, capacity;
} ValueList;

typedef struct PlyReader {
    LoadContext *context;
    Stream *stream;
    MeshBuilder *builder;
    const PlyHeader *header;
    SplatChunk *splat_chunks;
    // The current record.
    double scalars[PLY_SEMANTIC_COUNT];
    ValueList indices, uvs;
} PlyReader;

// ---- Records ----

static inline double decode_value(const char *bytes, PlyType type, bool needs_byte_swap) {
    union {
        char bytes[8];
        int8_t int8;
        uint8_t uint8;
        int16_t int16;
        uint16_t uint16;
        int32_t int32;
        uint32_t uint32;
        int64_t int64;
        uint64_t uint64;
        float float32;
        double float64;
    } value = {};
    size_t size = ply_type_get_size(type);
    for (size_t i = 0; needs_byte_swap && i < size; i++)
        value.bytes[i] = bytes[size - 1 - i];
    const char *native_bytes = needs_byte_swap ? value.bytes : bytes;
#define LOAD_AS(member) (memmove(&value.member, native_bytes, sizeof value.member), (double)value.member)
    switch (type) {
    case PLY_INT8: return LOAD_AS(int8);
    case PLY_UINT8: return LOAD_AS(uint8);
    case PLY_INT16: return LOAD_AS(int16);
    case PLY_UINT16: return LOAD_AS(uint16);
    case PLY_INT32: return LOAD_AS(int32);
    case PLY_UINT32: return LOAD_AS(uint32);
    case PLY_INT64: return LOAD_AS(int64);
    case PLY_UINT64: return LOAD_AS(uint64);
    case PLY_FLOAT32: return LOAD_AS(float32);
    default: return LOAD_AS(float64);
    }
#undef LOAD_AS
}

// The format allows comments only in the header, but text files have them among the records too. Returns
// whether it skipped the rest of the line.
static bool skip_comment(Stream *stream) {
    const char *start = stream->cursor;
    Token token = stream_read_token(stream);
    bool is_comment = is_comment_start(token.start) || *token.start == '{' ||
                      token_equals(token, "comment") || token_equals(token, "obj_info");
    stream->cursor = start;
    if (is_comment)
        stream_skip_line(stream);
    return is_comment;
}

// Returns whether a token follows.
static bool skip_comments(Stream *stream) {
    while (stream_advance_to_token(stream))
        if (!skip_comment(stream))
            return true;
    return false;
}

static bool read_number_after_comments(Stream *stream, double *value) {
    skip_comments(stream);
    return stream_read_number(stream, value);
}

static inline bool read_value(PlyReader *reader, PlyType type, double *value) {
    Stream *stream = reader->stream;
    if (reader->header->is_text) {
        stream_advance_to_token(stream);
        return stream_try_read_number(stream, value) || read_number_after_comments(stream, value);
    }
    if (!stream_require_bytes(stream, ply_type_get_size(type)))
        return false;
    *value = decode_value(stream->cursor, type, reader->header->needs_byte_swap);
    stream->cursor += ply_type_get_size(type);
    return true;
}

static bool read_list(PlyReader *reader, const PlyProperty *property) {
    double length, ignored_value;
    if (!read_value(reader, property->count_type, &length))
        return false;
    uint64_t max_length = stream_get_remaining_size(reader->stream) /
                          (reader->header->is_text ? 2 : ply_type_get_size(property->type));
    if (!(length >= 0 && length <= (double)max_length) || length != (double)(uint64_t)length)
        return STREAM_FAIL(reader->stream,
                           "the list length is %g, but the rest of the file holds at most %" PRIu64
                           " values; it is truncated or corrupt",
                           length, max_length);
    size_t count = (size_t)length;
    ValueList *list = property->semantic == PLY_SEMANTIC_INDEX_LIST ? &reader->indices
                      : property->semantic == PLY_SEMANTIC_UV_LIST  ? &reader->uvs
                                                                    : nullptr;
    if (list) {
        list->count = count;
        if (count > list->capacity &&
            !array_reserve(&list->values, &list->capacity, count, sizeof(double), reader->context->error))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!read_value(reader, property->type, list ? &list->values[i] : &ignored_value))
            return false;
    return true;
}

static bool read_record(PlyReader *reader, const PlyElement *element) {
    for (guint i = 0; i < element->properties->len; i++) {
        const PlyProperty *property = ply_element_get_property(element, i);
        if (!(property->is_list ? read_list(reader, property)
                                : read_value(reader, property->type, &reader->scalars[property->semantic])))
            return false;
    }
    if (!reader->header->is_text)
        return true;
    // Without this check, one extra or missing value would silently shift all later ones.
    if (stream_has_argument(reader->stream) && !skip_comment(reader->stream))
        return STREAM_FAIL(
            reader->stream,
            "this line or the previous one does not have the values that the header declares for '%s'",
            element->name);
    return true;
}

// ---- Vertices ----

// Returns nullptr unless `semantic` is a component of a vertex attribute.
static inline double *get_batch_component(const PlyReader *reader, PlySemantic semantic) {
    return semantic < PLY_SEMANTIC_ATTRIBUTES_END
               ? reader->builder->batch[semantic / MAX_COMPONENT_COUNT][semantic % MAX_COMPONENT_COUNT]
               : nullptr;
}

static void decode_strided_values(const char *bytes, size_t stride, PlyType type, bool needs_byte_swap,
                                  double *values, size_t count) {
    if (type == PLY_FLOAT32 && !needs_byte_swap)
        for (size_t i = 0; i < count; i++)
            values[i] = decode_value(bytes + i * stride, PLY_FLOAT32, false);
    else
        for (size_t i = 0; i < count; i++)
            values[i] = decode_value(bytes + i * stride, type, needs_byte_swap);
}

static bool read_fixed_size_vertices(PlyReader *reader, const PlyElement *element, size_t count) {
    if (!stream_require_bytes(reader->stream, count * element->min_record_size))
        return false;
    const char *bytes = reader->stream->cursor;
    for (guint i = 0; i < element->properties->len; i++) {
        const PlyProperty *property = ply_element_get_property(element, i);
        double *values = get_batch_component(reader, property->semantic);
        if (values)
            decode_strided_values(bytes, element->min_record_size, property->type,
                                  reader->header->needs_byte_swap, values, count);
        bytes += ply_type_get_size(property->type);
    }
    reader->stream->cursor += count * element->min_record_size;
    return true;
}

static bool read_vertex_batch(PlyReader *reader, const PlyElement *element, size_t count) {
    if (!reader->header->is_text && !element->has_lists)
        return read_fixed_size_vertices(reader, element, count);
    for (size_t vertex = 0; vertex < count; vertex++) {
        if (!read_record(reader, element))
            return false;
        for (guint i = 0; i < element->properties->len; i++) {
            PlySemantic semantic = ply_element_get_property(element, i)->semantic;
            double *values = get_batch_component(reader, semantic);
            if (values)
                values[vertex] = reader->scalars[semantic];
        }
    }
    return true;
}

// Alpha is never read, so a colour needs three components.
static bool has_attribute(const PlyElement *element, VertexAttribute attribute) {
    for (int i = 0; i < MIN(attribute_get_component_count(attribute), 3); i++)
        if (!element->has_semantic[MAX_COMPONENT_COUNT * attribute + i])
            return false;
    return true;
}

// Integer colours range to at least 255, however dark the model is.
static void set_max_color_value(PlyReader *reader, const PlyElement *element) {
    for (guint i = 0; i < element->properties->len; i++) {
        const PlyProperty *property = ply_element_get_property(element, i);
        if (property->semantic == PLY_SEMANTIC_RED)
            reader->builder->max_color_value = ply_type_is_integer(property->type) ? 255 : 1;
    }
}

// Binary floats have no precision to preserve.
static bool has_precise_positions(const PlyReader *reader, const PlyElement *element) {
    for (guint i = 0; i < element->properties->len; i++) {
        const PlyProperty *property = ply_element_get_property(element, i);
        if (property->semantic == PLY_SEMANTIC_X && property->type == PLY_FLOAT64)
            return true;
    }
    return reader->header->is_text;
}

static bool read_vertices(PlyReader *reader, const PlyElement *element) {
    MeshBuilder *builder = reader->builder;
    if (!mesh_builder_reserve_vertices(builder, element->record_count))
        return false;
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        if (has_attribute(element, attribute) && !mesh_builder_enable_vertex_attribute(builder, attribute))
            return false;
    SplatEncoding splat_encoding = reader->header->splat_encoding;
    if (splat_encoding != SPLATS_NONE)
        builder->max_color_value = 1;
    else if (has_attribute(element, VERTEX_ATTRIBUTE_COLOR))
        set_max_color_value(reader, element);
    if (has_precise_positions(reader, element))
        builder->distant_part_detector.min_ratio =
            reader->header->has_faces ? DISTANT_MESH_RATIO : DISTANT_POINTS_RATIO;
    if (!has_attribute(element, VERTEX_ATTRIBUTE_POSITION)) // a 2D file has no z
        memset(builder->batch[VERTEX_ATTRIBUTE_POSITION][2], 0, VERTEX_BATCH_CAPACITY * sizeof(double));
    for (uint64_t first = 0; first < element->record_count; first += VERTEX_BATCH_CAPACITY) {
        builder->batch_size = MIN(VERTEX_BATCH_CAPACITY, element->record_count - first);
        if (!read_vertex_batch(reader, element, builder->batch_size))
            return false;
        if (splat_encoding == SPLATS_PLAIN)
            ply_splats_convert_harmonics(builder);
        if (splat_encoding == SPLATS_PACKED)
            ply_splats_unpack(builder, reader->splat_chunks, first);
        if (!mesh_builder_flush_batch(builder))
            return false;
    }
    return true;
}

// Older files have no colour ranges, and quantise [0, 1].
static bool read_splat_chunks(PlyReader *reader, const PlyElement *element) {
    uint64_t used_count = reader->header->vertex_count / SPLATS_PER_CHUNK + 1;
    if (!array_resize(&reader->splat_chunks, used_count, sizeof(SplatChunk), reader->context->error))
        return false;
    for (uint32_t i = 0; i < G_N_ELEMENTS(reader->splat_chunks->min); i++) {
        reader->scalars[PLY_SEMANTIC_CHUNK_MIN + i] = 0;
        reader->scalars[PLY_SEMANTIC_CHUNK_MAX + i] = 1;
    }
    for (uint64_t i = 0; i < element->record_count; i++) {
        if (!read_record(reader, element))
            return false;
        if (i < used_count)
            memcpy(&reader->splat_chunks[i], &reader->scalars[PLY_SEMANTIC_CHUNK_MIN], sizeof(SplatChunk));
    }
    return true;
}

// ---- Primitives ----

static inline bool convert_index(PlyReader *reader, double value, uint32_t *index) {
    return stream_convert_vertex_index(reader->stream, value, reader->header->vertex_count, index);
}

// The attributes that all corners of the current record share.
static Corner get_shared_corner(PlyReader *reader, const PlyElement *element) {
    double texture_index = reader->scalars[PLY_SEMANTIC_TEXTURE_INDEX];
    Corner corner;
    memset(&corner, 0xFF, sizeof corner);
    if (element->has_semantic[PLY_SEMANTIC_TEXTURE_INDEX] && texture_index >= 0 &&
        texture_index < reader->header->texture_names->len)
        corner.words[COLUMN_MATERIAL] = (uint32_t)texture_index;
    if (element->has_semantic[PLY_SEMANTIC_RED])
        corner.words[COLUMN_COLOR] =
            mesh_builder_encode_color(reader->builder, &reader->scalars[PLY_SEMANTIC_RED]);
    return corner;
}

static bool add_face(PlyReader *reader, const PlyElement *element) {
    size_t corner_count = reader->indices.count;
    if (!mesh_builder_reserve_face(reader->builder, corner_count))
        return false;
    Corner shared = get_shared_corner(reader, element);
    for (size_t i = 0; i < corner_count; i++) {
        Corner *corner = &reader->builder->face[i];
        *corner = shared;
        if (!convert_index(reader, reader->indices.values[i], &corner->words[COLUMN_VERTEX]))
            return false;
        for (size_t axis = 0; axis < 2 && reader->uvs.count >= 2 * corner_count; axis++)
            corner->words[COLUMN_U + axis] = encode_float((float)reader->uvs.values[2 * i + axis]);
    }
    return mesh_builder_add_face(reader->builder, corner_count);
}

// -1 is the primitive restart index. Degenerate triangles are skipped.
static bool add_triangle_strips(PlyReader *reader, const PlyElement *element) {
    Corner shared = get_shared_corner(reader, element), triangle[3] = {shared, shared, shared};
    uint32_t first = 0, second = 0, third = 0;
    for (size_t i = 0, length = 0; i < reader->indices.count; i++, first = second, second = third) {
        double value = reader->indices.values[i];
        length = value == -1 || value == UINT32_MAX ? 0 : length + 1;
        if (length > 0 && !convert_index(reader, value, &third))
            return false;
        if (length < 3 || first == second || second == third || third == first)
            continue;
        triangle[length % 2 ? 0 : 1].words[COLUMN_VERTEX] = first;
        triangle[length % 2 ? 1 : 0].words[COLUMN_VERTEX] = second;
        triangle[2].words[COLUMN_VERTEX] = third;
        if (!mesh_builder_add_primitive(reader->builder, TOPOLOGY_TRIANGLES, triangle))
            return false;
    }
    return true;
}

// An edge record has vertex1 and vertex2, or an index list that is a line strip.
static bool add_edge(PlyReader *reader, const PlyElement *element) {
    bool has_endpoints =
        element->has_semantic[PLY_SEMANTIC_EDGE_START] && element->has_semantic[PLY_SEMANTIC_EDGE_END];
    const double *strip = has_endpoints ? &reader->scalars[PLY_SEMANTIC_EDGE_START] : reader->indices.values;
    Corner shared = get_shared_corner(reader, element), line[2] = {shared, shared};
    for (size_t i = 1; i < (has_endpoints ? 2 : reader->indices.count); i++)
        if (!convert_index(reader, strip[i - 1], &line[0].words[COLUMN_VERTEX]) ||
            !convert_index(reader, strip[i], &line[1].words[COLUMN_VERTEX]) ||
            !mesh_builder_add_primitive(reader->builder, TOPOLOGY_LINES, line))
            return false;
    return true;
}

// True if a record is only a one-byte count and native-endian 32-bit indices.
static bool can_copy_triangles(const PlyReader *reader, const PlyElement *element) {
    const PlyProperty *list = ply_element_get_property(element, 0);
    for (Column column = COLUMN_VERTEX + 1; column < CORNER_COLUMN_COUNT; column++)
        if (reader->builder->corners[TOPOLOGY_TRIANGLES].columns[column])
            return false;
    return element->type == PLY_ELEMENT_FACE && !reader->header->is_text &&
           !reader->header->needs_byte_swap && element->properties->len == 1 &&
           ply_type_get_size(list->count_type) == 1 && (list->type == PLY_INT32 || list->type == PLY_UINT32);
}

// Copies up to `max_count` valid triangles that are already buffered, and returns their number. The general
// path handles every other record.
static size_t copy_triangles(PlyReader *reader, uint64_t max_count) {
    constexpr size_t RECORD_SIZE = 1 + sizeof(uint32_t[3]);
    ColumnTable *corners = &reader->builder->corners[TOPOLOGY_TRIANGLES];
    const char *cursor = reader->stream->cursor;
    max_count = MIN(max_count, (size_t)(reader->stream->end - cursor) / RECORD_SIZE);
    max_count = MIN(max_count, (MIN(corners->capacity, MAX_CORNER_COUNT) - corners->row_count) / 3);
    uint32_t *triangle = corners->columns[COLUMN_VERTEX] + corners->row_count;
    uint64_t vertex_count = reader->header->vertex_count;
    size_t count = 0;
    for (; count < max_count && *cursor == 3; count++, cursor += RECORD_SIZE, triangle += 3) {
        memcpy(triangle, cursor + 1, sizeof(uint32_t[3]));
        if (MAX(triangle[0], MAX(triangle[1], triangle[2])) >= vertex_count)
            break;
    }
    reader->stream->cursor = cursor;
    corners->row_count += 3 * count;
    return count;
}

static bool prepare_corner_table(PlyReader *reader, const PlyElement *element) {
    MeshBuilder *builder = reader->builder;
    Error *error = reader->context->error;
    bool is_edge = element->type == PLY_ELEMENT_EDGE;
    ColumnTable *corners = &builder->corners[is_edge ? TOPOLOGY_LINES : TOPOLOGY_TRIANGLES];
    // Vertex colours override face colours, which are then a coarser copy or a default.
    bool has_colors = has_attribute(element, VERTEX_ATTRIBUTE_COLOR) &&
                      (is_edge || !builder->vertices.attributes.columns[COLUMN_COLOR]);
    bool has_materials =
        element->has_semantic[PLY_SEMANTIC_TEXTURE_INDEX] && reader->header->texture_names->len > 1;
    if (has_colors)
        set_max_color_value(reader, element);
    if (element->type == PLY_ELEMENT_FACE &&
        !mesh_builder_reserve_primitives(builder, TOPOLOGY_TRIANGLES,
                                         corners->row_count / 3 + element->record_count))
        return false;
    return (!has_materials || column_table_enable(corners, COLUMN_MATERIAL, error)) &&
           (!has_colors || column_table_enable_attribute(corners, VERTEX_ATTRIBUTE_COLOR, error)) &&
           (!element->has_semantic[PLY_SEMANTIC_UV_LIST] ||
            column_table_enable_attribute(corners, VERTEX_ATTRIBUTE_UV0, error));
}

// ---- The file ----

// Most of a packed splat file is such an element: the higher-order harmonics.
static bool skip_fixed_size_records(Stream *stream, const PlyElement *element) {
    constexpr uint64_t MAX_BLOCK_SIZE = 1 << 16;
    for (uint64_t remaining_size = element->record_count * element->min_record_size; remaining_size > 0;) {
        size_t size = MIN(remaining_size, MAX_BLOCK_SIZE);
        if (!stream_require_bytes(stream, size))
            return false;
        stream->cursor += size;
        remaining_size -= size;
    }
    return true;
}

static bool read_element(PlyReader *reader, const PlyElement *element) {
    static bool (*const RECORD_HANDLERS[])(PlyReader *, const PlyElement *) = {
        [PLY_ELEMENT_FACE] = add_face,
        [PLY_ELEMENT_TRIANGLE_STRIPS] = add_triangle_strips,
        [PLY_ELEMENT_EDGE] = add_edge,
        [PLY_ELEMENT_IGNORED] = nullptr,
    };
    if (element->properties->len == 0)
        return true;
    if (element->type == PLY_ELEMENT_VERTEX)
        return read_vertices(reader, element);
    if (element->type == PLY_ELEMENT_SPLAT_CHUNK && reader->header->splat_encoding == SPLATS_PACKED)
        return read_splat_chunks(reader, element);
    auto handle_record = RECORD_HANDLERS[element->type];
    if (!handle_record && !reader->header->is_text && !element->has_lists)
        return skip_fixed_size_records(reader->stream, element);
    if (handle_record && !prepare_corner_table(reader, element))
        return false;
    reader->indices.count = reader->uvs.count = 0;
    bool uses_fast_path = can_copy_triangles(reader, element);
    for (uint64_t remaining_count = element->record_count; remaining_count > 0; remaining_count--) {
        if (uses_fast_path)
            remaining_count -= copy_triangles(reader, remaining_count - 1);
        if (!read_record(reader, element) || (handle_record && !handle_record(reader, element)))
            return false;
    }
    return true;
}

static bool read_elements(PlyReader *reader) {
    constexpr uint64_t MAX_PADDING_SIZE = 8;
    for (guint i = 0; i < reader->header->elements->len; i++)
        if (!read_element(reader, &g_array_index(reader->header->elements, PlyElement, i)))
            return false;
    Stream *stream = reader->stream;
    if (reader->header->is_text ? skip_comments(stream)
                                : stream_get_remaining_size(stream) > MAX_PADDING_SIZE)
        scene_asset_add_warning(reader->context->asset,
                                "%" PRIu64 " bytes after the declared records are ignored",
                                stream_get_remaining_size(stream));
    return !stream->has_failed;
}

// Adds one material for each texture that the header names, or else an untextured one.
static bool add_materials(const PlyReader *reader, ImageList *images) {
    LoadContext *context = reader->context;
    const GPtrArray *names = reader->header->texture_names;
    for (guint i = 0; i < MAX(names->len, 1); i++) {
        g_autofree char *path = nullptr;
        if (names->len > 0 && !resolve_image_path(context, context->request->path, names->pdata[i], &path))
            return false;
        Material material = material_get_fallback(path || mesh_builder_has_colors(reader->builder));
        TextureBinding *binding = &material.textures[TEXTURE_SLOT_BASE_COLOR];
        if ((path && !image_list_bind(images, binding, path, nullptr, context->error)) ||
            !scene_asset_add_material(context->asset, material, context->error))
            return false;
    }
    return true;
}

bool ply_read(LoadContext *context) {
    g_auto(Stream) stream = stream_open(context, &context->source);
    g_auto(PlyHeader) header = {};
    g_auto(MeshBuilder) builder = {};
    g_auto(ImageList) images = {};
    PlyReader reader = {.context = context, .stream = &stream, .builder = &builder, .header = &header};
    bool ok = byte_source_decode_text(&context->source, context->error) &&
              ply_header_read(&header, &stream) && mesh_builder_init(&builder, context) &&
              read_elements(&reader);
    free(reader.indices.values);
    free(reader.uvs.values);
    free(reader.splat_chunks);
    return ok && add_materials(&reader, &images) && mesh_builder_fall_back_to_points(&builder) &&
           assemble_single_node_model(&builder) && importer_decode_images(context, &images);
}
