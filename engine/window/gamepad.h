// GLFW has no gamepad events, so they are made by comparing one look at the gamepad with the last.
#pragma once

#include "input/keys.h"

#include <glib.h>

typedef struct Gamepad {
    bool connected;
    bool down[KEY_COUNT - PAD_A];
    double axes[AXIS_COUNT];
} Gamepad;

// Appends an Event for each change on the first gamepad. One that is not `heard`, or gone, is at rest.
void gamepad_poll(Gamepad *gamepad, bool heard, GArray *events);
