#include "descriptor.h"

#include <math.h>
#include <string.h>

#define NAME_SYNTAX "1 to 63 letters, digits, '_' or '-'"

static constexpr uint32_t MAX_STATE_SIZE = 1 << 28;

const tripod_parameter tripod_shared_parameters[SHARED_PARAMETER_COUNT] = {
    [SHARED_PARAMETER_DAMPING] = {"damping", "Damping", 0.04, 0, 1, "s", TRIPOD_NUMBER},
    [SHARED_PARAMETER_FLIGHT_TIME] = {"flight_time", "Change of view", 0.6, 0, 3, "s", TRIPOD_NUMBER},
};

bool tripod_name_valid(const char *name) {
    size_t length =
        name ? strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") : 0;
    return length > 0 && length <= TRIPOD_MAX_NAME && name[length] == '\0';
}

[[nodiscard]] static bool validate_parameter(const tripod_parameter *parameter, ErrorText *error) {
    const char *key = parameter->key;
    double min = parameter->min, max = parameter->max;
    if (!tripod_name_valid(key))
        return FAIL_WITH_TEXT(error, "parameter key '%.70s' must be " NAME_SYNTAX, key);
    for (uint32_t i = 0; i < SHARED_PARAMETER_COUNT; i++)
        if (strcmp(key, tripod_shared_parameters[i].key) == 0)
            return FAIL_WITH_TEXT(error, "parameter key '%s' is reserved: every controller has it", key);
    if (!parameter->label)
        return FAIL_WITH_TEXT(error, "parameter '%s' has a NULL label", key);
    if (parameter->kind > TRIPOD_TOGGLE)
        return FAIL_WITH_TEXT(error, "parameter '%s' has the unknown kind %u", key, parameter->kind);
    if (!isfinite(max - min) || min >= max)
        return FAIL_WITH_TEXT(error,
                              "parameter '%s' has min %g and max %g; it needs a finite range with min < max",
                              key, min, max);
    if (parameter->kind == TRIPOD_LOGARITHMIC && min <= 0)
        return FAIL_WITH_TEXT(error, "parameter '%s' has min %g; with TRIPOD_LOGARITHMIC it must be above 0",
                              key, min);
    if (parameter->kind == TRIPOD_TOGGLE && (min != 0 || max != 1))
        return FAIL_WITH_TEXT(error, "parameter '%s' has the range [%g, %g]; TRIPOD_TOGGLE requires [0, 1]",
                              key, min, max);
    if (!parameter_accepts_value(parameter, parameter->initial))
        return FAIL_WITH_TEXT(error, "parameter '%s' starts at %g; its initial value must be %s [%g, %g]",
                              key, parameter->initial,
                              parameter->kind == TRIPOD_TOGGLE ? "a bound of" : "within", min, max);
    return true;
}

[[nodiscard]] static bool validate_parameters(const tripod_parameter *parameters, ErrorText *error) {
    for (int i = 0; parameters && parameters[i].key; i++) {
        if (i == TRIPOD_MAX_PARAMETERS)
            return FAIL_WITH_TEXT(error, "parameters has more than %d entries; terminate it with {0}", i);
        if (!validate_parameter(&parameters[i], error))
            return false;
        for (int j = 0; j < i; j++)
            if (strcmp(parameters[j].key, parameters[i].key) == 0)
                return FAIL_WITH_TEXT(error, "two parameters have the key '%s'", parameters[i].key);
    }
    return true;
}

[[nodiscard]] static bool validate_actions(const tripod_action *actions, ErrorText *error) {
    for (int i = 0; actions && actions[i].name; i++) {
        if (i == TRIPOD_MAX_ACTIONS)
            return FAIL_WITH_TEXT(error, "actions has more than %d entries; terminate it with {0}", i);
        if (!tripod_name_valid(actions[i].name))
            return FAIL_WITH_TEXT(error, "action name '%.70s' must be " NAME_SYNTAX, actions[i].name);
        if (!actions[i].label || !actions[i].key)
            return FAIL_WITH_TEXT(error, "action '%s' has a NULL label or key", actions[i].name);
        for (int j = 0; j < i; j++)
            if (strcmp(actions[j].name, actions[i].name) == 0)
                return FAIL_WITH_TEXT(error, "two actions have the name '%s'", actions[i].name);
    }
    return true;
}

bool tripod_controller_valid(const tripod_controller *controller, ErrorText *error) {
    if (controller->abi_version != TRIPOD_ABI_VERSION)
        return FAIL_WITH_TEXT(error,
                              "built for ABI version %u, expected %d; rebuild it with this version's headers "
                              "and .abi_version = TRIPOD_ABI_VERSION",
                              controller->abi_version, TRIPOD_ABI_VERSION);
    if (controller->size < sizeof *controller)
        return FAIL_WITH_TEXT(error, "the size field is %u; set it to sizeof(tripod_controller)",
                              controller->size);
    if (!tripod_name_valid(controller->name))
        return FAIL_WITH_TEXT(error, "controller name '%.70s' must be " NAME_SYNTAX,
                              controller->name ? controller->name : "");
    if (!controller->step)
        return FAIL_WITH_TEXT(error, "the step function is NULL");
    if (controller->state_size > MAX_STATE_SIZE)
        return FAIL_WITH_TEXT(error, "state_size is %u; the maximum is %u", controller->state_size,
                              MAX_STATE_SIZE);
    for (int i = 0; controller->hints && controller->hints[i].effect; i++)
        if (i == TRIPOD_MAX_HINTS)
            return FAIL_WITH_TEXT(error, "hints has more than %d entries; terminate it with {0}", i);
    return validate_parameters(controller->parameters, error) && validate_actions(controller->actions, error);
}
