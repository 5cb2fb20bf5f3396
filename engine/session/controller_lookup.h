// Resolves the names that flags, scripts and the config file use for controllers, parameters and actions.
// A parameter is NAME.KEY. Without NAME, or with "all" or "rig", it is a wildcard: KEY of every controller.
#pragma once

#include "base/error.h"

#include <tripod/rig.h>

typedef enum ValidationResult : uint8_t {
    VALIDATION_OK,
    VALIDATION_UNKNOWN, // invalid unless a plugin that is not loaded yet defines the name
    VALIDATION_INVALID,
} ValidationResult;

[[nodiscard]] bool lookup_controller(const tripod_rig *rig, const char *name, uint32_t *index, Error *error);

// Returns the index of the controller's parameter that `name` refers to, or -1.
int32_t lookup_parameter(const tripod_controller *controller, const char *name);

bool is_wildcard_parameter(const char *name);

// Fails if `value` is out of the parameter's range.
[[nodiscard]] bool check_parameter_value(const tripod_controller *controller, uint32_t parameter_index,
                                         double value, Error *error);

[[nodiscard]] ValidationResult validate_parameter(const tripod_rig *rig, const char *name, double value,
                                                  Error *error);
[[nodiscard]] ValidationResult validate_action(const tripod_rig *rig, const char *name, Error *error);
