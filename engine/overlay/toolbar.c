#include "overlay/toolbar.h"

#include <math.h>

static constexpr TextStyle TEXT_BUTTON = {.size = 13, .alignment = ALIGN_CENTER};

static constexpr float PADDING = 4;
static constexpr float BUTTON_SIZE = TOOLBAR_HEIGHT - 2 * PADDING;
static constexpr float BUTTON_TEXT_PADDING = 12;
static constexpr float SEPARATOR_WIDTH = 13;
static constexpr float FIXED_WIDTH = 2 * PADDING + SEPARATOR_WIDTH + PANEL_COUNT * BUTTON_SIZE;

static Color get_label_color(bool is_hovered) {
    return is_hovered ? COLOR_TEXT : COLOR_SECONDARY_TEXT;
}

static float get_controller_button_width(const Ui *ui, uint32_t index) {
    const char *name = tripod_rig_controller(ui->desc->rig, index)->name;
    return canvas_get_text_width(ui->canvas, TEXT_BUTTON, name) + 2 * BUTTON_TEXT_PADDING;
}

static void draw_controller_button(Ui *ui, Rect rect, uint32_t index) {
    const tripod_controller *controller = tripod_rig_controller(ui->desc->rig, index);
    HitRegion region = {.kind = HIT_BUTTON, .rect = rect, .event_kind = EVENT_SWITCH};
    g_strlcpy(region.event_text.text, controller->name, sizeof region.event_text.text);
    bool is_hovered = ui_add_hit_region(ui, region), is_active = controller == ui->controller;
    TextStyle style =
        text_style_with_color(TEXT_BUTTON, is_active ? COLOR_INVERSE_TEXT : get_label_color(is_hovered));
    style.weight = is_active ? FONT_WEIGHT_SEMIBOLD : FONT_WEIGHT_REGULAR;
    if (is_active || is_hovered)
        canvas_draw_rect(ui->canvas, rect, BUTTON_SIZE / 2, is_active ? COLOR_ACCENT : COLOR_CONTROL);
    canvas_draw_text(ui->canvas, rect, style, controller->name);
    bool has_digit_key = index <= ACTION_CONTROLLER_9 - ACTION_CONTROLLER_1;
    if (is_hovered && *controller->summary)
        ui_draw_tooltip(ui, rect, controller->summary,
                        has_digit_key ? ACTION_CONTROLLER_1 + index : ACTION_NONE);
}

static void draw_sliders_icon(Ui *ui, Point center, Color color) {
    for (int side = -1; side <= 1; side += 2) {
        float y = center.y + 3.5f * side;
        canvas_draw_rect(ui->canvas, (Rect){center.x - 7, y - 0.5f, 14, 1}, 0, color);
        canvas_draw_disc(ui->canvas, (Point){center.x + 2.5f * side, y}, 2.5f, color);
    }
}

static void draw_chart_icon(Ui *ui, Point center, Color color) {
    static constexpr float heights[] = {6, 12, 9};
    for (unsigned i = 0; i < G_N_ELEMENTS(heights); i++)
        canvas_draw_rect(ui->canvas,
                         (Rect){center.x - 5 + 4.0f * i, center.y + 6 - heights[i], 2, heights[i]}, 1, color);
}

static void draw_panel_button(Ui *ui, Rect rect, Panel panel, bool is_panel_visible) {
    static const char *const panel_names[PANEL_COUNT] = {"Help", "Parameters", "Frame times"};
    bool is_hovered = ui_add_action_region(ui, rect, ACTION_HELP + panel);
    if (is_hovered) {
        canvas_draw_rect(ui->canvas, rect, BUTTON_SIZE / 2, COLOR_CONTROL);
        ui_draw_tooltip(ui, rect, panel_names[panel], ACTION_HELP + panel);
    }
    Color color = is_panel_visible ? COLOR_ACCENT : get_label_color(is_hovered);
    if (panel == PANEL_HELP)
        canvas_draw_text(ui->canvas, rect,
                         text_style_with_alignment(text_style_with_color(TEXT_TITLE, color), ALIGN_CENTER),
                         "?");
    else if (panel == PANEL_PARAMETERS)
        draw_sliders_icon(ui, rect_get_center(rect), color);
    else
        draw_chart_icon(ui, rect_get_center(rect), color);
}

typedef struct ControllerRange {
    uint32_t begin, end;
    float width; // of their buttons
} ControllerRange;

// Grows a range around the active controller while its buttons fit `max_width`.
static ControllerRange select_visible_controllers(const Ui *ui, float max_width) {
    uint32_t active = tripod_rig_active(ui->desc->rig), count = tripod_rig_count(ui->desc->rig);
    ControllerRange range = {active, active + 1, get_controller_button_width(ui, active)};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        if (range.end < count && range.width + get_controller_button_width(ui, range.end) <= max_width) {
            range.width += get_controller_button_width(ui, range.end++);
            has_grown = true;
        }
        if (range.begin > 0 && range.width + get_controller_button_width(ui, range.begin - 1) <= max_width) {
            range.width += get_controller_button_width(ui, --range.begin);
            has_grown = true;
        }
    }
    return range;
}

void toolbar_draw(Ui *ui, Rect bounds, const bool is_panel_visible[PANEL_COUNT]) {
    ControllerRange controllers = select_visible_controllers(ui, bounds.width - FIXED_WIDTH);
    float width = FIXED_WIDTH + controllers.width;
    if (width > bounds.width || bounds.height < 2 * TOOLBAR_HEIGHT)
        return;
    Rect rect = {floorf(rect_get_center(bounds).x - width / 2),
                 floorf(bounds.y + bounds.height) - TOOLBAR_HEIGHT, width, TOOLBAR_HEIGHT};
    ui_begin_panel(ui, rect, TOOLBAR_HEIGHT / 2, nullptr);

    Rect button = rect_inset(rect, PADDING, PADDING);
    for (uint32_t index = controllers.begin; index < controllers.end; index++) {
        button.width = get_controller_button_width(ui, index);
        draw_controller_button(ui, button, index);
        button.x += button.width;
    }
    canvas_draw_rect(ui->canvas, (Rect){button.x + 6, button.y + 6, 1, BUTTON_SIZE - 12}, 0, COLOR_SEPARATOR);
    button.x += SEPARATOR_WIDTH;
    button.width = BUTTON_SIZE;
    for (Panel panel = 0; panel < PANEL_COUNT; panel++) {
        draw_panel_button(ui, button, panel, is_panel_visible[panel]);
        button.x += BUTTON_SIZE;
    }
}
