#include "overlay/timeline_panel.h"

#include "base/text.h"
#include "overlay/slider.h"

#include <math.h>

static constexpr float PANEL_HEIGHT = 36;
static constexpr float MIN_PANEL_WIDTH = 260;
static constexpr float MAX_PANEL_WIDTH = 600;
static constexpr float PANEL_GAP = 8; // to the toolbar, and to the menu
static constexpr float PADDING = 4;
static constexpr float BUTTON_SIZE = PANEL_HEIGHT - 2 * PADDING;
static constexpr float TEXT_PADDING = 10;
static constexpr float CHEVRON_WIDTH = 14;
static constexpr float MAX_CLIP_BUTTON_FRACTION = 0.27f; // of the panel's width
static constexpr float SPEED_LABEL_WIDTH = 42;
static constexpr float MIN_SLIDER_WIDTH = 100; // the time label is omitted to keep this
static constexpr float MENU_WIDTH = 260;
static constexpr float MENU_ROW_HEIGHT = 26;
static constexpr size_t MAX_MENU_ROW_COUNT = 12;

// Free the result with g_free.
static char *format_clip_label(const SceneAsset *asset, uint32_t clip) {
    if (clip == NO_INDEX)
        return g_strdup("Rest pose");
    const char *name = asset->names + asset->clips[clip].name_offset;
    return *name ? text_sanitize(name, false) : g_strdup_printf("Clip %u", clip);
}

// Returns the colour for the button's icon.
static Color draw_action_button(Ui *ui, Rect rect, Action action, const char *tooltip) {
    bool is_hovered = ui_add_action_region(ui, rect, action);
    if (is_hovered) {
        canvas_draw_rect(ui->canvas, rect, rect.height / 2, COLOR_CONTROL);
        ui_draw_tooltip(ui, rect, tooltip, action);
    }
    return is_hovered ? COLOR_TEXT : COLOR_LABEL;
}

// ---- The panel ----

static void draw_pause_button(Ui *ui, Rect rect) {
    const PlaybackDesc *playback = &ui->desc->playback;
    bool shows_play = playback->clip == NO_INDEX || playback->is_paused;
    Color color = draw_action_button(ui, rect, ACTION_PAUSE, shows_play ? "Play" : "Pause");
    Point center = rect_get_center(rect);
    if (shows_play) {
        rect.x += 1; // a triangle's centroid is left of its box's centre
        canvas_draw_text(ui->canvas, rect, (TextStyle){.size = 13, .color = color, .alignment = ALIGN_CENTER},
                         "\u25B6");
        return;
    }
    canvas_draw_rect(ui->canvas, (Rect){center.x - 5, center.y - 6, 3, 12}, 1, color);
    canvas_draw_rect(ui->canvas, (Rect){center.x + 2, center.y - 6, 3, 12}, 1, color);
}

// At the left of `*row`, from which it cuts its width.
static void draw_clip_button(Ui *ui, Rect *row, float max_width, bool is_menu_open) {
    g_autofree char *label = format_clip_label(ui->desc->playback.asset, ui->desc->playback.clip);
    float text_width = ceilf(canvas_get_text_width(ui->canvas, TEXT_BODY, label));
    Rect rect = rect_cut_left(row, fminf(text_width + 2 * TEXT_PADDING + CHEVRON_WIDTH, max_width));
    bool is_hovered = ui_add_hit_region(ui, (HitRegion){.kind = HIT_MENU_BUTTON, .rect = rect});
    if (is_hovered || is_menu_open)
        canvas_draw_rect(ui->canvas, rect, rect.height / 2, COLOR_CONTROL);
    if (is_hovered && !is_menu_open)
        ui_draw_tooltip(ui, rect, "Choose a clip", ACTION_NEXT_CLIP);
    rect = rect_inset(rect, TEXT_PADDING, 0);
    Point apex = rect_get_center(rect_cut_right(&rect, CHEVRON_WIDTH));
    apex = (Point){apex.x + 3, apex.y - 2};
    for (int side = -1; side <= 1; side += 2)
        canvas_draw_line(ui->canvas, apex, (Point){apex.x + 3.5f * side, apex.y + 3.5f}, 1.5f,
                         COLOR_SECONDARY_TEXT);
    canvas_draw_text(ui->canvas, rect, TEXT_BODY, label);
}

// At the right of `*row`, from which it cuts its width.
static void draw_speed_controls(Ui *ui, Rect *row) {
    TextStyle style = text_style_with_alignment(TEXT_BODY, ALIGN_CENTER);
    Rect faster = rect_cut_right(row, BUTTON_SIZE), label = rect_cut_right(row, SPEED_LABEL_WIDTH);
    Rect slower = rect_cut_right(row, BUTTON_SIZE);
    style.color = draw_action_button(ui, faster, ACTION_FASTER, "Faster");
    canvas_draw_text(ui->canvas, faster, style, "+");
    style.color = draw_action_button(ui, slower, ACTION_SLOWER, "Slower");
    canvas_draw_text(ui->canvas, slower, style, "\u2212");

    double speed = ui->desc->playback.speed;
    HitRegion reset = {.kind = HIT_BUTTON, .rect = label, .event_kind = EVENT_SPEED, .event_value = 1};
    if (ui_add_hit_region(ui, reset) && speed != 1)
        ui_draw_tooltip(ui, label, "Reset the speed", ACTION_NONE);
    char text[32];
    if (speed > 0 && speed < 1 && 1 / speed == round(1 / speed))
        g_snprintf(text, sizeof text, "1/%g\u00D7", 1 / speed);
    else
        g_snprintf(text, sizeof text, "%.3g\u00D7", speed);
    style = (TextStyle){TEXT_CAPTION.size, .color = speed == 1 ? COLOR_TEXT : COLOR_ACCENT, ALIGN_CENTER};
    canvas_draw_text(ui->canvas, label, style, text);
}

// At the right of `*row`. Its width does not depend on the time, so that the slider stays in place.
static void draw_time_label(Ui *ui, Rect *row, double duration) {
    int precision = duration < 100 ? 2 : 0;
    g_autofree char *time = g_strdup_printf("%.*f", precision, ui->desc->playback.time);
    g_autofree char *total = g_strdup_printf(" / %.*f s", precision, duration);
    float total_width = ceilf(canvas_get_text_width(ui->canvas, TEXT_CAPTION, total));
    size_t digit_count = strlen(total) - strlen(" /  s");
    float time_width = ceilf(canvas_get_text_width(ui->canvas, TEXT_CAPTION, "4") * (float)digit_count);
    if (row->width - total_width - time_width < MIN_SLIDER_WIDTH)
        return;
    canvas_draw_text(ui->canvas, rect_cut_right(row, total_width + TEXT_PADDING / 2), TEXT_CAPTION, total);
    TextStyle style = text_style_with_alignment(text_style_with_color(TEXT_CAPTION, COLOR_TEXT), ALIGN_RIGHT);
    canvas_draw_text(ui->canvas, rect_cut_right(row, time_width), style, time);
}

static void draw_time_slider(Ui *ui, Rect row) {
    const PlaybackDesc *playback = &ui->desc->playback;
    tripod_parameter range = {
        .max = playback->clip == NO_INDEX ? 0 : playback->asset->clips[playback->clip].duration};
    if (playback->clip != NO_INDEX)
        draw_time_label(ui, &row, range.max);
    row = rect_inset(row, PADDING, 0);
    if (range.max == 0) {
        canvas_draw_rect(ui->canvas, rect_inset(row, 0, row.height / 2 - 1), 1, COLOR_SEPARATOR);
        return;
    }
    bool is_hovered = ui_add_hit_region(
        ui, (HitRegion){.kind = HIT_SLIDER, .rect = row, .event_kind = EVENT_TIME, .parameter = range});
    ui_draw_slider(ui, row, slider_get_knob_x(&range, row, playback->time), is_hovered);
}

// ---- The clip menu ----

static void draw_menu_row(Ui *ui, Rect rect, uint32_t clip) {
    const SceneAsset *asset = ui->desc->playback.asset;
    HitRegion region = {
        .kind = HIT_BUTTON, .rect = rect, .event_kind = EVENT_ANIMATION, .event_text = {"#none"}};
    if (clip != NO_INDEX)
        g_snprintf(region.event_text.text, sizeof region.event_text.text, "#%u", clip);
    if (ui_add_hit_region(ui, region))
        canvas_draw_rect(ui->canvas, rect, 7, COLOR_CONTROL);
    rect = rect_inset(rect, TEXT_PADDING, 0);
    if (clip != NO_INDEX) {
        g_autofree char *duration = g_strdup_printf("%.3g s", asset->clips[clip].duration);
        TextStyle style = text_style_with_alignment(TEXT_CAPTION, ALIGN_RIGHT);
        float width = canvas_get_text_width(ui->canvas, style, duration) + TEXT_PADDING;
        canvas_draw_text(ui->canvas, rect_cut_right(&rect, width), style, duration);
    }
    g_autofree char *label = format_clip_label(asset, clip);
    Color color = clip == ui->desc->playback.clip ? COLOR_ACCENT : COLOR_LABEL;
    canvas_draw_text(ui->canvas, rect, text_style_with_color(TEXT_BODY, color), label);
}

// The rest pose is the first row.
static void draw_menu(Ui *ui, Rect panel, Rect bounds, ClipMenu *menu) {
    constexpr float MENU_PADDING = 6;
    constexpr float SCROLL_BAR_WIDTH = 8;
    size_t row_count = (size_t)ui->desc->playback.asset->clip_count + 1;
    float bottom = panel.y - PANEL_GAP;
    size_t fitting_count = (size_t)fmaxf((bottom - bounds.y - 2 * MENU_PADDING) / MENU_ROW_HEIGHT, 1);
    size_t visible_count = MIN(MIN(row_count, fitting_count), MAX_MENU_ROW_COUNT);
    float height = (float)visible_count * MENU_ROW_HEIGHT + 2 * MENU_PADDING;
    Rect rect = {panel.x, bottom - height, MENU_WIDTH, height};
    ui_begin_panel(ui, rect, PANEL_CORNER_RADIUS, &menu->scroll_offset);
    Rect body = rect_inset(rect, MENU_PADDING, MENU_PADDING);
    if (visible_count < row_count)
        rect_cut_right(&body, SCROLL_BAR_WIDTH);
    size_t first = ui_scroll_rows(ui, body, row_count, visible_count);
    for (size_t row = first; row < first + visible_count; row++)
        draw_menu_row(ui, rect_cut_top(&body, MENU_ROW_HEIGHT), row == 0 ? NO_INDEX : (uint32_t)row - 1);
}

Rect timeline_panel_allocate(const Ui *ui, Rect *bounds) {
    if (!playback_desc_has_clips(&ui->desc->playback) || bounds->width < MIN_PANEL_WIDTH ||
        bounds->height < PANEL_HEIGHT)
        return (Rect){};
    bounds->height += PANEL_MARGIN - PANEL_GAP;
    Rect strip = rect_cut_bottom(bounds, PANEL_HEIGHT + PANEL_MARGIN);
    float width = floorf(fminf(strip.width, MAX_PANEL_WIDTH));
    return (Rect){floorf(rect_get_center(strip).x - width / 2), floorf(strip.y + PANEL_MARGIN), width,
                  PANEL_HEIGHT};
}

void timeline_panel_draw(Ui *ui, Rect rect, Rect menu_bounds, ClipMenu *menu) {
    if (rect.width == 0) {
        *menu = (ClipMenu){};
        return;
    }
    if (menu->is_open)
        draw_menu(ui, rect, menu_bounds, menu);
    ui_begin_panel(ui, rect, PANEL_HEIGHT / 2, nullptr);
    Rect row = rect_inset(rect, PADDING, PADDING);
    draw_pause_button(ui, rect_cut_left(&row, BUTTON_SIZE));
    draw_clip_button(ui, &row, floorf(rect.width * MAX_CLIP_BUTTON_FRACTION), menu->is_open);
    draw_speed_controls(ui, &row);
    draw_time_slider(ui, row);
}
