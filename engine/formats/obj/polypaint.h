// ZBrush stores vertex colours in comments: "#MRGB", then a mask, red, green and blue for each vertex, as
// two hexadecimal digits each.
#pragma once

#include "formats/common/stream.h"
#include "formats/mesh_builder/mesh_builder.h"

// The most recent vertices that no face interrupts: [begin, end).
typedef struct VertexRun {
    uint64_t begin, end;
} VertexRun;

// The colours that follow one run of vertices.
typedef struct PolypaintBlock {
    VertexRun run;
    size_t color_count;
} PolypaintBlock;

// Zero-initialise it.
typedef struct Polypaint {
    uint32_t *colors; // COLUMN_COLOR words
    size_t color_count, color_capacity;
    PolypaintBlock *blocks;
    size_t block_count, block_capacity;
} Polypaint;

void polypaint_deinit(Polypaint *polypaint);

// Reads the rest of a "#MRGB" line. One with other text is an ordinary comment.
[[nodiscard]] bool polypaint_read_line(Polypaint *polypaint, Stream *stream, VertexRun run);

// Colours the builder's vertices, once all have been read.
[[nodiscard]] bool polypaint_apply(const Polypaint *polypaint, MeshBuilder *builder);
