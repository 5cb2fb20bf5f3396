#pragma once

#include "viewer/viewer.h"

// Runs on the viewer thread until a request to quit or a fatal error. ERROR_CANCELLED follows such a request.
[[nodiscard]] bool viewer_run_loop(Viewer *viewer, Error *error);
