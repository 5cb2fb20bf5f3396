#include "window/monitor.h"

#include <GLFW/glfw3.h>
#include <glib.h>

static constexpr int DEFAULT_REFRESH_RATE = 60;

static bool contains_position(GLFWmonitor *monitor, const GLFWvidmode *mode, tripod_vec2 position) {
    int left, top;
    glfwGetMonitorPos(monitor, &left, &top);
    return position.x >= left && position.x < left + mode->width && position.y >= top &&
           position.y < top + mode->height;
}

double monitor_get_refresh_rate(const tripod_vec2 *screen_position) {
    int monitor_count, max_rate = 0, max_containing_rate = 0; // mirrored monitors overlap
    GLFWmonitor **monitors = glfwGetMonitors(&monitor_count);
    for (int i = 0; i < monitor_count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (!mode)
            continue;
        max_rate = MAX(max_rate, mode->refreshRate);
        if (screen_position && contains_position(monitors[i], mode, *screen_position))
            max_containing_rate = MAX(max_containing_rate, mode->refreshRate);
    }
    return max_containing_rate ? max_containing_rate : max_rate ? max_rate : DEFAULT_REFRESH_RATE;
}
