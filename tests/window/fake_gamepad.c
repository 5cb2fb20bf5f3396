// Replaces GLFW's gamepad query. A gamepad is connected while the file "gamepad" exists, and the file holds
// its GLFWgamepadstate.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdio.h>

int glfwGetGamepadState(int jid, GLFWgamepadstate *state) {
    FILE *file = jid == GLFW_JOYSTICK_2 ? fopen("gamepad", "rbe") : nullptr;
    if (!file)
        return GLFW_FALSE;
    size_t count = fread(state, sizeof *state, 1, file);
    fclose(file);
    return count == 1;
}
