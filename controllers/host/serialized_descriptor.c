#include "serialized_descriptor.h"

#include <stdio.h>
#include <string.h>

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", (text) ? (text) : "")
#define TERMINATE_TEXT(array) ((array)[sizeof(array) - 1] = '\0', (array))

void descriptor_serialize(const tripod_controller *controller, SerializedDescriptor *serialized) {
    memset(serialized, 0, sizeof *serialized);
    COPY_TEXT(serialized->name, controller->name);
    COPY_TEXT(serialized->summary, controller->summary);
    serialized->traits = controller->traits;
    for (const tripod_parameter *source = controller->parameters; source && source->key; source++) {
        SerializedParameter *destination = &serialized->parameters[serialized->parameter_count++];
        *destination = (SerializedParameter){
            .initial = source->initial, .min = source->min, .max = source->max, .kind = source->kind};
        COPY_TEXT(destination->key, source->key);
        COPY_TEXT(destination->label, source->label);
        COPY_TEXT(destination->unit, source->unit);
    }
    for (const tripod_action *source = controller->actions; source && source->name; source++) {
        SerializedAction *destination = &serialized->actions[serialized->action_count++];
        COPY_TEXT(destination->name, source->name);
        COPY_TEXT(destination->label, source->label);
        COPY_TEXT(destination->key, source->key);
    }
    for (const tripod_hint *source = controller->hints; source && source->effect; source++) {
        SerializedHint *destination = &serialized->hints[serialized->hint_count++];
        *destination = (SerializedHint){.inputs = source->inputs, .modifiers = source->modifiers};
        COPY_TEXT(destination->effect, source->effect);
    }
}

void descriptor_deserialize(const SerializedDescriptor *serialized, DescriptorStorage *storage,
                            tripod_controller *controller) {
    *storage = (DescriptorStorage){.strings = *serialized};
    SerializedDescriptor *strings = &storage->strings;
    for (uint32_t i = 0; i < strings->parameter_count && i < TRIPOD_MAX_PARAMETERS; i++) {
        SerializedParameter *source = &strings->parameters[i];
        storage->parameters[i] = (tripod_parameter){TERMINATE_TEXT(source->key),
                                                    TERMINATE_TEXT(source->label),
                                                    source->initial,
                                                    source->min,
                                                    source->max,
                                                    TERMINATE_TEXT(source->unit),
                                                    source->kind};
    }
    for (uint32_t i = 0; i < strings->action_count && i < TRIPOD_MAX_ACTIONS; i++) {
        SerializedAction *source = &strings->actions[i];
        storage->actions[i] = (tripod_action){TERMINATE_TEXT(source->name), TERMINATE_TEXT(source->label),
                                              TERMINATE_TEXT(source->key)};
    }
    for (uint32_t i = 0; i < strings->hint_count && i < TRIPOD_MAX_HINTS; i++) {
        SerializedHint *source = &strings->hints[i];
        storage->hints[i] = (tripod_hint){TERMINATE_TEXT(source->effect), source->inputs, source->modifiers};
    }
    *controller = (tripod_controller){.abi_version = TRIPOD_ABI_VERSION,
                                      .size = sizeof *controller,
                                      .name = TERMINATE_TEXT(strings->name),
                                      .summary = TERMINATE_TEXT(strings->summary),
                                      .parameters = storage->parameters,
                                      .actions = storage->actions,
                                      .hints = storage->hints,
                                      .traits = strings->traits};
}
