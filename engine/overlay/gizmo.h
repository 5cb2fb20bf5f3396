// Indicators that follow the camera.
#pragma once

#include "overlay/ui.h"

// The world axes in view space, at the top right of `*bounds`, from which it cuts its height. A click on an
// axis handle views along that axis, and a button beside them changes the up axis.
void gizmo_draw_axes(Ui *ui, Rect *bounds);

// A marker on the pivot, while the camera rotates about it.
void gizmo_draw_pivot(Ui *ui);
