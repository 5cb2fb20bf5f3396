#include "window/x11_pointer.h"

#include <X11/Xlib.h>

// From glfw3native.h. It is weak because GLFW's Wayland build, which has the same soname, lacks it.
[[gnu::weak]] Display *glfwGetX11Display();

bool x11_pointer_peek_location(PointerLocation *location) {
    Display *display = glfwGetX11Display ? glfwGetX11Display() : nullptr;
    if (!display)
        return false;
    if (XQLength(display) == 0)
        XSync(display, False);
    if (XQLength(display) == 0)
        return false;
    XEvent event;
    XPeekEvent(display, &event);
    if (event.type != MotionNotify)
        return false;
    location->screen_position = (tripod_vec2){event.xmotion.x_root, event.xmotion.y_root};
    location->window_position = (tripod_vec2){event.xmotion.x, event.xmotion.y};
    return true;
}
