#pragma once

#include "overlay/ui.h"

// The name and progress of the model that is loading. It is in the centre of an empty window, and at the
// bottom of `bounds` over a scene.
void progress_bar_draw(Ui *ui, Rect bounds);
