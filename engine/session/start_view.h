#pragma once

#include "session/document.h"
#include "session/session_options.h"

// The view that the options describe. `aspect` is width over height.
[[nodiscard]] bool start_view_compute_pose(const SessionOptions *options, Document *document, bool z_up,
                                           double aspect, tripod_pose *pose, Error *error);
