#include "formats/stl/stl_binary.h"

#include "formats/mesh_builder/vertex_welder.h"
#include "formats/stl/stl_layout.h"
#include "scene/scene_builder.h"

// Two conventions store a 15-bit colour in each facet's attribute bytes. Materialise's has "COLOR=" in the
// title, red in the low bits, and bit 15 clear for a valid colour. VisCAM's has blue in the low bits, and
// bit 15 set for a valid colour.
typedef struct ColorConvention {
    bool is_materialise;
    uint32_t default_color;
} ColorConvention;

static ColorConvention read_color_convention(const char *title) {
    static constexpr uint8_t DEFAULT_RGB[] = {203, 203, 203};
    const char *key = memmem(title, STL_TITLE_SIZE - sizeof(Color8), "COLOR=", strlen("COLOR="));
    const uint8_t *rgb = key ? (const uint8_t *)key + strlen("COLOR=") : DEFAULT_RGB;
    return (ColorConvention){key != nullptr, encode_color((double[]){rgb[0], rgb[1], rgb[2], NAN}, 255)};
}

static bool read_facet_color(MeshBuilder *builder, ColorConvention convention, const char *facet,
                             size_t first_row) {
    ColumnTable *corners = &builder->corners[TOPOLOGY_TRIANGLES];
    unsigned bits = load_uint16_le(facet + STL_FACET_COLOR_OFFSET);
    bool has_color = convention.is_materialise ? bits != 0 && bits < 0x8000 : bits >= 0x8000;
    if (!corners->columns[COLUMN_COLOR]) {
        if (!has_color && !convention.is_materialise)
            return true;
        if (!column_table_enable(corners, COLUMN_COLOR, builder->context->error))
            return false;
        for (size_t row = 0; row < first_row; row++)
            corners->columns[COLUMN_COLOR][row] = convention.default_color;
    }
    double low = bits & 31, middle = bits >> 5 & 31, high = bits >> 10 & 31;
    double rgba[] = {convention.is_materialise ? low : high, middle, convention.is_materialise ? high : low,
                     NAN};
    for (size_t row = first_row; row < first_row + 3; row++)
        corners->columns[COLUMN_COLOR][row] = has_color ? encode_color(rgba, 31) : convention.default_color;
    return true;
}

// Welding each batch immediately keeps only about a sixth of the positions in memory.
static bool read_facet_batch(Stream *stream, MeshBuilder *builder, VertexWelder *welder,
                             ColorConvention convention, size_t facet_count) {
    ColumnTable *corners = &builder->corners[TOPOLOGY_TRIANGLES];
    if (!stream_require_bytes(stream, facet_count * STL_FACET_SIZE))
        return false;
    for (size_t facet = 0; facet < facet_count; facet++) {
        const char *bytes = stream->cursor + facet * STL_FACET_SIZE;
        for (size_t corner = 0; corner < 3; corner++)
            for (size_t axis = 0; axis < 3; axis++)
                builder->batch[VERTEX_ATTRIBUTE_POSITION][axis][3 * facet + corner] =
                    load_float_le(bytes + STL_FACET_POSITIONS_OFFSET + sizeof(float) * (3 * corner + axis));
        if (!read_facet_color(builder, convention, bytes, corners->row_count + 3 * facet))
            return false;
    }
    stream->cursor += facet_count * STL_FACET_SIZE;
    builder->batch_size = 3 * facet_count;
    if (!mesh_builder_flush_batch(builder) ||
        !vertex_welder_merge(welder, builder->vertices.positions, 3 * facet_count,
                             corners->columns[COLUMN_VERTEX] + corners->row_count, builder->context->error))
        return false;
    builder->vertices.attributes.row_count = welder->unique_count;
    corners->row_count += 3 * facet_count;
    return true;
}

bool stl_read_binary(Stream *stream, MeshBuilder *builder) {
    constexpr size_t FACETS_PER_BATCH = VERTEX_BATCH_CAPACITY / 3;
    stream->is_binary = true;
    if (stream_get_remaining_size(stream) < STL_HEADER_SIZE)
        return STREAM_FAIL(stream,
                           "the file neither starts with 'solid' nor has the %zu-byte header of binary STL",
                           STL_HEADER_SIZE);
    if (!stream_require_bytes(stream, STL_HEADER_SIZE))
        return false;
    ColorConvention convention = read_color_convention(stream->cursor);
    uint64_t count = load_uint32_le(stream->cursor + STL_TITLE_SIZE);
    stream->cursor += STL_HEADER_SIZE;
    uint64_t data_size = stream_get_remaining_size(stream), max_count = data_size / STL_FACET_SIZE;
    if (count > max_count)
        return STREAM_FAIL_AT(stream, STL_TITLE_SIZE,
                              "the header declares %" PRIu64 " triangles, but the file ends after %" PRIu64
                              ", at byte %" PRIu64 "; it is truncated or not STL",
                              count, max_count, stream->source->size);
    if (count == 0 && data_size % STL_FACET_SIZE == 0) // a program that writes to a pipe cannot seek back
        count = max_count;
    if (count < max_count)
        scene_asset_add_warning(builder->context->asset,
                                "%" PRIu64 " bytes after the %" PRIu64 " declared triangles are ignored",
                                data_size - count * STL_FACET_SIZE, count);

    VertexWelder welder = {.expected_unique_count = count / 2};
    bool ok = mesh_builder_reserve_primitives(builder, TOPOLOGY_TRIANGLES, count) &&
              mesh_builder_reserve_vertices(builder, count / 2 + MIN(3 * count, 2 * VERTEX_BATCH_CAPACITY));
    for (size_t first = 0; ok && first < count; first += FACETS_PER_BATCH)
        ok = read_facet_batch(stream, builder, &welder, convention, MIN(FACETS_PER_BATCH, count - first));
    vertex_welder_deinit(&welder);
    builder->is_welded = true;
    return ok;
}
