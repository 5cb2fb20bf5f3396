// Validation of a controller's descriptor, the tripod_controller table. It runs once, before any other use.
#pragma once

#include "error_text.h"

#include <tripod/controller.h>

// The parameters that the rig appends to every controller's own.
typedef enum SharedParameter : uint32_t {
    SHARED_PARAMETER_DAMPING,
    SHARED_PARAMETER_FLIGHT_TIME,
    SHARED_PARAMETER_COUNT
} SharedParameter;

extern const tripod_parameter tripod_shared_parameters[SHARED_PARAMETER_COUNT];

[[nodiscard]] bool tripod_controller_valid(const tripod_controller *controller, ErrorText *error);

// Whether `name` has 1 to TRIPOD_MAX_NAME letters, digits, '_' and '-'. Accepts nullptr.
bool tripod_name_valid(const char *name);

static inline bool parameter_accepts_value(const tripod_parameter *parameter, double value) {
    return value >= parameter->min && value <= parameter->max &&
           (parameter->kind != TRIPOD_TOGGLE || value == 0 || value == 1);
}

// Returns nullptr unless the controller implements both `save` and `restore`.
static inline const tripod_handover *controller_get_handover(const tripod_controller *controller) {
    const tripod_handover *handover =
        controller->extension ? controller->extension(TRIPOD_HANDOVER) : nullptr;
    return handover && handover->save && handover->restore ? handover : nullptr;
}

// Implements tripod_host.extension, for the rig and the helper process. No host extension exists yet.
static inline const void *host_find_extension(const tripod_host *, const char *) {
    return nullptr;
}
