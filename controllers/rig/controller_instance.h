// A controller in one rig: its descriptor, parameter values and state.
#pragma once

#include "descriptor.h"

typedef struct ControllerInstance {
    const tripod_controller *controller; // borrowed
    tripod_controller descriptor; // a copy with the shared parameters, and with no nullptr table or summary
    tripod_parameter parameters[TRIPOD_MAX_PARAMETERS + SHARED_PARAMETER_COUNT + 1];
    double values[TRIPOD_MAX_PARAMETERS + SHARED_PARAMETER_COUNT];
    uint32_t own_parameter_count, action_count;
    bool is_running; // from the first step until a fault
    void *state;
} ControllerInstance;

// `controller` must have passed tripod_controller_valid. Returns nullptr when out of memory.
[[nodiscard]] ControllerInstance *controller_instance_create(const tripod_controller *controller);

// Accepts nullptr.
void controller_instance_destroy(ControllerInstance *instance);

// Allocates the state and calls `init`, unless the instance is running.
[[nodiscard]] bool controller_instance_start(ControllerInstance *instance, const tripod_host *host);
void controller_instance_stop(ControllerInstance *instance);

// Returns -1 if no parameter has the key.
int32_t controller_instance_find_parameter(const ControllerInstance *instance, const char *key);

// Returns false, and changes nothing, if `index` or `value` is out of range.
bool controller_instance_set_parameter(ControllerInstance *instance, uint32_t index, double value);

// Copies each value that differs from its default in `previous`, if it is valid for `instance`.
void controller_instance_inherit_parameters(ControllerInstance *instance, const ControllerInstance *previous);

// Transfers state through TRIPOD_HANDOVER, if both instances are running. Returns whether there was any.
bool controller_instance_inherit_state(ControllerInstance *instance, const ControllerInstance *previous);

static inline double controller_instance_get_shared_value(const ControllerInstance *instance,
                                                          SharedParameter parameter) {
    return instance->values[instance->own_parameter_count + parameter];
}
