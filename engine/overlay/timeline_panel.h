// The controls of an animated model: pause, the clip, the time and the speed.
#pragma once

#include "overlay/ui.h"

typedef struct ClipMenu {
    bool is_open;
    float scroll_offset;
} ClipMenu;

// At the bottom centre of `*bounds`, from which it cuts its height. Returns the panel's rectangle,
// which is empty if the model has no clip or the panel does not fit.
Rect timeline_panel_allocate(const Ui *ui, Rect *bounds);

// `rect` is the result of timeline_panel_allocate. The menu opens above it, within `menu_bounds`.
void timeline_panel_draw(Ui *ui, Rect rect, Rect menu_bounds, ClipMenu *menu);
