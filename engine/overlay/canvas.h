// Records rectangles, lines and text as an OverlayBatch. Lengths are in points. Edges and baselines snap to
// pixels, so they are sharp at any scale.
#pragma once

#include "base/error.h"
#include "image/overlay_batch.h"
#include "overlay/font.h"
#include "overlay/rect.h"

#include <stddef.h>

typedef struct Canvas Canvas;

typedef uint32_t Color; // 0xRRGGBBAA, sRGB

typedef enum TextAlignment : uint8_t { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } TextAlignment;

typedef struct TextStyle {
    float size;
    FontWeight weight;
    Color color;
    TextAlignment alignment;
} TextStyle;

[[nodiscard]] Canvas *canvas_create(Error *error);

// Accepts nullptr.
void canvas_destroy(Canvas *canvas);

// `scale` is in pixels per point.
void canvas_begin(Canvas *canvas, float scale);

// Returns false if the glyph atlas overflowed. It has then grown, and the caller must begin and draw again.
[[nodiscard]] bool canvas_end(Canvas *canvas);

// Valid until the next canvas_begin.
OverlayBatch canvas_get_batch(const Canvas *canvas);

// Whether the batch differs from the previous one.
bool canvas_has_changed(const Canvas *canvas);

void canvas_draw_rect(Canvas *canvas, Rect rect, float corner_radius, Color color);
void canvas_draw_disc(Canvas *canvas, Point center, float radius, Color color);
void canvas_draw_ring(Canvas *canvas, Point center, float outer_radius, float thickness, Color color);
void canvas_draw_line(Canvas *canvas, Point start, Point end, float thickness, Color color);

// `text` is one line of valid UTF-8. Its capitals are centred vertically in `rect`, and it is truncated with
// an ellipsis to the width of `rect`.
void canvas_draw_text(Canvas *canvas, Rect rect, TextStyle style, const char *text);
float canvas_get_text_width(const Canvas *canvas, TextStyle style, const char *text);

// The length in bytes of the first line of `text` when wrapped to `width`, at a space if possible.
size_t canvas_find_line_break(const Canvas *canvas, TextStyle style, const char *text, float width);

static inline Color color_multiply_alpha(Color color, float factor) {
    return (color & ~0xFFu) | (Color)((float)(color & 0xFF) * factor);
}

static inline TextStyle text_style_with_color(TextStyle style, Color color) {
    style.color = color;
    return style;
}

static inline TextStyle text_style_with_alignment(TextStyle style, TextAlignment alignment) {
    style.alignment = alignment;
    return style;
}
