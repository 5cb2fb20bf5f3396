// Parsing numbers dominates the load, so the file is cut at line breaks into chunks that are parsed in
// parallel, a few at a time. One thread then appends their points in order.
#include "formats/xyz/xyz_reader.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "formats/common/stream.h"
#include "formats/mesh_builder/scan.h"
#include "formats/xyz/xyz_header.h"
#include "formats/xyz/xyz_row.h"
#include "scene/scene_builder.h"

static constexpr uint64_t CHUNK_SIZE = 1 << 18;
static constexpr size_t CHUNKS_PER_WORKER = 4;

typedef struct IrregularLines {
    uint64_t count, first_offset;
} IrregularLines;

typedef struct LineStatistics {
    uint64_t declared_count; // the sum of the count lines
    IrregularLines text_lines, incomplete_rows;
} LineStatistics;

typedef struct Chunk {
    uint64_t begin, end;
    double *values; // XyzReader.value_count for each point
    size_t point_count, value_capacity;
    LineStatistics statistics;
    bool has_failed;
    Error error;
} Chunk;

typedef struct XyzReader {
    LoadContext *context;
    XyzLayout layout;
    int value_columns[XYZ_SEMANTIC_COUNT]; // the layout's columns that are present, in order
    int value_count;
    MeshBuilder builder;
    ColumnTable intensities; // in COLUMN_COLOR
    Chunk *chunks;
    LineStatistics statistics;
} XyzReader;

// ---- Parsing ----

static void add_irregular_lines(IrregularLines *total, IrregularLines lines) {
    total->first_offset = total->count > 0 ? total->first_offset : lines.first_offset;
    total->count += lines.count;
}

static bool add_point(const XyzReader *reader, Chunk *chunk, const XyzRow *row, uint64_t offset) {
    size_t first = chunk->point_count++ * (size_t)reader->value_count;
    if (first + XYZ_SEMANTIC_COUNT > chunk->value_capacity &&
        !array_reserve(&chunk->values, &chunk->value_capacity, first + XYZ_SEMANTIC_COUNT, sizeof(double),
                       &chunk->error))
        return false;
    // Without names, the attributes of a row of another width cannot be identified.
    bool is_irregular = row->field_count != reader->layout.column_count && !reader->layout.has_header;
    int field_count = is_irregular && row->field_count < reader->layout.column_count ? 0 : row->field_count;
    if (is_irregular || row->field_count > reader->layout.column_count)
        add_irregular_lines(&chunk->statistics.incomplete_rows, (IrregularLines){1, offset});
    for (int i = 0; i < reader->value_count; i++) {
        int column = reader->value_columns[i];
        chunk->values[first + i] = i < 3 || column < field_count ? row->values[column] : NAN;
    }
    return true;
}

static bool fail_at_coordinate(Stream *stream, const XyzRow *row, const int *columns) {
    int axis = 0;
    while (axis < 2 && xyz_row_has_number(row, columns[axis]))
        axis++;
    int column = columns[axis];
    if (column < row->field_count && row->fields[column].length > 0)
        return STREAM_FAIL(stream, "expected a number for %c in column %d, not '%.*s'%s", "XYZ"[axis],
                           column + 1, TOKEN_FORMAT_ARGUMENTS(row->fields[column]),
                           xyz_row_resembles_number(row, column) ? "; save it without thousands separators"
                                                                 : "");
    return STREAM_FAIL(stream, "column %d, which is %c, is missing; the line may be truncated", column + 1,
                       "XYZ"[axis]);
}

// It has two of the coordinates, or ends after the first.
static bool is_malformed_point(const XyzRow *row, const int *columns) {
    int count = 0;
    for (int axis = 0; axis < 3; axis++)
        count += xyz_row_resembles_number(row, columns[axis]);
    return count >= 2 || (count == 1 && row->field_count == 1);
}

// Concatenated files have one each.
static bool is_repeated_header(const XyzLayout *layout, const char *line) {
    XyzLayout named_layout = *layout;
    return xyz_header_parse(&named_layout, line) &&
           memcmp(named_layout.columns, layout->columns, sizeof(int[3])) == 0;
}

static bool parse_line(const XyzReader *reader, Chunk *chunk, Stream *stream) {
    const XyzLayout *layout = &reader->layout;
    const int *columns = &layout->columns[XYZ_POSITION];
    uint64_t offset = stream_get_offset(stream);
    const char *line = stream->cursor;
    XyzRow row;
    stream->cursor = xyz_row_parse(&row, stream->cursor, layout->separator,
                                   MIN(layout->column_count + 1, XYZ_MAX_FIELD_COUNT));
    int number_count = xyz_row_has_number(&row, columns[0]) + xyz_row_has_number(&row, columns[1]) +
                       xyz_row_has_number(&row, columns[2]);
    if (number_count == 3)
        return add_point(reader, chunk, &row, offset);
    if (xyz_row_is_count(&row))
        chunk->statistics.declared_count += (uint64_t)row.values[0];
    else if (is_malformed_point(&row, columns))
        return fail_at_coordinate(stream, &row, columns);
    else if (row.field_count > 0 && !is_repeated_header(layout, line))
        add_irregular_lines(&chunk->statistics.text_lines, (IrregularLines){1, offset});
    return true;
}

// Each chunk has its own context, since the shared one is not thread-safe.
static void parse_chunks(void *context, size_t begin, size_t end, [[maybe_unused]] unsigned worker) {
    const XyzReader *reader = context;
    ModelRequest request = {.cancel = reader->context->request->cancel};
    for (Chunk *chunk = reader->chunks + begin; chunk < reader->chunks + end; chunk++) {
        LoadContext chunk_context = {.request = &request, .error = &chunk->error};
        ByteSource source = reader->context->source;
        source.size = chunk->end;
        g_auto(Stream) stream = stream_open_at(&chunk_context, &source, chunk->begin);
        bool ok = true;
        while (ok && stream_advance_line(&stream)) {
            stream_skip_byte_order_mark(&stream,
                                        (Token){stream.cursor, (size_t)(stream.end - stream.cursor)});
            ok = parse_line(reader, chunk, &stream);
        }
        chunk->has_failed = !ok || stream.has_failed;
    }
}

// Advances `*offset` to the next line break, or to the end of the source.
static bool find_line_break(const LoadContext *context, uint64_t *offset) {
    while (*offset < context->source.size) {
        char block[512];
        size_t size = MIN(sizeof block, context->source.size - *offset);
        if (!byte_source_read(&context->source, *offset, block, size, context->error))
            return false;
        for (size_t i = 0; i < size; i++, ++*offset)
            if (is_line_break(block[i]))
                return true;
    }
    return true;
}

// ---- Appending ----

static bool has_semantic(const XyzReader *reader, XyzSemantic semantic) {
    return reader->layout.columns[semantic] != XYZ_NO_COLUMN;
}

static const struct {
    XyzSemantic semantic;
    VertexAttribute attribute;
} TRIPLES[] = {{XYZ_POSITION, VERTEX_ATTRIBUTE_POSITION},
               {XYZ_COLOR, VERTEX_ATTRIBUTE_COLOR},
               {XYZ_NORMAL, VERTEX_ATTRIBUTE_NORMAL}};

static bool append_batch(XyzReader *reader, const double *values, size_t count) {
    MeshBuilder *builder = &reader->builder;
    size_t stride = (size_t)reader->value_count;
    for (size_t triple = 0; triple < G_N_ELEMENTS(TRIPLES); triple++) {
        for (int axis = 0; has_semantic(reader, TRIPLES[triple].semantic) && axis < 3; axis++, values++) {
            double *components = builder->batch[TRIPLES[triple].attribute][axis];
            for (size_t i = 0; i < count; i++)
                components[i] = values[i * stride];
        }
    }
    ColumnTable *intensities = &reader->intensities;
    if (!column_table_reserve(intensities, intensities->row_count + count, reader->context->error))
        return false;
    for (size_t i = 0; has_semantic(reader, XYZ_INTENSITY) && i < count; i++)
        intensities->columns[COLUMN_COLOR][intensities->row_count++] =
            encode_float((float)values[i * stride]);
    builder->batch_size = count;
    return mesh_builder_flush_batch(builder);
}

static bool append_chunk(XyzReader *reader, const Chunk *chunk) {
    if (chunk->has_failed) {
        *reader->context->error = chunk->error;
        return false;
    }
    reader->statistics.declared_count += chunk->statistics.declared_count;
    add_irregular_lines(&reader->statistics.text_lines, chunk->statistics.text_lines);
    add_irregular_lines(&reader->statistics.incomplete_rows, chunk->statistics.incomplete_rows);
    for (size_t first = 0; first < chunk->point_count; first += VERTEX_BATCH_CAPACITY)
        if (!append_batch(reader, chunk->values + first * (size_t)reader->value_count,
                          MIN(VERTEX_BATCH_CAPACITY, chunk->point_count - first)))
            return false;
    return load_context_report_progress(reader->context, PROGRESS_AFTER_READING * (double)chunk->end /
                                                             (double)reader->context->source.size);
}

static bool read_chunks(XyzReader *reader, size_t max_chunk_count) {
    const LoadContext *context = reader->context;
    for (uint64_t offset = reader->layout.data_offset; offset < context->source.size;) {
        size_t count = 0;
        for (; count < max_chunk_count && offset < context->source.size; count++) {
            Chunk *chunk = &reader->chunks[count];
            *chunk =
                (Chunk){.begin = offset, .values = chunk->values, .value_capacity = chunk->value_capacity};
            offset = MIN(offset + CHUNK_SIZE, context->source.size);
            if (!find_line_break(context, &offset))
                return false;
            chunk->end = offset;
        }
        parallel_for(count, 1, parse_chunks, reader);
        for (size_t i = 0; i < count; i++)
            if (!append_chunk(reader, &reader->chunks[i]))
                return false;
    }
    return true;
}

// ---- The file ----

static bool enable_attributes(XyzReader *reader) {
    for (uint32_t semantic = 0; semantic < XYZ_SEMANTIC_COUNT; semantic++)
        if (reader->layout.columns[semantic] != XYZ_NO_COLUMN)
            reader->value_columns[reader->value_count++] = reader->layout.columns[semantic];
    reader->builder.max_color_value = reader->layout.max_color_value;
    for (size_t i = 0; i < G_N_ELEMENTS(TRIPLES); i++)
        if (has_semantic(reader, TRIPLES[i].semantic) &&
            !mesh_builder_enable_vertex_attribute(&reader->builder, TRIPLES[i].attribute))
            return false;
    return !has_semantic(reader, XYZ_INTENSITY) ||
           column_table_enable(&reader->intensities, COLUMN_COLOR, reader->context->error);
}

static void add_warnings(const XyzReader *reader) {
    SceneAsset *asset = reader->context->asset;
    const LineStatistics *statistics = &reader->statistics;
    Stream stream = stream_open(reader->context, &reader->context->source);
    size_t point_count = reader->builder.vertices.attributes.row_count;
    if (statistics->text_lines.count > 0)
        scene_asset_add_warning(asset,
                                "%" PRIu64 " lines are skipped, first line %" PRIu64 ": they are not points",
                                statistics->text_lines.count,
                                stream_compute_line_number(&stream, statistics->text_lines.first_offset));
    if (statistics->incomplete_rows.count > 0)
        scene_asset_add_warning(
            asset, "%" PRIu64 " lines do not have %d columns like the others, first line %" PRIu64,
            statistics->incomplete_rows.count, reader->layout.column_count,
            stream_compute_line_number(&stream, statistics->incomplete_rows.first_offset));
    if (statistics->declared_count > 0 && statistics->declared_count != point_count)
        scene_asset_add_warning(asset, "the count lines total %" PRIu64 " points, but the file has %zu%s",
                                statistics->declared_count, point_count,
                                statistics->declared_count > point_count ? "; it may be truncated" : "");
}

static bool read_points(XyzReader *reader) {
    size_t max_chunk_count = CHUNKS_PER_WORKER * parallel_get_worker_count();
    reader->statistics.declared_count = reader->layout.declared_count;
    reader->chunks = array_create_zeroed(max_chunk_count, sizeof(Chunk), reader->context->error);
    bool ok = reader->chunks && enable_attributes(reader) && read_chunks(reader, max_chunk_count);
    for (size_t i = 0; reader->chunks && i < max_chunk_count; i++)
        free(reader->chunks[i].values);
    free(reader->chunks);
    if (ok && has_semantic(reader, XYZ_INTENSITY)) {
        reader->builder.vertices.attributes.columns[COLUMN_COLOR] =
            column_table_take(&reader->intensities, COLUMN_COLOR);
        scan_convert_intensities(&reader->builder);
    }
    if (ok)
        add_warnings(reader);
    return ok;
}

static bool read_table(LoadContext *context, bool is_pts) {
    XyzReader reader = {.context = context};
    bool ok = byte_source_decode_text(&context->source, context->error) &&
              xyz_layout_infer(&reader.layout, context, is_pts) &&
              scan_builder_init(&reader.builder, context) && read_points(&reader) &&
              scan_assemble(&reader.builder);
    column_table_deinit(&reader.intensities);
    mesh_builder_deinit(&reader.builder);
    return ok;
}

bool xyz_read(LoadContext *context) {
    return read_table(context, false);
}

bool pts_read(LoadContext *context) {
    return read_table(context, true);
}
