#include "overlay/parameter_panel.h"

#include "base/text.h"
#include "overlay/slider.h"

#include <math.h>

static constexpr float HEADER_HEIGHT = 30;
static constexpr float ROW_HEIGHT = 33;
static constexpr float TOGGLE_WIDTH = 30;
static constexpr float TOGGLE_HEIGHT = 16;

static HitRegion make_parameter_region(const Ui *ui, HitRegionKind kind, Rect rect,
                                       const tripod_parameter *parameter) {
    HitRegion region = {.kind = kind, .rect = rect, .event_kind = EVENT_SET, .parameter = *parameter};
    g_snprintf(region.event_text.text, sizeof region.event_text.text, "%s.%s", ui->controller->name,
               parameter->key);
    return region;
}

static void draw_label(Ui *ui, Rect rect, const tripod_parameter *parameter, bool is_hovered) {
    ui_draw_untrusted_text(ui, rect, text_style_with_color(TEXT_BODY, is_hovered ? COLOR_TEXT : COLOR_LABEL),
                           parameter->label);
}

static void draw_toggle(Ui *ui, Rect row, const tripod_parameter *parameter, bool is_on) {
    HitRegion region = make_parameter_region(ui, HIT_BUTTON, row, parameter);
    region.event_value = !is_on;
    bool is_hovered = ui_add_hit_region(ui, region);
    Rect track = rect_inset(rect_cut_right(&row, TOGGLE_WIDTH), 0, (row.height - TOGGLE_HEIGHT) / 2);
    float radius = TOGGLE_HEIGHT / 2;
    Point knob = {track.x + (is_on ? track.width - radius : radius), track.y + radius};
    canvas_draw_rect(ui->canvas, track, radius, is_on ? COLOR_ACCENT : COLOR_SEPARATOR);
    canvas_draw_disc(ui->canvas, knob, radius - 2, is_on ? COLOR_INVERSE_TEXT : COLOR_LABEL);
    draw_label(ui, row, parameter, is_hovered);
}

// Draws the value and its unit at the right of `*line`, and cuts them from it.
static void draw_value(Ui *ui, Rect *line, const tripod_parameter *parameter, double value) {
    TextStyle style = text_style_with_alignment(TEXT_CAPTION, ALIGN_RIGHT);
    if (parameter->unit && *parameter->unit) {
        g_autofree char *unit = text_sanitize(parameter->unit, false);
        float width = fminf(canvas_get_text_width(ui->canvas, style, unit) + 4, line->width / 3);
        canvas_draw_text(ui->canvas, rect_cut_right(line, width),
                         text_style_with_color(style, COLOR_TERTIARY_TEXT), unit);
    }
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, fabs(value) >= 1000 && fabs(value) < 1e7 ? "%.0f" : "%.3g", value);
    style.color = value == parameter->initial ? COLOR_TEXT : COLOR_ACCENT;
    canvas_draw_text(ui->canvas, rect_cut_right(line, canvas_get_text_width(ui->canvas, style, number) + 6),
                     style, number);
}

static void draw_slider(Ui *ui, Rect row, const tripod_parameter *parameter, double value) {
    Rect line = rect_cut_top(&row, LINE_HEIGHT);
    row.y -= 1;
    bool is_hovered = ui_add_hit_region(ui, make_parameter_region(ui, HIT_SLIDER, row, parameter));
    draw_value(ui, &line, parameter, value);
    draw_label(ui, line, parameter, is_hovered);
    ui_draw_slider(ui, row, slider_get_knob_x(parameter, row, value), is_hovered);
}

static void draw_header(Ui *ui, Rect rect) {
    rect_cut_bottom(&rect, 8);
    Rect title = rect;
    g_autofree char *key_label = ui_get_action_key_label(ui, ACTION_SAVE_PARAMETERS);
    if (key_label)
        ui_draw_key_cap(ui, &title, key_label);
    Rect save_label = rect_cut_right(&title, canvas_get_text_width(ui->canvas, TEXT_CAPTION, "Save") + 3);
    Rect save_button = rect_cut_right(&rect, rect.width - title.width);
    bool is_hovered = ui_add_action_region(ui, save_button, ACTION_SAVE_PARAMETERS);
    canvas_draw_text(ui->canvas, save_label,
                     text_style_with_color(TEXT_CAPTION, is_hovered ? COLOR_ACCENT : COLOR_SECONDARY_TEXT),
                     "Save");
    canvas_draw_text(ui->canvas, title, TEXT_TITLE, ui->controller->name);
}

void parameter_panel_draw(Ui *ui, Rect bounds, float *scroll_offset) {
    const tripod_parameter *parameters = ui->controller->parameters;
    size_t parameter_count = 0;
    while (parameters[parameter_count].key)
        parameter_count++;
    float fixed_height = 2 * PANEL_PADDING_Y + HEADER_HEIGHT - 2;
    if (bounds.height < fixed_height + ROW_HEIGHT || bounds.width < SIDE_PANEL_WIDTH)
        return;
    size_t visible_count = MIN(parameter_count, (size_t)((bounds.height - fixed_height) / ROW_HEIGHT));
    Rect panel = rect_cut_right(&bounds, SIDE_PANEL_WIDTH);
    panel.height = fixed_height + (float)visible_count * ROW_HEIGHT;
    ui_begin_panel(ui, panel, PANEL_CORNER_RADIUS, scroll_offset);

    Rect body = rect_inset(panel, PANEL_PADDING_X, PANEL_PADDING_Y);
    draw_header(ui, rect_cut_top(&body, HEADER_HEIGHT));
    size_t first = ui_scroll_rows(ui, body, parameter_count, visible_count);
    for (size_t i = first; i < first + visible_count; i++) {
        double value = tripod_rig_parameter(ui->desc->rig, tripod_rig_active(ui->desc->rig), (uint32_t)i);
        Rect row = rect_cut_top(&body, ROW_HEIGHT);
        if (parameters[i].kind == TRIPOD_TOGGLE)
            draw_toggle(ui, rect_inset(row, 0, 4), &parameters[i], value != 0);
        else
            draw_slider(ui, row, &parameters[i], value);
    }
}
