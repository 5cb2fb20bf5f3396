#include "overlay/overlay.h"

#include "overlay/frame_time_panel.h"
#include "overlay/gizmo.h"
#include "overlay/help_panel.h"
#include "overlay/notifications.h"
#include "overlay/parameter_panel.h"
#include "overlay/progress_bar.h"
#include "overlay/slider.h"
#include "overlay/timeline_panel.h"
#include "overlay/toolbar.h"

static constexpr Point OFFSCREEN_POINT = {-1e9f, -1e9f};
static constexpr unsigned MAX_LAYOUT_ATTEMPTS = 5; // each failure doubles the glyph atlas
static constexpr float ROWS_PER_SCROLL_NOTCH = 2;

struct Overlay {
    Ui ui;
    bool is_hidden;
    bool is_panel_open[PANEL_COUNT];
    float scroll_offsets[PANEL_COUNT];
    bool is_narrow;           // the help panel and a side panel do not fit side by side
    bool is_help_most_recent; // it was opened after the side panels
    ClipMenu clip_menu;
    FrameHistory frame_history;
    NotificationList notifications;

    Point pointer;
    float points_per_unit;
    bool is_pointer_captured;
    // Masks of mouse buttons. The receiver of a press has that button until its release.
    unsigned overlay_buttons, camera_buttons;
    HitRegion pressed_region;
    bool is_dragging_slider;
};

Overlay *overlay_create(Error *error) {
    Canvas *canvas = canvas_create(error);
    if (!canvas)
        return nullptr;
    Overlay *overlay = g_new0(Overlay, 1);
    overlay->ui = (Ui){.canvas = canvas, .hit_regions = g_array_new(false, false, sizeof(HitRegion))};
    overlay->pointer = OFFSCREEN_POINT;
    overlay->points_per_unit = 1;
    return overlay;
}

void overlay_destroy(Overlay *overlay) {
    if (!overlay)
        return;
    canvas_destroy(overlay->ui.canvas);
    g_array_unref(overlay->ui.hit_regions);
    g_free(overlay);
}

// ---- Layout ----

static bool is_panel_visible(const Overlay *overlay, Panel panel) {
    const bool *is_open = overlay->is_panel_open;
    bool panels_overlap = overlay->is_narrow && is_open[PANEL_HELP] &&
                          (is_open[PANEL_PARAMETERS] || is_open[PANEL_FRAME_TIMES]);
    bool has_precedence = overlay->is_help_most_recent == (panel == PANEL_HELP);
    return !overlay->is_hidden && is_open[panel] && (!panels_overlap || has_precedence);
}

static bool is_hover_enabled(const Overlay *overlay) {
    return !overlay->is_pointer_captured && !overlay->camera_buttons;
}

// Returns the x at which the free space to the right of the help panel begins, or 0 without that panel.
// The timeline cuts its height from `*above_toolbar`.
static float draw_controls(Overlay *overlay, Rect bounds, Rect *above_toolbar) {
    Ui *ui = &overlay->ui;
    overlay->is_narrow = bounds.width < HELP_PANEL_WIDTH + SIDE_PANEL_WIDTH;
    bool is_visible[PANEL_COUNT];
    for (Panel panel = 0; panel < PANEL_COUNT; panel++)
        is_visible[panel] = is_panel_visible(overlay, panel);

    Rect timeline = timeline_panel_allocate(ui, above_toolbar);
    Rect side_bounds = *above_toolbar;
    gizmo_draw_pivot(ui);
    gizmo_draw_axes(ui, &side_bounds);
    if (is_visible[PANEL_FRAME_TIMES])
        frame_time_panel_draw(ui, &side_bounds, &overlay->frame_history);
    if (is_visible[PANEL_PARAMETERS])
        parameter_panel_draw(ui, side_bounds, &overlay->scroll_offsets[PANEL_PARAMETERS]);
    float help_width = is_visible[PANEL_HELP]
                           ? help_panel_draw(ui, *above_toolbar, &overlay->scroll_offsets[PANEL_HELP])
                           : 0;
    timeline_panel_draw(ui, timeline, bounds, &overlay->clip_menu);
    toolbar_draw(ui, bounds, is_visible);
    return help_width ? bounds.x + help_width + PANEL_MARGIN : 0;
}

static void draw_overlay(Overlay *overlay) {
    Ui *ui = &overlay->ui;
    canvas_begin(ui->canvas, ui->desc->scale);
    g_array_set_size(ui->hit_regions, 0);
    ui->scroll_offset = nullptr;

    Rect bounds = rect_inset(ui->window_rect, PANEL_MARGIN, PANEL_MARGIN), above_toolbar = bounds;
    rect_cut_bottom(&above_toolbar, TOOLBAR_HEIGHT + PANEL_MARGIN);
    float free_min_x =
        ui->desc->has_scene && !overlay->is_hidden ? draw_controls(overlay, bounds, &above_toolbar) : 0;
    if (ui->desc->loading_name)
        progress_bar_draw(ui, above_toolbar);
    notifications_draw(ui, bounds, free_min_x, &overlay->notifications, overlay->is_hidden);
}

OverlayBatch overlay_update_layout(Overlay *overlay, const OverlayDesc *desc, bool *has_changed) {
    Ui *ui = &overlay->ui;
    overlay->points_per_unit = (float)desc->pixels_per_unit / desc->scale;
    overlay->is_pointer_captured = desc->is_pointer_captured;
    ui->desc = desc;
    ui->controller = tripod_rig_controller(desc->rig, tripod_rig_active(desc->rig));
    ui->window_rect = (Rect){0, 0, (float)desc->width / desc->scale, (float)desc->height / desc->scale};
    ui->pointer = is_hover_enabled(overlay) ? overlay->pointer : OFFSCREEN_POINT;
    if (overlay->is_dragging_slider)
        ui->pointer = rect_get_center(overlay->pressed_region.rect);
    notifications_update(&overlay->notifications, desc->time);

    unsigned failure_count = 0;
    do
        draw_overlay(overlay);
    while (!canvas_end(ui->canvas) && ++failure_count < MAX_LAYOUT_ATTEMPTS);
    *has_changed = failure_count > 0 || canvas_has_changed(ui->canvas);
    return canvas_get_batch(ui->canvas);
}

double overlay_get_next_change_time(const Overlay *overlay) {
    return notifications_get_next_expiry_time(&overlay->notifications);
}

// ---- Pointer events ----

static const HitRegion *find_hovered_region(const Overlay *overlay) {
    const GArray *regions = overlay->ui.hit_regions;
    if (!is_hover_enabled(overlay))
        return nullptr;
    for (guint i = regions->len; i-- > 0;)
        if (rect_contains_point(g_array_index(regions, HitRegion, i).rect, overlay->pointer))
            return &g_array_index(regions, HitRegion, i);
    return nullptr;
}

static OverlayResult emit_pressed_region_event(const Overlay *overlay, double time, Event *replacement) {
    const HitRegion *region = &overlay->pressed_region;
    double value = overlay->is_dragging_slider
                       ? slider_get_value(&region->parameter, region->rect, overlay->pointer.x)
                       : region->event_value;
    *replacement = (Event){
        .time = time, .kind = region->event_kind, .text = region->event_text.text, .code = 1, .value = value};
    return OVERLAY_REPLACED;
}

static unsigned get_button_mask(Key button) {
    return 1u << (button - MOUSE_LEFT);
}

// Any press but one on the menu's background or scroll bar closes the menu.
static void update_clip_menu(Overlay *overlay, const HitRegion *region) {
    ClipMenu *menu = &overlay->clip_menu;
    if (region && region->kind == HIT_MENU_BUTTON)
        menu->is_open = !menu->is_open;
    else
        menu->is_open &= region && region->kind == HIT_PANEL && region->scroll_offset == &menu->scroll_offset;
}

static OverlayResult handle_press(Overlay *overlay, const Event *event, Event *replacement) {
    const HitRegion *region = find_hovered_region(overlay);
    update_clip_menu(overlay, region);
    if (!region && !overlay->overlay_buttons) {
        overlay->camera_buttons |= get_button_mask(event->code);
        return OVERLAY_IGNORED;
    }
    overlay->overlay_buttons |= get_button_mask(event->code);
    if (!region || region->kind == HIT_PANEL || region->kind == HIT_MENU_BUTTON || event->code != MOUSE_LEFT)
        return OVERLAY_CONSUMED;
    if (region->kind == HIT_NOTIFICATION) {
        overlay->notifications.count = 0;
        return OVERLAY_CONSUMED;
    }
    overlay->pressed_region = *region;
    overlay->is_dragging_slider = region->kind == HIT_SLIDER;
    return emit_pressed_region_event(overlay, event->time, replacement);
}

static OverlayResult handle_release(Overlay *overlay, Key button) {
    unsigned mask = get_button_mask(button);
    bool was_consumed = overlay->overlay_buttons & mask;
    overlay->overlay_buttons &= ~mask;
    overlay->camera_buttons &= ~mask;
    overlay->is_dragging_slider &= button != MOUSE_LEFT;
    return was_consumed ? OVERLAY_CONSUMED : OVERLAY_IGNORED;
}

static OverlayResult handle_scroll(const Overlay *overlay, double notches) {
    const HitRegion *region = find_hovered_region(overlay);
    if (region && region->scroll_offset)
        *region->scroll_offset -= (float)notches * ROWS_PER_SCROLL_NOTCH;
    return region ? OVERLAY_CONSUMED : OVERLAY_IGNORED;
}

OverlayResult overlay_handle_event(Overlay *overlay, const Event *event, Event *replacement) {
    switch (event->kind) {
    case EVENT_CURSOR:
        overlay->pointer = (Point){(float)event->point.x * overlay->points_per_unit,
                                   (float)event->point.y * overlay->points_per_unit};
        return overlay->is_dragging_slider ? emit_pressed_region_event(overlay, event->time, replacement)
                                           : OVERLAY_IGNORED;
    case EVENT_PRESS:
        return key_is_mouse(event->code) ? handle_press(overlay, event, replacement) : OVERLAY_IGNORED;
    case EVENT_RELEASE:
        return key_is_mouse(event->code) ? handle_release(overlay, event->code) : OVERLAY_IGNORED;
    case EVENT_SCROLL: return handle_scroll(overlay, event->value);
    default: return OVERLAY_IGNORED;
    }
}

bool overlay_is_scrubbing(const Overlay *overlay) {
    return overlay->is_dragging_slider && overlay->pressed_region.event_kind == EVENT_TIME;
}

// ---- Other input ----

void overlay_handle_action(Overlay *overlay, Action action) {
    if (action == ACTION_HIDE_OVERLAY) {
        overlay->is_hidden = !overlay->is_hidden;
    } else if (action >= ACTION_HELP && action <= ACTION_FRAME_TIMES) {
        Panel panel = action - ACTION_HELP;
        overlay->is_panel_open[panel] = !is_panel_visible(overlay, panel);
        if (overlay->is_panel_open[panel])
            overlay->is_help_most_recent = panel == PANEL_HELP;
        overlay->is_hidden = false;
    }
}

void overlay_add_notification(Overlay *overlay, bool is_error, const char *text) {
    notifications_add(&overlay->notifications, is_error, text);
}

void overlay_add_frame_stats(Overlay *overlay, const FrameStats *stats) {
    frame_history_add(&overlay->frame_history, stats);
}
