// Immediate-mode widgets. Each layout draws everything again, and records the hit regions that pointer events
// are tested against until the next layout.
#pragma once

#include "input/event.h"
#include "overlay/overlay_desc.h"
#include "overlay/theme.h"

#include <glib.h>

typedef enum HitRegionKind : uint8_t {
    HIT_PANEL,
    HIT_NOTIFICATION,
    HIT_BUTTON,
    HIT_MENU_BUTTON,
    HIT_SLIDER
} HitRegionKind;

typedef struct HitRegion {
    HitRegionKind kind;
    Rect rect;
    float *scroll_offset; // of the enclosing panel, in rows; nullptr if it does not scroll

    // The event that a button or a slider emits.
    EventKind event_kind;
    ActionName event_text;
    double event_value;         // for a button
    tripod_parameter parameter; // for a slider; its strings are invalid after the layout
} HitRegion;

typedef struct Ui {
    Canvas *canvas;
    GArray *hit_regions; // back to front
    Point pointer;       // outside the window while nothing may be hovered

    // Valid during a layout.
    const OverlayDesc *desc;
    const tripod_controller *controller; // the active one
    Rect window_rect;
    float *scroll_offset; // of the current panel
} Ui;

// A panel's fill and border, without a hit region.
void ui_draw_background(Ui *ui, Rect rect, float corner_radius);

// Draws the background, and blocks pointer events in `rect`. The wheel changes `*scroll_offset` over it and
// over the regions that follow, unless that is nullptr.
void ui_begin_panel(Ui *ui, Rect rect, float corner_radius, float *scroll_offset);

// These return whether the region is hovered.
bool ui_add_hit_region(Ui *ui, HitRegion region);
bool ui_add_action_region(Ui *ui, Rect rect, Action action);

// Clamps the current panel's scroll offset, and returns the index of its first visible row. Draws a scroll
// bar beside `body` if rows are hidden.
size_t ui_scroll_rows(Ui *ui, Rect body, size_t row_count, size_t visible_row_count);

// The track and the knob, without a hit region.
void ui_draw_slider(Ui *ui, Rect rect, float knob_x, bool is_hovered);

// The label of the action's first keyboard or mouse binding, or nullptr. Free it with g_free.
[[nodiscard]] char *ui_get_action_key_label(const Ui *ui, Action action);

float ui_get_key_cap_width(const Ui *ui, const char *label);

// Draws the key cap at the right of `*row`, and cuts it from `*row`.
void ui_draw_key_cap(Ui *ui, Rect *row, const char *label);

// Above `button`. `action` gives the key to show, and may be ACTION_NONE.
void ui_draw_tooltip(Ui *ui, Rect button, const char *text, Action action);

// These wrap sanitised text to at most `max_line_count` lines. The last line is truncated.
unsigned ui_count_wrapped_lines(const Ui *ui, float width, TextStyle style, const char *text,
                                unsigned max_line_count);
void ui_draw_wrapped_text(Ui *ui, Rect rect, TextStyle style, const char *text, unsigned max_line_count);

// For text from a plugin or a file, which may contain any bytes.
void ui_draw_untrusted_text(Ui *ui, Rect rect, TextStyle style, const char *text);
