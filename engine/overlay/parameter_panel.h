// A slider or a toggle for each parameter of the active controller.
#pragma once

#include "overlay/ui.h"

// At the top right of `bounds`.
void parameter_panel_draw(Ui *ui, Rect bounds, float *scroll_offset);
