#include "overlay/font.h"

#include <glib.h>
#include <stb_truetype.h>
#include <stdlib.h>

static const unsigned char regular_font_file[] = {
#embed REGULAR_FONT_PATH
};

static const unsigned char semibold_font_file[] = {
#embed SEMIBOLD_FONT_PATH
};

static constexpr int INITIAL_ATLAS_SIZE = 256;
static constexpr int MAX_ATLAS_SIZE = 4096;
static constexpr uint32_t ASCII_COUNT = 128;

typedef struct GlyphCacheEntry {
    gint64 packed_key;
    Glyph glyph;
} GlyphCacheEntry;

typedef struct FontFace {
    stbtt_fontinfo info;
    float units_per_em;
    int16_t advance_cache[ASCII_COUNT][ASCII_COUNT]; // kerned, in font units; 0 until first used
} FontFace;

struct Font {
    FontFace *faces; // indexed by FontWeight
    GHashTable *glyph_cache;
    GlyphAtlas atlas;
    int shelf_x, shelf_y, shelf_height; // the state of the atlas's shelf packer
    bool has_overflowed;
};

[[nodiscard]] static bool reset_atlas(Font *font, int size) {
    uint8_t *coverage = calloc((size_t)size, (size_t)size);
    if (!coverage)
        return false;
    free(font->atlas.coverage);
    font->atlas = (GlyphAtlas){.coverage = coverage, .size = size, .version = font->atlas.version + 1};
    font->shelf_x = font->shelf_y = font->shelf_height = 0;
    font->has_overflowed = false;
    g_hash_table_remove_all(font->glyph_cache);
    return true;
}

[[nodiscard]] static bool init_face(FontFace *face, const unsigned char *file, Error *error) {
    if (!stbtt_InitFont(&face->info, file, 0))
        return FAIL(error, "the embedded font is not a valid TrueType or OpenType file");
    face->units_per_em = 1 / stbtt_ScaleForMappingEmToPixels(&face->info, 1);
    return true;
}

Font *font_create(Error *error) {
    Font *font = g_new0(Font, 1);
    font->faces = g_new0(FontFace, FONT_WEIGHT_COUNT);
    font->glyph_cache = g_hash_table_new_full(g_int64_hash, g_int64_equal, nullptr, g_free);
    if (init_face(&font->faces[FONT_WEIGHT_REGULAR], regular_font_file, error) &&
        init_face(&font->faces[FONT_WEIGHT_SEMIBOLD], semibold_font_file, error) &&
        (reset_atlas(font, INITIAL_ATLAS_SIZE) ||
         FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY, "out of memory for the glyph atlas")))
        return font;
    font_destroy(font);
    return nullptr;
}

void font_destroy(Font *font) {
    if (!font)
        return;
    g_hash_table_destroy(font->glyph_cache);
    free(font->atlas.coverage);
    g_free(font->faces);
    g_free(font);
}

static int compute_kerned_advance(const FontFace *face, uint32_t codepoint, uint32_t next_codepoint) {
    int advance;
    stbtt_GetCodepointHMetrics(&face->info, (int)codepoint, &advance, nullptr);
    if (next_codepoint)
        advance += stbtt_GetCodepointKernAdvance(&face->info, (int)codepoint, (int)next_codepoint);
    return advance;
}

float font_get_advance(const Font *font, GlyphKey key, uint32_t next_codepoint) {
    FontFace *face = &font->faces[key.weight];
    int16_t uncached = 0;
    int16_t *advance = key.codepoint < ASCII_COUNT && next_codepoint < ASCII_COUNT
                           ? &face->advance_cache[key.codepoint][next_codepoint]
                           : &uncached;
    if (!*advance)
        *advance = (int16_t)compute_kerned_advance(face, key.codepoint, next_codepoint);
    return (float)*advance * key.pixel_size / face->units_per_em;
}

float font_get_cap_height(const Font *font, uint16_t pixel_size) {
    const FontFace *face = &font->faces[FONT_WEIGHT_REGULAR];
    int top = 0;
    stbtt_GetCodepointBox(&face->info, 'H', nullptr, nullptr, nullptr, &top);
    return (float)top * pixel_size / face->units_per_em;
}

// Sets glyph->x and glyph->y, with one texel of padding between glyphs.
[[nodiscard]] static bool allocate_atlas_rect(Font *font, Glyph *glyph) {
    if (font->shelf_x + glyph->width >= font->atlas.size) {
        font->shelf_y += font->shelf_height + 1;
        font->shelf_x = font->shelf_height = 0;
    }
    if (font->shelf_y + glyph->height >= font->atlas.size || glyph->width >= font->atlas.size)
        return false;
    glyph->x = font->shelf_x;
    glyph->y = font->shelf_y;
    font->shelf_x += glyph->width + 1;
    font->shelf_height = MAX(font->shelf_height, glyph->height);
    return true;
}

[[nodiscard]] static bool rasterize_glyph(Font *font, GlyphKey key, Glyph *glyph) {
    const FontFace *face = &font->faces[key.weight];
    int codepoint = (int)key.codepoint, right, bottom;
    float scale = key.pixel_size / face->units_per_em, shift = (float)key.subpixel / FONT_SUBPIXEL_COUNT;
    stbtt_GetCodepointBitmapBoxSubpixel(&face->info, codepoint, scale, scale, shift, 0, &glyph->left,
                                        &glyph->top, &right, &bottom);
    glyph->width = right - glyph->left;
    glyph->height = bottom - glyph->top;
    if (!allocate_atlas_rect(font, glyph))
        return false;
    GlyphAtlas *atlas = &font->atlas;
    stbtt_MakeCodepointBitmapSubpixel(&face->info, atlas->coverage + glyph->y * atlas->size + glyph->x,
                                      glyph->width, glyph->height, atlas->size, scale, scale, shift, 0,
                                      codepoint);
    atlas->version++;
    return true;
}

Glyph font_get_glyph(Font *font, GlyphKey key) {
    gint64 packed_key = (gint64)key.pixel_size << 32 | key.codepoint << 8 | key.weight << 4 | key.subpixel;
    GlyphCacheEntry *entry = g_hash_table_lookup(font->glyph_cache, &packed_key);
    if (entry)
        return entry->glyph;
    Glyph glyph;
    if (!rasterize_glyph(font, key, &glyph)) {
        font->has_overflowed = true;
        return (Glyph){};
    }
    entry = g_new(GlyphCacheEntry, 1);
    *entry = (GlyphCacheEntry){packed_key, glyph};
    g_hash_table_insert(font->glyph_cache, &entry->packed_key, entry);
    return glyph;
}

bool font_grow_atlas_after_overflow(Font *font) {
    return font->has_overflowed && reset_atlas(font, MIN(2 * font->atlas.size, MAX_ATLAS_SIZE));
}

const GlyphAtlas *font_get_atlas(const Font *font) {
    return &font->atlas;
}
