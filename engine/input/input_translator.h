// Applies the bindings and the dead zone: keys become actions, and gamepad axes become stick events.
#pragma once

#include "input/bindings.h"
#include "input/event.h"

// Set the first two fields and zero the rest.
typedef struct InputTranslator {
    const Bindings *bindings;
    double dead_zone; // as a fraction of a stick's range

    bool is_pressed[KEY_COUNT];
    Action pressed_actions[KEY_COUNT]; // the action that each pressed key began
    double axes[AXIS_COUNT];
} InputTranslator;

typedef struct TranslatedEvents {
    Event items[2];
    unsigned count;
    ActionName name; // storage for the text of an EVENT_ACTION
} TranslatedEvents;

// `controller` is the active one, or nullptr. Any event but raw device input passes through unchanged.
void input_translator_translate(InputTranslator *translator, const tripod_controller *controller,
                                const Event *event, TranslatedEvents *output);
