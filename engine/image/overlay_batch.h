// What is drawn over the scene: anti-aliased rounded boxes, in order, in one draw call.
// Panels, discs, lines and glyphs are all such boxes.
#pragma once

#include <stdint.h>

typedef struct OverlayShape {
    float center[2];    // pixels from the top left
    float half_size[2]; // along `axis`, and across it
    float axis[2];      // unit; (1, 0) for an upright box
    float radius;       // of the corners
    float outline;      // the width of a border drawn inside the edge; 0 fills the box
    float texel[2];     // a glyph's top left in the atlas, copied one texel a pixel; x < 0 for no glyph
    uint8_t color[4];   // sRGB, with straight alpha
} OverlayShape;

typedef struct OverlayBatch {
    const OverlayShape *shapes;
    uint32_t shape_count;
    const uint8_t *atlas; // coverage, a byte a texel
    uint32_t atlas_width, atlas_height;
    uint64_t atlas_version; // above 0; the atlas is uploaded again when this changes
} OverlayBatch;
