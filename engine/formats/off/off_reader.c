#include "formats/off/off_reader.h"

#include "formats/common/material_conversion.h"
#include "formats/common/stream.h"
#include "formats/common/triple_statistics.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "scene/scene_builder.h"

static constexpr int MAX_NUMBERS_PER_LINE = 12;

typedef struct OffReader {
    Stream *stream;
    MeshBuilder *builder;
    bool has_attribute[VERTEX_ATTRIBUTE_COUNT];
    uint64_t vertex_count, face_count;
    TripleStatistics undeclared_values; // those where a colour would be, without the keyword's C
} OffReader;

static void skip_comments(Stream *stream) {
    while (!stream_has_argument(stream) && stream_advance_line(stream))
        ;
}

static bool read_unsigned_integer(Stream *stream, uint64_t *integer) {
    double number;
    skip_comments(stream);
    if (!stream_read_number(stream, &number))
        return false;
    if (!(number >= 0 && number < 1e15) || number != floor(number))
        return STREAM_FAIL(stream, "expected a count or an index, not %g", number);
    *integer = (uint64_t)number;
    return true;
}

// Reads the rest of the line, which must have at least `min_count` numbers.
static bool read_numbers(Stream *stream, double numbers[MAX_NUMBERS_PER_LINE], int min_count, int *count) {
    for (*count = 0; *count < min_count || (*count < MAX_NUMBERS_PER_LINE && stream_has_argument(stream));
         ++*count)
        if (!stream_read_number(stream, &numbers[*count]))
            return false;
    return true;
}

static bool consume_prefix(Stream *stream, const char *prefix) {
    bool matches = g_ascii_strncasecmp(stream->cursor, prefix, strlen(prefix)) == 0;
    stream->cursor += matches ? strlen(prefix) : 0;
    return matches;
}

// "[ST][C][N]OFF", which may be absent, or adjacent to the first count.
static bool read_header(OffReader *reader) {
    constexpr uint64_t MIN_VERTEX_SIZE = 6;
    constexpr uint64_t MIN_FACE_SIZE = 2;
    Stream *stream = reader->stream;
    skip_comments(stream);
    const char *start = stream->cursor;
    reader->has_attribute[VERTEX_ATTRIBUTE_UV0] = consume_prefix(stream, "ST");
    reader->has_attribute[VERTEX_ATTRIBUTE_COLOR] = consume_prefix(stream, "C");
    reader->has_attribute[VERTEX_ATTRIBUTE_NORMAL] = consume_prefix(stream, "N");
    reader->has_attribute[VERTEX_ATTRIBUTE_COLOR] |= consume_prefix(stream, "C");
    if (!consume_prefix(stream, "OFF") && !is_decimal_digit(*start)) {
        stream->cursor = start;
        return STREAM_FAIL_EXPECTED(stream, "'OFF'");
    }
    if (stream_has_argument(stream) && consume_prefix(stream, "BINARY"))
        return STREAM_FAIL(stream, "binary OFF is not supported; save the file as text");
    uint64_t edge_count;
    if (!read_unsigned_integer(stream, &reader->vertex_count) ||
        !read_unsigned_integer(stream, &reader->face_count) ||
        (stream_has_argument(stream) && !read_unsigned_integer(stream, &edge_count)))
        return false;
    if (reader->vertex_count * MIN_VERTEX_SIZE + reader->face_count * MIN_FACE_SIZE >
        stream_get_remaining_size(stream))
        return STREAM_FAIL(stream,
                           "the header declares %" PRIu64 " vertices and %" PRIu64
                           " faces, but the file ends at byte %" PRIu64 "; it is probably truncated",
                           reader->vertex_count, reader->face_count, stream->source->size);
    return true;
}

// A position, a normal, a colour of one, three or four numbers, and texture coordinates.
static bool read_vertex(OffReader *reader) {
    static constexpr double MISSING_COLOR[] = {NAN, NAN, NAN};
    MeshBuilder *builder = reader->builder;
    double numbers[MAX_NUMBERS_PER_LINE] = {};
    int color_index = reader->has_attribute[VERTEX_ATTRIBUTE_NORMAL] ? 6 : 3;
    int count, min_count = color_index + 2 * reader->has_attribute[VERTEX_ATTRIBUTE_UV0];
    skip_comments(reader->stream);
    if (!read_numbers(reader->stream, numbers, min_count, &count))
        return false;
    if (count >= min_count + 3 && !reader->has_attribute[VERTEX_ATTRIBUTE_COLOR]) {
        triple_statistics_add(&reader->undeclared_values, numbers + color_index);
        if (!mesh_builder_enable_vertex_attribute(builder, VERTEX_ATTRIBUTE_COLOR))
            return false;
    }
    mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_POSITION, numbers, 3);
    mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_NORMAL, numbers + 3, 3);
    mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_COLOR,
                               count >= min_count + 3 ? numbers + color_index : MISSING_COLOR, 3);
    mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_UV0, numbers + MAX(count - 2, 0), 2);
    return mesh_builder_commit_vertex(builder);
}

// A corner count, that many vertex indices, and optionally a colour.
static bool read_face(OffReader *reader) {
    MeshBuilder *builder = reader->builder;
    uint64_t corner_count, index;
    if (!read_unsigned_integer(reader->stream, &corner_count) ||
        !mesh_builder_reserve_face(builder, corner_count))
        return false;
    for (size_t i = 0; i < corner_count; i++)
        if (!read_unsigned_integer(reader->stream, &index) ||
            !stream_convert_vertex_index(reader->stream, (double)index, reader->vertex_count,
                                         &builder->face[i].words[COLUMN_VERTEX]))
            return false;
    double numbers[MAX_NUMBERS_PER_LINE];
    int count;
    if (!read_numbers(reader->stream, numbers, 0, &count))
        return false;
    bool has_color = count >= 3 && !reader->has_attribute[VERTEX_ATTRIBUTE_COLOR];
    uint32_t color = has_color ? mesh_builder_encode_color(builder, numbers) : NO_INDEX;
    for (size_t i = 0; i < corner_count; i++)
        builder->face[i].words[COLUMN_COLOR] = color;
    return (!has_color || mesh_builder_enable_corner_column(builder, COLUMN_COLOR)) &&
           mesh_builder_add_face(builder, corner_count);
}

// Many exporters write vertex colours under a plain "OFF", but some write normals, which are not read.
static void resolve_undeclared_colors(OffReader *reader) {
    const TripleStatistics *values = &reader->undeclared_values;
    ColumnTable *attributes = &reader->builder->vertices.attributes;
    if (reader->has_attribute[VERTEX_ATTRIBUTE_COLOR])
        return;
    reader->has_attribute[VERTEX_ATTRIBUTE_COLOR] = triple_statistics_has_nonzero(values) &&
                                                    triple_statistics_fit_colors(values) &&
                                                    !triple_statistics_prefer_normals(values);
    if (!reader->has_attribute[VERTEX_ATTRIBUTE_COLOR])
        free(column_table_take(attributes, COLUMN_COLOR));
}

static bool read_body(OffReader *reader) {
    MeshBuilder *builder = reader->builder;
    builder->distant_part_detector.min_ratio =
        reader->face_count > 0 ? DISTANT_MESH_RATIO : DISTANT_POINTS_RATIO;
    bool ok = mesh_builder_reserve_vertices(builder, reader->vertex_count) &&
              mesh_builder_reserve_primitives(builder, TOPOLOGY_TRIANGLES, reader->face_count);
    for (VertexAttribute attribute = 0; ok && attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        ok = !reader->has_attribute[attribute] || mesh_builder_enable_vertex_attribute(builder, attribute);
    for (uint64_t i = 0; ok && i < reader->vertex_count; i++)
        ok = read_vertex(reader);
    ok = ok && mesh_builder_flush_batch(builder);
    resolve_undeclared_colors(reader);
    for (uint64_t i = 0; ok && i < reader->face_count; i++)
        ok = read_face(reader);
    return ok && !reader->stream->has_failed;
}

bool off_read(LoadContext *context) {
    g_auto(Stream) stream = stream_open(context, &context->source);
    g_auto(MeshBuilder) builder = {};
    OffReader reader = {.stream = &stream, .builder = &builder};
    return byte_source_decode_text(&context->source, context->error) && read_header(&reader) &&
           mesh_builder_init(&builder, context) && read_body(&reader) &&
           scene_asset_add_material(context->asset, material_get_fallback(mesh_builder_has_colors(&builder)),
                                    context->error) &&
           mesh_builder_fall_back_to_points(&builder) && assemble_single_node_model(&builder);
}
