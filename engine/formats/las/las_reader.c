// The specification scales colours to 16 bits, but many files hold 8-bit values, or only zeros. The first
// records suggest which. If a later one contradicts them, the colours are read again.
#include "formats/las/las_reader.h"

#include "formats/common/little_endian.h"
#include "formats/common/stream.h"
#include "formats/las/las_header.h"
#include "formats/las/las_units.h"
#include "formats/mesh_builder/scan.h"

static constexpr size_t MAX_BATCH_SIZE = 1 << 17; // in bytes; above the largest record

typedef enum ColorSource : uint32_t {
    COLOR_SOURCE_INTENSITY,
    COLOR_SOURCE_8_BIT,
    COLOR_SOURCE_16_BIT
} ColorSource;

typedef struct LasReader {
    LoadContext *context;
    LasHeader header;
    MeshBuilder builder;
    ColorSource color_source;
    size_t first_valid_color; // the earlier ones were decoded from another source
} LasReader;

static ColorSource detect_color_source(const LasHeader *header, const char *records, size_t count) {
    unsigned bits = 0;
    for (size_t i = 0; header->color_offset > 0 && i < count; i++) {
        const char *color = records + i * header->record_size + header->color_offset;
        bits |= load_uint16_le(color) | load_uint16_le(color + 2) | load_uint16_le(color + 4);
    }
    return bits == 0 ? COLOR_SOURCE_INTENSITY : bits <= UINT8_MAX ? COLOR_SOURCE_8_BIT : COLOR_SOURCE_16_BIT;
}

static void decode_colors(const LasReader *reader, const char *records, size_t count, uint32_t *words) {
    size_t stride = reader->header.record_size;
    if (reader->color_source == COLOR_SOURCE_INTENSITY) {
        for (size_t i = 0; i < count; i++)
            words[i] = encode_float(load_uint16_le(records + i * stride + LAS_INTENSITY_OFFSET));
        return;
    }
    // The low or the high byte of each channel.
    const uint8_t *color = (const uint8_t *)records + reader->header.color_offset +
                           (reader->color_source == COLOR_SOURCE_16_BIT);
    for (size_t i = 0; i < count; i++, color += stride)
        memcpy(&words[i], &(Color8){color[0], color[2], color[4], 255}, sizeof *words);
}

static bool add_positions(LasReader *reader, const char *records, size_t count) {
    const LasHeader *header = &reader->header;
    MeshBuilder *builder = &reader->builder;
    for (size_t axis = 0; axis < 3; axis++) {
        double *values = builder->batch[VERTEX_ATTRIBUTE_POSITION][axis];
        double scale = header->scales[axis], offset = header->offsets[axis];
        const char *coordinate = records + sizeof(int32_t) * axis;
        for (size_t i = 0; i < count; i++, coordinate += header->record_size)
            values[i] = (int32_t)load_uint32_le(coordinate) * scale + offset;
    }
    builder->batch_size = count;
    return mesh_builder_flush_batch(builder);
}

// Reads the first `point_count` records into `colors`, and with `adds_positions` into the builder.
static bool read_records(LasReader *reader, size_t point_count, uint32_t *colors, bool adds_positions) {
    const LasHeader *header = &reader->header;
    g_auto(Stream) stream = stream_open_at(reader->context, &reader->context->source, header->point_offset);
    stream.is_binary = true;
    size_t batch_capacity = MIN(VERTEX_BATCH_CAPACITY, MAX_BATCH_SIZE / header->record_size);
    for (size_t first = 0; first < point_count; first += batch_capacity) {
        size_t count = MIN(batch_capacity, point_count - first);
        if (!stream_require_bytes(&stream, count * header->record_size) ||
            (adds_positions && !add_positions(reader, stream.cursor, count)))
            return false;
        ColorSource source = reader->color_source == COLOR_SOURCE_16_BIT
                                 ? COLOR_SOURCE_16_BIT
                                 : detect_color_source(header, stream.cursor, count);
        if (source > reader->color_source) {
            reader->color_source = source;
            reader->first_valid_color = first;
        }
        decode_colors(reader, stream.cursor, count, colors + first);
        stream.cursor += count * header->record_size;
    }
    return true;
}

// A cloud of several kilometres keeps the most precision with its origin in the middle: the median of
// records from the whole file. The header's bounds are often wrong.
static bool choose_origin(LasReader *reader) {
    constexpr size_t SAMPLE_COUNT = 15;
    constexpr size_t MEDIAN_INDEX = SAMPLE_COUNT / 2;
    const LasHeader *header = &reader->header;
    int32_t samples[3][SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        char record[sizeof(int32_t[3])];
        uint64_t offset = header->point_offset + i * header->point_count / SAMPLE_COUNT * header->record_size;
        if (!byte_source_read(&reader->context->source, offset, record, sizeof record,
                              reader->context->error))
            return false;
        for (size_t axis = 0; axis < 3; axis++) { // an insertion sort
            int32_t value = (int32_t)load_uint32_le(record + sizeof(int32_t) * axis);
            size_t index = i;
            for (; index > 0 && samples[axis][index - 1] > value; index--)
                samples[axis][index] = samples[axis][index - 1];
            samples[axis][index] = value;
        }
    }
    double medians[3];
    for (size_t axis = 0; axis < 3; axis++)
        medians[axis] = samples[axis][MEDIAN_INDEX] * header->scales[axis] + header->offsets[axis];
    reader->builder.origin = (tripod_vec3){medians[0], medians[1], medians[2]};
    reader->builder.has_origin = true;
    return true;
}

static bool read_points(LasReader *reader) {
    MeshBuilder *builder = &reader->builder;
    size_t count = reader->header.point_count;
    ColumnTable colors = {.capacity = count}; // not the builder's, whose flush would overwrite it
    if (!mesh_builder_reserve_vertices(builder, count) ||
        !column_table_enable(&colors, COLUMN_COLOR, reader->context->error))
        return false;
    uint32_t *words = column_table_take(&colors, COLUMN_COLOR);
    bool ok = read_records(reader, count, words, true) &&
              read_records(reader, reader->first_valid_color, words, false);
    builder->vertices.attributes.columns[COLUMN_COLOR] = words;
    if (ok && reader->color_source == COLOR_SOURCE_INTENSITY)
        scan_convert_intensities(builder);
    return ok;
}

bool las_read(LoadContext *context) {
    LasReader reader = {.context = context};
    bool ok = las_header_read(&reader.header, &context->source, context->error) &&
              las_read_unit(context, &reader.header) && scan_builder_init(&reader.builder, context) &&
              choose_origin(&reader) && read_points(&reader) && scan_assemble(&reader.builder);
    mesh_builder_deinit(&reader.builder);
    return ok;
}
