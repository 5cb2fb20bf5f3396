#include "session/parameter_settings.h"

#include "input/config_writer.h"
#include "session/controller_lookup.h"

// Takes ownership of `name`.
static void append_entry(GArray *entries, char *name, double value) {
    ConfigEntry entry = {.value = value};
    entry.name = name;
    g_array_append_val(entries, entry);
}

void parameter_settings_init(ParameterSettings *settings, const Config *config) {
    *settings = (ParameterSettings){config_create_entries(), config_create_entries()};
    for (guint i = 0; config && i < config->parameters->len; i++) {
        const ConfigEntry *entry = &g_array_index(config->parameters, ConfigEntry, i);
        append_entry(settings->config_entries, g_strdup(entry->name), entry->value);
    }
}

void parameter_settings_deinit(ParameterSettings *settings) {
    g_array_unref(settings->config_entries);
    g_array_unref(settings->flag_entries);
}

void parameter_settings_add_flag(ParameterSettings *settings, const char *name, double value) {
    append_entry(settings->flag_entries, g_strdup(name), value);
}

// Returns the parameter's last valid entry, preferring the controller's own to a wildcard, or nullptr.
static const ConfigEntry *find_effective_entry(const GArray *entries, const tripod_controller *controller,
                                               uint32_t parameter_index) {
    const ConfigEntry *wildcard = nullptr;
    for (guint i = entries->len; i-- > 0;) {
        const ConfigEntry *entry = &g_array_index(entries, ConfigEntry, i);
        Error ignored; // it was reported when the entry was validated
        if (lookup_parameter(controller, entry->name) != (int32_t)parameter_index ||
            !check_parameter_value(controller, parameter_index, entry->value, &ignored))
            continue;
        if (!is_wildcard_parameter(entry->name))
            return entry;
        wildcard = wildcard ? wildcard : entry;
    }
    return wildcard;
}

bool parameter_settings_has_flag(const ParameterSettings *settings, const tripod_controller *controller,
                                 uint32_t parameter_index) {
    return find_effective_entry(settings->flag_entries, controller, parameter_index);
}

void parameter_settings_apply(const ParameterSettings *settings, tripod_rig *rig, uint32_t controller_index) {
    const tripod_controller *controller = tripod_rig_controller(rig, controller_index);
    for (uint32_t i = 0; controller->parameters[i].key; i++) {
        const ConfigEntry *entry = find_effective_entry(settings->flag_entries, controller, i);
        if (!entry)
            entry = find_effective_entry(settings->config_entries, controller, i);
        if (entry)
            tripod_rig_set_parameter(rig, controller_index, i, entry->value);
    }
}

bool parameter_settings_save(ParameterSettings *settings, const tripod_rig *rig, const char *path,
                             size_t *saved_count, Error *error) {
    const tripod_controller *controller = tripod_rig_controller(rig, tripod_rig_active(rig));
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(ParameterChange));
    for (uint32_t i = 0; controller->parameters[i].key; i++) {
        const ConfigEntry *entry = find_effective_entry(settings->config_entries, controller, i);
        ParameterChange change = {controller->parameters[i].key,
                                  tripod_rig_parameter(rig, tripod_rig_active(rig), i)};
        if (change.value != (entry ? entry->value : controller->parameters[i].initial))
            g_array_append_val(changes, change);
    }
    if (!config_write_parameters(path, controller->name, (const ParameterChange *)changes->data, changes->len,
                                 error))
        return false;
    for (guint i = 0; i < changes->len; i++) {
        const ParameterChange *change = &g_array_index(changes, ParameterChange, i);
        append_entry(settings->config_entries, g_strconcat(controller->name, ".", change->key, nullptr),
                     change->value);
    }
    *saved_count = changes->len;
    return true;
}
