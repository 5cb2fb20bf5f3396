// The parameter values that the config file and --set specify. --set overrides the config file, and within
// each a controller's own entry overrides a wildcard.
#pragma once

#include "input/config.h"

#include <tripod/rig.h>

typedef struct ParameterSettings {
    GArray *config_entries; // of ConfigEntry: the file as it was read, then what this process saved to it
    GArray *flag_entries;   // of ConfigEntry
} ParameterSettings;

// `config` is optional.
void parameter_settings_init(ParameterSettings *settings, const Config *config);
void parameter_settings_deinit(ParameterSettings *settings);

void parameter_settings_add_flag(ParameterSettings *settings, const char *name, double value);
bool parameter_settings_has_flag(const ParameterSettings *settings, const tripod_controller *controller,
                                 uint32_t parameter_index);

void parameter_settings_apply(const ParameterSettings *settings, tripod_rig *rig, uint32_t controller_index);

// Writes to the config file at `path` each parameter of the active controller whose value differs from what
// `config_entries` give it.
[[nodiscard]] bool parameter_settings_save(ParameterSettings *settings, const tripod_rig *rig,
                                           const char *path, size_t *saved_count, Error *error);
