#include "formats/obj/polypaint.h"

#include "base/array.h"
#include "scene/scene_builder.h"

static constexpr size_t DIGITS_PER_COLOR = 8;

void polypaint_deinit(Polypaint *polypaint) {
    free(polypaint->colors);
    free(polypaint->blocks);
    *polypaint = (Polypaint){};
}

static uint32_t decode_color(const char *digits) {
    double rgba[] = {0, 0, 0, NAN};
    for (size_t i = 0; i < 3; i++)
        rgba[i] = 16 * g_ascii_xdigit_value(digits[2 * i + 2]) + g_ascii_xdigit_value(digits[2 * i + 3]);
    return encode_color(rgba, 255);
}

static bool append_color(Polypaint *polypaint, uint32_t color, VertexRun run, Error *error) {
    if (polypaint->block_count == 0 || polypaint->blocks[polypaint->block_count - 1].run.end != run.end) {
        if (!array_reserve(&polypaint->blocks, &polypaint->block_capacity, polypaint->block_count + 1,
                           sizeof(PolypaintBlock), error))
            return false;
        polypaint->blocks[polypaint->block_count++] = (PolypaintBlock){.run = run};
    }
    if (!array_reserve(&polypaint->colors, &polypaint->color_capacity, polypaint->color_count + 1,
                       sizeof color, error))
        return false;
    polypaint->colors[polypaint->color_count++] = color;
    polypaint->blocks[polypaint->block_count - 1].color_count++;
    return true;
}

bool polypaint_read_line(Polypaint *polypaint, Stream *stream, VertexRun run) {
    for (Token token = stream_read_token(stream); token.length > 0; token = stream_read_token(stream)) {
        size_t digit_count = 0;
        while (g_ascii_isxdigit(token.start[digit_count]))
            digit_count++;
        for (size_t i = 0; i + DIGITS_PER_COLOR <= digit_count; i += DIGITS_PER_COLOR)
            if (!append_color(polypaint, decode_color(token.start + i), run, stream->context->error))
                return false;
        if (digit_count != token.length)
            break;
    }
    return true;
}

bool polypaint_apply(const Polypaint *polypaint, MeshBuilder *builder) {
    ColumnTable *attributes = &builder->vertices.attributes;
    if (polypaint->color_count == 0)
        return true;
    if (!mesh_builder_flush_batch(builder) ||
        !column_table_enable(attributes, COLUMN_COLOR, builder->context->error))
        return false;
    const uint32_t *color = polypaint->colors;
    size_t vertex = 0;
    for (size_t i = 0; i < polypaint->block_count; i++) {
        const PolypaintBlock *block = &polypaint->blocks[i];
        // Objects without colours have no block, so a block that fits the preceding run belongs to it.
        if (polypaint->color_count < attributes->row_count &&
            block->color_count <= block->run.end - block->run.begin)
            vertex = MAX(vertex, block->run.begin);
        for (const uint32_t *end = color + block->color_count; color < end; color++, vertex++)
            if (vertex < attributes->row_count)
                attributes->columns[COLUMN_COLOR][vertex] = *color;
    }
    if (vertex > attributes->row_count)
        scene_asset_add_warning(builder->context->asset, "#MRGB gives %zu colours for %zu vertices",
                                polypaint->color_count, attributes->row_count);
    return true;
}
