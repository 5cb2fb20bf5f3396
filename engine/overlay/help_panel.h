// The list of keys, generated from the active controller's tables and the current bindings.
#pragma once

#include "overlay/ui.h"

constexpr float HELP_PANEL_WIDTH = 332;

// At the top left of `bounds`. Returns its width, which is 0 if it does not fit.
float help_panel_draw(Ui *ui, Rect bounds, float *scroll_offset);
