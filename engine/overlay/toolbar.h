// A button for each controller, and one that toggles each panel.
#pragma once

#include "overlay/ui.h"

// In the order of the actions that toggle them, from ACTION_HELP.
typedef enum Panel : uint8_t { PANEL_HELP, PANEL_PARAMETERS, PANEL_FRAME_TIMES, PANEL_COUNT } Panel;

constexpr float TOOLBAR_HEIGHT = 36;

// At the bottom centre of `bounds`.
void toolbar_draw(Ui *ui, Rect bounds, const bool is_panel_visible[PANEL_COUNT]);
