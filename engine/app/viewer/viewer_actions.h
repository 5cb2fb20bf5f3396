#pragma once

#include "viewer/viewer.h"

// The `on_action` of SessionDesc, with the Viewer as `context`. It performs whatever an action does besides
// moving the camera, and reports a failure as a notice.
void viewer_on_action(void *context, Action action, const tripod_pose *bookmark);
