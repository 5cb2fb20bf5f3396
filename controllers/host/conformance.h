// The checks of `tripod check` that run a controller.
#pragma once

#include "rig_harness.h"

typedef struct ConformanceCheck {
    const char *name;
    const char *description;
    // `subject` selects the controller. On failure, `error` gives the cause and the remedy.
    bool (*run)(const RigHarnessDesc *subject, ErrorText *error);
} ConformanceCheck;

// Terminated by a zeroed entry.
extern const ConformanceCheck conformance_checks[];

// Whether the controller is too slow for the checks, which take thousands of steps. If so, `error` is the
// failure of the "speed" check.
bool conformance_exceeds_time_limit(const RigHarnessDesc *subject, ErrorText *error);
