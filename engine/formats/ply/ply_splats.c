#include "formats/ply/ply_splats.h"

#include "formats/ply/ply_header.h"

// The builder would take a larger value for an 8-bit colour.
static inline double clamp_color(double value) {
    return CLAMP(value, 0, 1);
}

void ply_splats_convert_harmonics(MeshBuilder *builder) {
    constexpr double ZEROTH_BASIS_VALUE = 0.28209479177387814; // 1 / (2 sqrt(pi))
    for (int channel = 0; channel < 3; channel++) {
        double *values = builder->batch[VERTEX_ATTRIBUTE_COLOR][channel];
        for (size_t i = 0; i < builder->batch_size; i++)
            values[i] = clamp_color(0.5 + ZEROTH_BASIS_VALUE * values[i]);
    }
}

// A signed property has the same bits. A text file may hold any number, and an invalid one gives 0.
static inline uint32_t get_word(double value) {
    return fabs(value) <= UINT32_MAX ? (uint32_t)(int64_t)value : 0;
}

static inline double dequantize(const SplatChunk *chunk, int component, uint32_t bits, uint32_t max_bits) {
    double fraction = (double)(bits & max_bits) / max_bits;
    return chunk->min[component] * (1 - fraction) + chunk->max[component] * fraction;
}

// From the highest bit, a position has 11, 10 and 11 bits, and a colour has 8 each for RGBA.
void ply_splats_unpack(MeshBuilder *builder, const SplatChunk *chunks, uint64_t first_splat) {
    double (*positions)[VERTEX_BATCH_CAPACITY] = builder->batch[VERTEX_ATTRIBUTE_POSITION];
    double (*colors)[VERTEX_BATCH_CAPACITY] = builder->batch[VERTEX_ATTRIBUTE_COLOR];
    bool has_colors = builder->vertices.attributes.columns[COLUMN_COLOR];
    for (size_t i = 0; i < builder->batch_size; i++) {
        const SplatChunk *chunk = &chunks[(first_splat + i) / SPLATS_PER_CHUNK];
        uint32_t position = get_word(positions[0][i]), color = has_colors ? get_word(colors[0][i]) : 0;
        positions[0][i] = dequantize(chunk, 0, position >> 21, 0x7FF);
        positions[1][i] = dequantize(chunk, 1, position >> 11, 0x3FF);
        positions[2][i] = dequantize(chunk, 2, position, 0x7FF);
        for (int channel = 0; channel < 3; channel++)
            colors[channel][i] =
                clamp_color(dequantize(chunk, 3 + channel, color >> (24 - 8 * channel), 0xFF));
    }
}
