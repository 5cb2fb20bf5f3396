#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct ParameterChange {
    const char *key;
    double value;
} ParameterChange;

// Merges `changes` into the section `controller_name` of the config file as it is on disk now. Every other
// setting and comment is kept.
[[nodiscard]] bool config_write_parameters(const char *path, const char *controller_name,
                                           const ParameterChange *changes, size_t change_count, Error *error);
