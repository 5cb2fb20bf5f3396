#include "window/gamepad.h"

#include "base/clock.h"
#include "base/text.h"
#include "input/event.h"

#include <GLFW/glfw3.h>

#define MAPPINGS_VARIABLE "SDL_GAMECONTROLLERCONFIG"

#define AS_GLFW_BUTTON(id, name) GLFW_GAMEPAD_BUTTON_##id,
#define AS_GLFW_AXIS(id, name) GLFW_GAMEPAD_AXIS_##id,
static const int glfw_buttons[] = {FOR_EACH_GAMEPAD_BUTTON(AS_GLFW_BUTTON)};
static const int glfw_axes[] = {FOR_EACH_GAMEPAD_AXIS(AS_GLFW_AXIS)};

void gamepad_load_mappings(GPtrArray *warnings) {
    const char *mappings = g_getenv(MAPPINGS_VARIABLE);
    if (!mappings)
        return;
    glfwGetError(nullptr);
    glfwUpdateGamepadMappings(mappings); // it returns true even if a line is invalid
    if (glfwGetError(nullptr) != GLFW_NO_ERROR)
        g_ptr_array_add(warnings, g_strdup(MAPPINGS_VARIABLE " has an invalid line; the format is "
                                                             "GUID,NAME,a:b0,b:b1,leftx:a0,..."));
}

static void report_unmapped_joysticks(Gamepad *gamepad, GPtrArray *warnings) {
    uint32_t reported_mask = gamepad->unmapped_joystick_mask;
    gamepad->unmapped_joystick_mask = 0;
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++) {
        if (!glfwJoystickPresent(joystick) || glfwJoystickIsGamepad(joystick))
            continue;
        gamepad->unmapped_joystick_mask |= 1u << joystick;
        if (reported_mask & 1u << joystick)
            continue;
        // Each query polls the device, and returns nullptr once it is disconnected.
        g_autofree char *guid = g_strdup(glfwGetJoystickGUID(joystick));
        const char *name = glfwGetJoystickName(joystick);
        if (!guid || !name)
            continue;
        g_autofree char *sanitized_name = text_sanitize(name, false);
        g_ptr_array_add(
            warnings, g_strdup_printf("the gamepad '%s' has no mapping and is ignored; set " MAPPINGS_VARIABLE
                                      " to a mapping for the GUID %s",
                                      sanitized_name, guid));
    }
}

static bool read_first_gamepad(GLFWgamepadstate *state) {
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++)
        if (glfwGetGamepadState(joystick, state))
            return true;
    return false;
}

void gamepad_poll(Gamepad *gamepad, bool has_focus, GArray *events, GPtrArray *warnings) {
    report_unmapped_joysticks(gamepad, warnings);
    GLFWgamepadstate state;
    gamepad->is_active = has_focus && read_first_gamepad(&state);
    double now = clock_get_seconds();
    for (uint32_t i = 0; i < G_N_ELEMENTS(glfw_buttons); i++) {
        bool is_down = gamepad->is_active && state.buttons[glfw_buttons[i]] == GLFW_PRESS;
        Event event = {.time = now, .kind = is_down ? EVENT_PRESS : EVENT_RELEASE, .code = PAD_A + i};
        if (is_down != gamepad->is_button_down[i])
            g_array_append_val(events, event);
        gamepad->is_button_down[i] = is_down;
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        double value = gamepad->is_active ? state.axes[glfw_axes[axis]] : 0;
        if (gamepad->is_active && axis >= AXIS_LEFT_TRIGGER)
            value = (value + 1) / 2; // GLFW's triggers rest at -1
        Event event = {.time = now, .kind = EVENT_AXIS, .code = axis, .value = value};
        if (value != gamepad->axes[axis])
            g_array_append_val(events, event);
        gamepad->axes[axis] = value;
    }
}
