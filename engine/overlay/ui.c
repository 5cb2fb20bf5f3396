#include "overlay/ui.h"

#include "base/text.h"
#include "overlay/slider.h"

#include <math.h>

static constexpr TextStyle TEXT_KEY_CAP = {
    .size = 11, .weight = FONT_WEIGHT_SEMIBOLD, .color = COLOR_TEXT, .alignment = ALIGN_CENTER};
static constexpr float KEY_CAP_HEIGHT = 18;
static constexpr float KEY_CAP_MIN_WIDTH = 21;
static constexpr float KEY_CAP_PADDING = 6;
static constexpr float KEY_CAP_GAP = 4;
static constexpr float TOOLTIP_HEIGHT = 28;
static constexpr float TOOLTIP_PADDING = 11;
static constexpr float TOOLTIP_GAP = 10;

// The border is four corners and four edges under the fill. One outlined shape would shade the whole panel a
// second time, which is costly on a CPU device.
void ui_draw_background(Ui *ui, Rect rect, float corner_radius) {
    float thickness = fmaxf(roundf(ui->desc->scale), 1) / ui->desc->scale; // whole pixels
    Rect outer = rect_inset(rect, -thickness, -thickness);
    float radius = corner_radius + thickness, diameter = 2 * radius;
    for (int corner = 0; corner < 4; corner++) {
        Rect square = {corner & 1 ? outer.x + outer.width - diameter : outer.x,
                       corner & 2 ? outer.y + outer.height - diameter : outer.y, diameter, diameter};
        canvas_draw_rect(ui->canvas, square, radius, COLOR_BORDER);
    }
    Rect columns = rect_inset(outer, radius, 0), rows = rect_inset(outer, 0, radius);
    Rect edges[] = {{columns.x, outer.y, columns.width, thickness},
                    {columns.x, rect.y + rect.height, columns.width, thickness},
                    {outer.x, rows.y, thickness, rows.height},
                    {rect.x + rect.width, rows.y, thickness, rows.height}};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        canvas_draw_rect(ui->canvas, edges[i], 0, COLOR_BORDER);
    canvas_draw_rect(ui->canvas, rect, corner_radius, COLOR_PANEL);
}

void ui_begin_panel(Ui *ui, Rect rect, float corner_radius, float *scroll_offset) {
    ui_draw_background(ui, rect, corner_radius);
    ui->scroll_offset = scroll_offset;
    ui_add_hit_region(ui, (HitRegion){.kind = HIT_PANEL, .rect = rect});
}

bool ui_add_hit_region(Ui *ui, HitRegion region) {
    region.scroll_offset = ui->scroll_offset;
    g_array_append_val(ui->hit_regions, region);
    return rect_contains_point(region.rect, ui->pointer);
}

bool ui_add_action_region(Ui *ui, Rect rect, Action action) {
    return ui_add_hit_region(ui, (HitRegion){.kind = HIT_BUTTON,
                                             .rect = rect,
                                             .event_kind = EVENT_ACTION,
                                             .event_text = action_get_name(action, nullptr)});
}

size_t ui_scroll_rows(Ui *ui, Rect body, size_t row_count, size_t visible_row_count) {
    size_t hidden_row_count = row_count - MIN(visible_row_count, row_count);
    *ui->scroll_offset = CLAMP(*ui->scroll_offset, 0, (float)hidden_row_count);
    size_t first_row = (size_t)*ui->scroll_offset;
    if (hidden_row_count > 0) {
        float step = body.height / (float)row_count;
        Rect thumb = {body.x + body.width + 7, body.y + (float)first_row * step, 3,
                      (float)visible_row_count * step};
        canvas_draw_rect(ui->canvas, thumb, 1.5f, COLOR_TERTIARY_TEXT);
    }
    return first_row;
}

void ui_draw_slider(Ui *ui, Rect rect, float knob_x, bool is_hovered) {
    Rect track = rect_inset(rect, 0, rect.height / 2 - 1);
    canvas_draw_rect(ui->canvas, track, 1, COLOR_SEPARATOR);
    track.width = knob_x - track.x;
    canvas_draw_rect(ui->canvas, track, 1, COLOR_ACCENT);
    canvas_draw_disc(ui->canvas, (Point){knob_x, rect_get_center(rect).y},
                     is_hovered ? SLIDER_KNOB_RADIUS : SLIDER_KNOB_RADIUS - 1.5f, COLOR_TEXT);
}

// ---- Key caps and tooltips ----

char *ui_get_action_key_label(const Ui *ui, Action action) {
    ChordList chords = bindings_get_chords(ui->desc->bindings, ui->controller, action);
    for (unsigned i = 0; i < chords.count; i++)
        if (!key_is_gamepad(chords.items[i].key))
            return chord_get_label(chords.items[i], ui->desc->key_layout);
    return nullptr;
}

float ui_get_key_cap_width(const Ui *ui, const char *label) {
    float text_width = canvas_get_text_width(ui->canvas, TEXT_KEY_CAP, label);
    return fmaxf(text_width + 2 * KEY_CAP_PADDING, KEY_CAP_MIN_WIDTH) + KEY_CAP_GAP;
}

void ui_draw_key_cap(Ui *ui, Rect *row, const char *label) {
    Rect cell = rect_cut_right(row, ui_get_key_cap_width(ui, label));
    Rect cap =
        rect_inset(rect_cut_right(&cell, cell.width - KEY_CAP_GAP), 0, (row->height - KEY_CAP_HEIGHT) / 2);
    canvas_draw_rect(ui->canvas, cap, 5, COLOR_CONTROL);
    canvas_draw_text(ui->canvas, cap, TEXT_KEY_CAP, label);
}

void ui_draw_tooltip(Ui *ui, Rect button, const char *text, Action action) {
    g_autofree char *key_label = action == ACTION_NONE ? nullptr : ui_get_action_key_label(ui, action);
    g_autofree char *sanitized = text_sanitize(text, false);
    float width = canvas_get_text_width(ui->canvas, TEXT_CAPTION, sanitized) + 2 * TOOLTIP_PADDING +
                  (key_label ? ui_get_key_cap_width(ui, key_label) : 0);
    width = fminf(width, ui->window_rect.width);
    float x = CLAMP(rect_get_center(button).x - width / 2, 0, ui->window_rect.width - width);
    Rect rect = {x, button.y - TOOLTIP_GAP - TOOLTIP_HEIGHT, width, TOOLTIP_HEIGHT};
    ui_draw_background(ui, rect, 8);
    rect_cut_right(&rect, 6);
    if (key_label)
        ui_draw_key_cap(ui, &rect, key_label);
    canvas_draw_text(ui->canvas, rect_cut_right(&rect, rect.width - TOOLTIP_PADDING),
                     text_style_with_color(TEXT_CAPTION, COLOR_TEXT), sanitized);
}

// ---- Text ----

static const char *skip_whitespace(const char *text) {
    return text + strspn(text, " \n");
}

unsigned ui_count_wrapped_lines(const Ui *ui, float width, TextStyle style, const char *text,
                                unsigned max_line_count) {
    unsigned line_count = 0;
    for (; *text && line_count < max_line_count; line_count++)
        text = skip_whitespace(text + canvas_find_line_break(ui->canvas, style, text, width));
    return line_count;
}

void ui_draw_wrapped_text(Ui *ui, Rect rect, TextStyle style, const char *text, unsigned max_line_count) {
    for (unsigned i = 0; *text && i < max_line_count; i++) {
        bool is_last = i + 1 == max_line_count;
        size_t length = is_last ? strlen(text) : canvas_find_line_break(ui->canvas, style, text, rect.width);
        g_autofree char *line = g_strndup(text, length);
        canvas_draw_text(ui->canvas, rect_cut_top(&rect, LINE_HEIGHT), style, line);
        text = skip_whitespace(text + length);
    }
}

void ui_draw_untrusted_text(Ui *ui, Rect rect, TextStyle style, const char *text) {
    g_autofree char *sanitized = text_sanitize(text, false);
    canvas_draw_text(ui->canvas, rect, style, sanitized);
}
