// Draws a frame only if the image would change. While the view is at rest, it refines the image instead.
#pragma once

#include "viewer/viewer.h"

// Creates the renderer and its view.
[[nodiscard]] bool viewer_create_renderer(Viewer *viewer, Error *error);

// The earliest time at which viewer_update_display has work without new input; INFINITY for never.
double viewer_get_display_due_time(const Viewer *viewer);

// Draws a frame or refines for a short time, if either is needed. `input_time` is when the input was read. A
// frame sets `next_frame_time`.
[[nodiscard]] bool viewer_update_display(Viewer *viewer, double input_time, Error *error);
