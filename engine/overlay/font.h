// The overlay's typeface. Glyphs are rasterised on demand, at their exact pixel size, into one atlas.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct Font Font;

typedef enum FontWeight : uint8_t { FONT_WEIGHT_REGULAR, FONT_WEIGHT_SEMIBOLD, FONT_WEIGHT_COUNT } FontWeight;

// Horizontal positions within a pixel at which a glyph is cached. They keep small text evenly spaced.
constexpr int FONT_SUBPIXEL_COUNT = 4;

typedef struct GlyphKey {
    uint32_t codepoint;
    uint16_t pixel_size; // of the em square
    FontWeight weight;
    uint8_t subpixel; // below FONT_SUBPIXEL_COUNT
} GlyphKey;

typedef struct Glyph {
    int x, y, width, height; // in the atlas
    int left, top;           // from the pen position, which is on the baseline
} Glyph;

typedef struct GlyphAtlas {
    uint8_t *coverage; // size * size texels
    int size;
    uint64_t version; // increases with each change
} GlyphAtlas;

[[nodiscard]] Font *font_create(Error *error);

// Accepts nullptr.
void font_destroy(Font *font);

// The kerned advance to `next_codepoint`, which is 0 at the end of the text. Both results are in pixels.
float font_get_advance(const Font *font, GlyphKey key, uint32_t next_codepoint);
float font_get_cap_height(const Font *font, uint16_t pixel_size);

// Returns an empty glyph if the atlas overflows.
Glyph font_get_glyph(Font *font, GlyphKey key);

// After an overflow, replaces the atlas with an empty one, of twice the size up to a limit, and returns true.
// That invalidates every earlier Glyph.
bool font_grow_atlas_after_overflow(Font *font);

const GlyphAtlas *font_get_atlas(const Font *font);
