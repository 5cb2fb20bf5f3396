// Integrates raw motion into the unbounded position of a captured pointer.
//
// A mouse reports a displacement. An absolute device (VNC, a virtual machine's tablet, XTEST) reports its
// position in the same raw event, and GLFW adds that as if it were a displacement. XTEST does not flag such
// events, so they are recognised by where they put the window system's pointer.
#pragma once

#include <tripod/controller.h>

// The window system's pointer, which is confined to the window, just after a raw event. In pixels.
typedef struct PointerLocation {
    tripod_vec2 screen_position;
    tripod_vec2 window_position;
    tripod_vec2 window_size;
} PointerLocation;

// Initialise `position` and zero the rest.
typedef struct CapturedPointer {
    tripod_vec2 position;
    bool is_absolute;                     // the last event came from an absolute device
    tripod_vec2 previous_window_position; // after that event
} CapturedPointer;

// Updates `position` with the values of one raw event. `location` is nullptr if it is unknown.
void captured_pointer_apply_motion(CapturedPointer *pointer, tripod_vec2 raw_value,
                                   const PointerLocation *location);
