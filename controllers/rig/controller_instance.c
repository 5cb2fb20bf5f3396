#include "controller_instance.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

ControllerInstance *controller_instance_create(const tripod_controller *controller) {
    static const tripod_action no_actions[1];
    static const tripod_hint no_hints[1];
    ControllerInstance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return nullptr;

    instance->controller = controller;
    instance->descriptor = *controller;
    instance->descriptor.parameters = instance->parameters;
    instance->descriptor.summary = controller->summary ? controller->summary : "";
    instance->descriptor.actions = controller->actions ? controller->actions : no_actions;
    instance->descriptor.hints = controller->hints ? controller->hints : no_hints;
    while (controller->actions && controller->actions[instance->action_count].name)
        instance->action_count++;

    uint32_t count = 0;
    for (; controller->parameters && controller->parameters[count].key; count++)
        instance->parameters[count] = controller->parameters[count];
    instance->own_parameter_count = count;
    memcpy(&instance->parameters[count], tripod_shared_parameters,
           SHARED_PARAMETER_COUNT * sizeof(tripod_parameter));
    for (uint32_t i = 0; i < count + SHARED_PARAMETER_COUNT; i++) {
        instance->values[i] = instance->parameters[i].initial;
        if (!instance->parameters[i].unit)
            instance->parameters[i].unit = "";
    }
    return instance;
}

void controller_instance_destroy(ControllerInstance *instance) {
    if (instance)
        controller_instance_stop(instance);
    free(instance);
}

bool controller_instance_start(ControllerInstance *instance, const tripod_host *host) {
    if (instance->is_running)
        return true;
    const tripod_controller *controller = instance->controller;
    void *state = controller->state_size ? calloc(1, controller->state_size) : nullptr;
    if ((controller->state_size && !state) ||
        (controller->init && !controller->init(state, controller, host))) {
        free(state);
        return false;
    }
    instance->state = state;
    instance->is_running = true;
    return true;
}

void controller_instance_stop(ControllerInstance *instance) {
    if (instance->is_running && instance->controller->release)
        instance->controller->release(instance->state);
    free(instance->state);
    instance->state = nullptr;
    instance->is_running = false;
}

int32_t controller_instance_find_parameter(const ControllerInstance *instance, const char *key) {
    for (int32_t i = 0; instance->parameters[i].key; i++)
        if (strcmp(instance->parameters[i].key, key) == 0)
            return i;
    return -1;
}

bool controller_instance_set_parameter(ControllerInstance *instance, uint32_t index, double value) {
    if (index >= instance->own_parameter_count + SHARED_PARAMETER_COUNT ||
        !parameter_accepts_value(&instance->parameters[index], value))
        return false;
    instance->values[index] = value;
    return true;
}

void controller_instance_inherit_parameters(ControllerInstance *instance,
                                            const ControllerInstance *previous) {
    for (uint32_t i = 0; previous->parameters[i].key; i++) {
        int32_t index = controller_instance_find_parameter(instance, previous->parameters[i].key);
        if (index >= 0 && previous->values[i] != previous->parameters[i].initial)
            controller_instance_set_parameter(instance, (uint32_t)index, previous->values[i]);
    }
}

bool controller_instance_inherit_state(ControllerInstance *instance, const ControllerInstance *previous) {
    const tripod_handover *source = controller_get_handover(previous->controller),
                          *destination = controller_get_handover(instance->controller);
    if (!source || !destination || !previous->is_running || !instance->is_running)
        return false;
    alignas(max_align_t) unsigned char bytes[TRIPOD_MAX_HANDOVER];
    uint32_t size = source->save(previous->state, bytes);
    if (size == 0 || size > sizeof bytes)
        return false;
    destination->restore(instance->state, bytes, size);
    return true;
}
