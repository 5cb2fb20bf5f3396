// Reads what GLFW does not report about raw motion on X11. Xlib's type names conflict with window.h.
#pragma once

#include "window/captured_pointer.h"

// Call it from GLFW's cursor callback for a raw event. Sets the two positions of `location` from the core
// motion event that the server sends after it. Returns false if none is queued, or if GLFW does not use X11.
[[nodiscard]] bool x11_pointer_peek_location(PointerLocation *location);
