// A controller's descriptor without pointers, which the helper process sends to the viewer.
#pragma once

#include <stddef.h>
#include <tripod/controller.h>

// Buffer sizes, including the terminator.
constexpr size_t SERIALIZED_NAME_SIZE = TRIPOD_MAX_NAME + 1;
constexpr size_t SERIALIZED_LABEL_SIZE = 128;
constexpr size_t SERIALIZED_LINE_SIZE = 512;

typedef struct SerializedParameter {
    char key[SERIALIZED_NAME_SIZE], label[SERIALIZED_LABEL_SIZE], unit[SERIALIZED_NAME_SIZE];
    double initial, min, max;
    uint32_t kind;
} SerializedParameter;

typedef struct SerializedAction {
    char name[SERIALIZED_NAME_SIZE], label[SERIALIZED_LABEL_SIZE], key[SERIALIZED_NAME_SIZE];
} SerializedAction;

typedef struct SerializedHint {
    char effect[SERIALIZED_LABEL_SIZE];
    uint32_t inputs, modifiers;
} SerializedHint;

typedef struct SerializedDescriptor {
    char name[SERIALIZED_NAME_SIZE], summary[SERIALIZED_LINE_SIZE];
    uint32_t traits, parameter_count, action_count, hint_count;
    SerializedParameter parameters[TRIPOD_MAX_PARAMETERS];
    SerializedAction actions[TRIPOD_MAX_ACTIONS];
    SerializedHint hints[TRIPOD_MAX_HINTS];
} SerializedDescriptor;

// The memory that a deserialized descriptor points to. It has internal pointers, so it must not move.
typedef struct DescriptorStorage {
    SerializedDescriptor strings;
    tripod_parameter parameters[TRIPOD_MAX_PARAMETERS + 1];
    tripod_action actions[TRIPOD_MAX_ACTIONS + 1];
    tripod_hint hints[TRIPOD_MAX_HINTS + 1];
} DescriptorStorage;

// `controller` must be valid. Long labels are truncated.
void descriptor_serialize(const tripod_controller *controller, SerializedDescriptor *serialized);

// Sets all of `controller` but its functions. `serialized` is untrusted, since a plugin can corrupt its
// helper.
void descriptor_deserialize(const SerializedDescriptor *serialized, DescriptorStorage *storage,
                            tripod_controller *controller);
