// Updates the rig's pose from time and from controller steps. After a fault, each function falls back to
// orbit.
#pragma once

#include <tripod/rig.h>

// Ignores a `time` that is not after the rig's.
void rig_advance_time(tripod_rig *rig, double time);

// Stops all motion at `pose`, and sends TRIPOD_STEP_ADOPT to the active controller.
void rig_reset_pose(tripod_rig *rig, tripod_pose pose);

// Resets the input, and activates a controller at the displayed pose.
void rig_activate_controller(tripod_rig *rig, uint32_t index);

void rig_start_transition(tripod_rig *rig, tripod_pose destination);

// Steps the active controller, and smooths the result. `step` needs only `kind` and the event's own fields.
void rig_step_controller(tripod_rig *rig, tripod_step *step);
