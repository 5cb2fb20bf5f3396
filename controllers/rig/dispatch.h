// One call of a controller's `step`: its input, and the validation of its output.
#pragma once

#include "controller_instance.h"

#include <tripod/rig.h>

// Sets every field of `step` except `kind` and the event's own.
void rig_populate_step(tripod_rig *rig, ControllerInstance *instance, tripod_step *step);

// Starts the instance if necessary, then populates, runs and validates the step. If the result has
// TRIPOD_FAILED, the instance has stopped and `rig->message` gives the reason.
[[nodiscard]] uint32_t rig_dispatch_step(tripod_rig *rig, ControllerInstance *instance, tripod_step *step);
