#include "overlay/canvas.h"

#include <glib.h>
#include <math.h>

static constexpr gunichar ELLIPSIS = 0x2026;

struct Canvas {
    Font *font;
    float scale;
    GArray *shapes, *previous_shapes;
};

Canvas *canvas_create(Error *error) {
    Font *font = font_create(error);
    if (!font)
        return nullptr;
    Canvas *canvas = g_new(Canvas, 1);
    *canvas = (Canvas){.font = font,
                       .scale = 1,
                       .shapes = g_array_new(false, false, sizeof(OverlayShape)),
                       .previous_shapes = g_array_new(false, false, sizeof(OverlayShape))};
    return canvas;
}

void canvas_destroy(Canvas *canvas) {
    if (!canvas)
        return;
    font_destroy(canvas->font);
    g_array_unref(canvas->shapes);
    g_array_unref(canvas->previous_shapes);
    g_free(canvas);
}

void canvas_begin(Canvas *canvas, float scale) {
    GArray *recycled = canvas->previous_shapes;
    canvas->previous_shapes = canvas->shapes;
    canvas->shapes = g_array_set_size(recycled, 0);
    canvas->scale = scale;
}

bool canvas_end(Canvas *canvas) {
    return !font_grow_atlas_after_overflow(canvas->font);
}

OverlayBatch canvas_get_batch(const Canvas *canvas) {
    const GlyphAtlas *atlas = font_get_atlas(canvas->font);
    return (OverlayBatch){.shapes = (const OverlayShape *)canvas->shapes->data,
                          .shape_count = canvas->shapes->len,
                          .atlas = atlas->coverage,
                          .atlas_width = (uint32_t)atlas->size,
                          .atlas_height = (uint32_t)atlas->size,
                          .atlas_version = atlas->version};
}

bool canvas_has_changed(const Canvas *canvas) {
    const GArray *current = canvas->shapes, *previous = canvas->previous_shapes;
    return current->len != previous->len ||
           (current->len && memcmp(current->data, previous->data, current->len * sizeof(OverlayShape)) != 0);
}

// ---- Shapes ----

static void append_shape(Canvas *canvas, OverlayShape shape, Color color) {
    guint32 bytes = GUINT32_TO_BE(color);
    memcpy(shape.color, &bytes, sizeof shape.color);
    if (shape.color[3] && shape.half_size[0] > 0 && shape.half_size[1] > 0)
        g_array_append_val(canvas->shapes, shape);
}

// In pixels.
static OverlayShape make_axis_aligned_shape(float left, float top, float width, float height) {
    return (OverlayShape){.center = {left + width / 2, top + height / 2},
                          .half_size = {width / 2, height / 2},
                          .axis = {1, 0},
                          .texel = {-1, -1}};
}

void canvas_draw_rect(Canvas *canvas, Rect rect, float corner_radius, Color color) {
    float scale = canvas->scale, left = roundf(rect.x * scale), top = roundf(rect.y * scale);
    float width = roundf((rect.x + rect.width) * scale) - left;
    float height = roundf((rect.y + rect.height) * scale) - top;
    OverlayShape shape = make_axis_aligned_shape(left, top, width, height);
    shape.radius = fminf(corner_radius * scale, fminf(width, height) / 2);
    append_shape(canvas, shape, color);
}

void canvas_draw_ring(Canvas *canvas, Point center, float outer_radius, float thickness, Color color) {
    float scale = canvas->scale, diameter = 2 * outer_radius * scale;
    OverlayShape shape = make_axis_aligned_shape((center.x - outer_radius) * scale,
                                                 (center.y - outer_radius) * scale, diameter, diameter);
    shape.radius = diameter / 2;
    shape.outline = thickness * scale;
    append_shape(canvas, shape, color);
}

void canvas_draw_disc(Canvas *canvas, Point center, float radius, Color color) {
    canvas_draw_ring(canvas, center, radius, 0, color);
}

void canvas_draw_line(Canvas *canvas, Point start, Point end, float thickness, Color color) {
    float scale = canvas->scale, length = hypotf(end.x - start.x, end.y - start.y);
    if (length == 0)
        return;
    append_shape(canvas,
                 (OverlayShape){.center = {(start.x + end.x) / 2 * scale, (start.y + end.y) / 2 * scale},
                                .half_size = {(length + thickness) / 2 * scale, thickness / 2 * scale},
                                .axis = {(end.x - start.x) / length, (end.y - start.y) / length},
                                .radius = thickness / 2 * scale,
                                .texel = {-1, -1}},
                 color);
}

// ---- Text ----

static GlyphKey make_glyph_key(const Canvas *canvas, TextStyle style, gunichar codepoint) {
    return (GlyphKey){.codepoint = codepoint,
                      .pixel_size = (uint16_t)lroundf(style.size * canvas->scale),
                      .weight = style.weight};
}

// In pixels, from the first character of `text` to the second.
static float get_advance(const Canvas *canvas, TextStyle style, const char *text) {
    return font_get_advance(canvas->font, make_glyph_key(canvas, style, g_utf8_get_char(text)),
                            g_utf8_get_char(g_utf8_next_char(text)));
}

typedef struct TextPrefix {
    const char *end;
    float width; // in pixels
} TextPrefix;

// The longest prefix of the first line that is at most `max_width` pixels wide.
static TextPrefix fit_prefix(const Canvas *canvas, TextStyle style, const char *text, float max_width) {
    TextPrefix prefix = {.end = text};
    for (; *prefix.end && *prefix.end != '\n'; prefix.end = g_utf8_next_char(prefix.end)) {
        float advance = get_advance(canvas, style, prefix.end);
        if (prefix.width + advance > max_width)
            break;
        prefix.width += advance;
    }
    return prefix;
}

float canvas_get_text_width(const Canvas *canvas, TextStyle style, const char *text) {
    return ceilf(fit_prefix(canvas, style, text, INFINITY).width / canvas->scale);
}

size_t canvas_find_line_break(const Canvas *canvas, TextStyle style, const char *text, float width) {
    const char *end = fit_prefix(canvas, style, text, width * canvas->scale).end;
    if (*end && *end != '\n') {
        const char *space = memrchr(text, ' ', (size_t)(end - text) + 1);
        end = space && space > text ? space : MAX(end, g_utf8_next_char(text));
    }
    return (size_t)(end - text);
}

// `pen` is in pixels.
static void append_glyph(Canvas *canvas, TextStyle style, gunichar codepoint, Point pen) {
    float snapped_x = roundf(pen.x * FONT_SUBPIXEL_COUNT) / FONT_SUBPIXEL_COUNT, pixel_x = floorf(snapped_x);
    GlyphKey key = make_glyph_key(canvas, style, codepoint);
    key.subpixel = (uint8_t)((snapped_x - pixel_x) * FONT_SUBPIXEL_COUNT);
    Glyph glyph = font_get_glyph(canvas->font, key);
    OverlayShape shape =
        make_axis_aligned_shape(pixel_x + glyph.left, pen.y + glyph.top, glyph.width, glyph.height);
    shape.texel[0] = glyph.x;
    shape.texel[1] = glyph.y;
    append_shape(canvas, shape, style.color);
}

void canvas_draw_text(Canvas *canvas, Rect rect, TextStyle style, const char *text) {
    GlyphKey ellipsis = make_glyph_key(canvas, style, ELLIPSIS);
    float max_width = rect.width * canvas->scale;
    TextPrefix prefix = fit_prefix(canvas, style, text, max_width + 0.5f);
    bool is_truncated = *prefix.end;
    if (is_truncated) {
        float ellipsis_width = font_get_advance(canvas->font, ellipsis, 0);
        prefix = fit_prefix(canvas, style, text, max_width - ellipsis_width);
        prefix.width += ellipsis_width;
    }
    float cap_height = font_get_cap_height(canvas->font, ellipsis.pixel_size);
    Point pen = {rect.x * canvas->scale + (max_width - prefix.width) * (float)style.alignment / ALIGN_RIGHT,
                 roundf(rect_get_center(rect).y * canvas->scale + cap_height / 2)};
    for (const char *character = text; character < prefix.end; character = g_utf8_next_char(character)) {
        append_glyph(canvas, style, g_utf8_get_char(character), pen);
        pen.x += get_advance(canvas, style, character);
    }
    if (is_truncated && prefix.width <= max_width)
        append_glyph(canvas, style, ELLIPSIS, pen);
}
