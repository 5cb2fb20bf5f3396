#include "session/controller_lookup.h"

#include "input/actions.h"
#include "input/name_lookup.h"

#include <glib.h>

static bool has_qualifier(const char *name, const char *qualifier) {
    return g_ascii_strncasecmp(name, qualifier, strlen(qualifier)) == 0 && name[strlen(qualifier)] == '.';
}

bool is_wildcard_parameter(const char *name) {
    return !strchr(name, '.') || has_qualifier(name, "all") || has_qualifier(name, "rig");
}

static const char *get_key(const char *name) {
    const char *separator = strchr(name, '.');
    return separator ? separator + 1 : name;
}

int32_t lookup_parameter(const tripod_controller *controller, const char *name) {
    if (!is_wildcard_parameter(name) && !has_qualifier(name, controller->name))
        return -1;
    for (int32_t i = 0; controller->parameters[i].key; i++)
        if (g_ascii_strcasecmp(controller->parameters[i].key, get_key(name)) == 0)
            return i;
    return -1;
}

bool lookup_controller(const tripod_rig *rig, const char *name, uint32_t *index, Error *error) {
    int32_t exact_index = tripod_rig_find(rig, name);
    if (exact_index >= 0) {
        *index = (uint32_t)exact_index;
        return true;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++)
        g_ptr_array_add(names, (char *)tripod_rig_controller(rig, i)->name);
    size_t name_index;
    if (!lookup_name("controller", name, (const char *const *)names->pdata, names->len, &name_index, error))
        return false;
    *index = (uint32_t)name_index;
    return true;
}

// Returns the controller NAME of NAME.KEY, or nullptr.
static const tripod_controller *lookup_owner(const tripod_rig *rig, const char *name, Error *error) {
    g_autofree char *qualifier = g_strndup(name, strcspn(name, "."));
    uint32_t index;
    return lookup_controller(rig, qualifier, &index, error) ? tripod_rig_controller(rig, index) : nullptr;
}

bool check_parameter_value(const tripod_controller *controller, uint32_t parameter_index, double value,
                           Error *error) {
    const tripod_parameter *parameter = &controller->parameters[parameter_index];
    if (parameter->kind == TRIPOD_TOGGLE && value != 0 && value != 1)
        return FAIL(error, "%s.%s is 0 or 1, not %g", controller->name, parameter->key, value);
    if (value < parameter->min || value > parameter->max)
        return FAIL(error, "%s.%s goes from %g to %g, not %g", controller->name, parameter->key,
                    parameter->min, parameter->max, value);
    return true;
}

static void append_unique_keys(GPtrArray *keys, const tripod_controller *controller) {
    for (const tripod_parameter *parameter = controller->parameters; parameter->key; parameter++)
        if (!g_ptr_array_find_with_equal_func(keys, parameter->key, g_str_equal, nullptr))
            g_ptr_array_add(keys, (char *)parameter->key);
}

ValidationResult validate_parameter(const tripod_rig *rig, const char *name, double value, Error *error) {
    const tripod_controller *owner = nullptr;
    if (!is_wildcard_parameter(name)) {
        owner = lookup_owner(rig, name, error);
        if (!owner)
            return VALIDATION_UNKNOWN;
    }
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++) {
        const tripod_controller *controller = tripod_rig_controller(rig, i);
        int32_t parameter_index = lookup_parameter(controller, name);
        if (parameter_index >= 0 &&
            !check_parameter_value(controller, (uint32_t)parameter_index, value, error))
            return VALIDATION_INVALID;
        if (!owner || owner == controller)
            append_unique_keys(keys, controller);
    }
    size_t index;
    if (lookup_name("parameter", get_key(name), (const char *const *)keys->pdata, keys->len, &index, error))
        return VALIDATION_OK;
    return owner ? VALIDATION_INVALID : VALIDATION_UNKNOWN;
}

ValidationResult validate_action(const tripod_rig *rig, const char *name, Error *error) {
    const tripod_controller *owner = nullptr;
    if (strchr(name, '.')) {
        owner = lookup_owner(rig, name, error);
        if (!owner)
            return VALIDATION_UNKNOWN;
    }
    Action action;
    return action_parse(name, owner, &action, error) ? VALIDATION_OK : VALIDATION_INVALID;
}
