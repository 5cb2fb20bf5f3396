#include "window/window.h"

#include "base/clock.h"
#include "window/gamepad.h"
#include "window/monitor.h"
#include "window/x11_pointer.h"

#include <GLFW/glfw3.h>
#include <math.h>

static constexpr double GAMEPAD_POLL_SECONDS = 1.0 / 60;

// Indexed by Key.
#define AS_GLFW_KEY(id, name) GLFW_KEY_##id,
#define AS_GLFW_MOUSE(id, name) GLFW_MOUSE_BUTTON_##id,
static const int glfw_codes[] = {FOR_EACH_KEYBOARD_KEY(AS_GLFW_KEY) FOR_EACH_MOUSE_BUTTON(AS_GLFW_MOUSE)};

struct Window {
    GLFWwindow *handle;
    SurfaceSource surface;
    tripod_vec2 size;     // in window units
    tripod_vec2 position; // on the screen
    bool has_position;    // Wayland never reports it
    double refresh_rate;  // 0 if it must be queried again
    bool is_damaged, has_focus, is_minimized;

    Gamepad gamepad;
    KeyLayout key_layout;
    bool is_pointer_captured;
    CapturedPointer captured_pointer;
    tripod_vec2 previous_raw_sum; // GLFW's position of the captured pointer

    GArray *events;
    guint next_event_index;
    GPtrArray *warnings;
    char **dropped_paths;
};

// ---- GLFW callbacks ----

static Window *get_window(GLFWwindow *handle) {
    return glfwGetWindowUserPointer(handle);
}

static void push_event(Window *window, Event event) {
    event.time = clock_get_seconds();
    g_array_append_val(window->events, event);
}

// GLFW's key and button codes overlap, so the caller gives the range of Key to search.
static void push_key_event(Window *window, Key begin, Key end, int glfw_code, int glfw_action) {
    if (glfw_action == GLFW_REPEAT)
        return;
    for (Key key = begin; key < end; key++)
        if (glfw_codes[key] == glfw_code)
            push_event(window,
                       (Event){.kind = glfw_action == GLFW_PRESS ? EVENT_PRESS : EVENT_RELEASE, .code = key});
}

// GLFW has no event for a layout change, and the query crashes on Wayland without a keyboard, so this runs on
// keyboard events.
static void read_key_layout(KeyLayout *layout) {
    for (Key key = 0; key < KEY_SPACE; key++) {
        const char *label = glfwGetKeyName(glfw_codes[key], 0);
        g_strlcpy(layout->labels[key], label ? label : "", sizeof layout->labels[key]);
    }
}

static void on_key(GLFWwindow *handle, int key, int, int action, int) {
    Window *window = get_window(handle);
    if (action == GLFW_PRESS)
        read_key_layout(&window->key_layout);
    push_key_event(window, 0, MOUSE_LEFT, key, action);
}

static void on_mouse_button(GLFWwindow *handle, int button, int action, int) {
    push_key_event(get_window(handle), MOUSE_LEFT, PAD_A, button, action);
}

static tripod_vec2 track_captured_pointer(Window *window, tripod_vec2 raw_sum) {
    tripod_vec2 raw_value = {raw_sum.x - window->previous_raw_sum.x, raw_sum.y - window->previous_raw_sum.y};
    window->previous_raw_sum = raw_sum;
    PointerLocation location = {.window_size = window->size};
    bool has_location = glfwRawMouseMotionSupported() && x11_pointer_peek_location(&location);
    captured_pointer_apply_motion(&window->captured_pointer, raw_value, has_location ? &location : nullptr);
    return window->captured_pointer.position;
}

static void on_cursor_position(GLFWwindow *handle, double x, double y) {
    Window *window = get_window(handle);
    tripod_vec2 position = {x, y};
    if (window->is_pointer_captured)
        position = track_captured_pointer(window, position);
    push_event(window, (Event){.kind = EVENT_CURSOR, .point = position});
}

// Only a drag reports motion outside the window, so leaving it needs an event of its own to end a hover.
static void on_cursor_enter(GLFWwindow *handle, int has_entered) {
    Window *window = get_window(handle);
    bool is_dragging = false;
    for (Key key = MOUSE_LEFT; key < PAD_A; key++)
        is_dragging |= glfwGetMouseButton(handle, glfw_codes[key]) == GLFW_PRESS;
    if (!has_entered && !is_dragging && !window->is_pointer_captured)
        push_event(window, window_get_cursor_event(window));
}

static void on_scroll(GLFWwindow *handle, double, double vertical_notches) {
    if (vertical_notches != 0)
        push_event(get_window(handle), (Event){.kind = EVENT_SCROLL, .value = vertical_notches});
}

static void on_focus(GLFWwindow *handle, int has_focus) {
    Window *window = get_window(handle);
    window->has_focus = has_focus;
    window->refresh_rate = 0; // the display settings may have changed
    if (has_focus)
        read_key_layout(&window->key_layout);
    push_event(window, (Event){.kind = EVENT_FOCUS, .code = has_focus});
}

static void on_framebuffer_size(GLFWwindow *handle, int, int) {
    Window *window = get_window(handle);
    Event event = window_get_size_event(window);
    window->size = event.point;
    push_event(window, event);
}

static void on_position(GLFWwindow *handle, int x, int y) {
    Window *window = get_window(handle);
    window->position = (tripod_vec2){x, y};
    window->has_position = true;
    window->refresh_rate = 0;
}

static void on_refresh(GLFWwindow *handle) {
    get_window(handle)->is_damaged = true;
}

static void on_iconify(GLFWwindow *handle, int is_minimized) {
    get_window(handle)->is_minimized = is_minimized;
}

static void on_drop(GLFWwindow *handle, int path_count, const char **paths) {
    Window *window = get_window(handle);
    g_strfreev(window->dropped_paths);
    window->dropped_paths = g_new0(char *, path_count + 1);
    for (int i = 0; i < path_count; i++)
        window->dropped_paths[i] = g_strdup(paths[i]);
}

static void install_callbacks(Window *window) {
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetMouseButtonCallback(handle, on_mouse_button);
    glfwSetCursorPosCallback(handle, on_cursor_position);
    glfwSetCursorEnterCallback(handle, on_cursor_enter);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetFramebufferSizeCallback(handle, on_framebuffer_size);
    glfwSetWindowPosCallback(handle, on_position);
    glfwSetWindowRefreshCallback(handle, on_refresh);
    glfwSetWindowIconifyCallback(handle, on_iconify);
    glfwSetDropCallback(handle, on_drop);
}

// ---- Lifetime ----

static const char *get_glfw_error_description() {
    const char *description = nullptr;
    glfwGetError(&description);
    return description ? description : "unknown GLFW error";
}

static VkResult create_surface(void *context, VkInstance instance, VkSurfaceKHR *surface) {
    const Window *window = context;
    return glfwCreateWindowSurface(instance, window->handle, nullptr, surface);
}

[[nodiscard]] static bool create_glfw_window(Window *window, const WindowDesc *desc, Error *error) {
    if (!glfwInit())
        return FAIL(error,
                    "there is no display to open a window on (%s). Run tripod on a desktop, or render to a "
                    "file with: tripod render MODEL -o OUT.png",
                    get_glfw_error_description());
    window->surface = (SurfaceSource){.create = create_surface, .context = window};
    window->surface.extensions = glfwGetRequiredInstanceExtensions(&window->surface.extension_count);
    if (!window->surface.extensions)
        return FAIL(error, "no Vulkan driver can present to a window. Install your GPU's driver, or "
                           "mesa-vulkan-drivers, which also works without a GPU");

    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, desc->scale_to_monitor);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "tripod");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "tripod");
    window->handle = glfwCreateWindow((int)desc->width, (int)desc->height, desc->title, nullptr, nullptr);
    return window->handle || FAIL(error, "cannot create a window of %ux%u: %s", desc->width, desc->height,
                                  get_glfw_error_description());
}

Window *window_open(const WindowDesc *desc, Error *error) {
    Window *window = g_new(Window, 1);
    *window = (Window){.has_focus = true,
                       .events = g_array_new(false, false, sizeof(Event)),
                       .warnings = g_ptr_array_new_with_free_func(g_free)};
    if (!create_glfw_window(window, desc, error)) {
        window_close(window);
        return nullptr;
    }
    window->size = window_get_size_event(window).point;
    install_callbacks(window);
    gamepad_load_mappings(window->warnings);
    return window;
}

void window_close(Window *window) {
    if (!window)
        return;
    glfwTerminate();
    g_array_unref(window->events);
    g_ptr_array_unref(window->warnings);
    g_strfreev(window->dropped_paths);
    g_free(window);
}

// ---- State ----

const SurfaceSource *window_get_surface(const Window *window) {
    return &window->surface;
}

Event window_get_size_event(const Window *window) {
    int width, height, framebuffer_width;
    glfwGetWindowSize(window->handle, &width, &height);
    glfwGetFramebufferSize(window->handle, &framebuffer_width, nullptr);
    return (Event){
        .kind = EVENT_SIZE, .point = {width, height}, .value = width ? (double)framebuffer_width / width : 1};
}

Event window_get_cursor_event(const Window *window) {
    Event event = {.kind = EVENT_CURSOR, .point = window->captured_pointer.position};
    if (!window->is_pointer_captured)
        glfwGetCursorPos(window->handle, &event.point.x, &event.point.y);
    return event;
}

WindowSize window_get_size(const Window *window) {
    Event event = window_get_size_event(window);
    WindowSize size = {.pixels_per_unit = event.value};
    if (!window->is_minimized) {
        size.width = (uint32_t)lround(event.point.x * event.value);
        size.height = (uint32_t)lround(event.point.y * event.value);
    }
    glfwGetWindowContentScale(window->handle, &size.content_scale, nullptr);
    return size;
}

const KeyLayout *window_get_key_layout(const Window *window) {
    return &window->key_layout;
}

double window_get_refresh_rate(Window *window) {
    tripod_vec2 center = {window->position.x + window->size.x / 2, window->position.y + window->size.y / 2};
    if (window->refresh_rate == 0)
        window->refresh_rate = monitor_get_refresh_rate(window->has_position ? &center : nullptr);
    return window->refresh_rate;
}

// ---- Events ----

void window_wait(Window *window, double timeout_seconds) {
    g_array_set_size(window->events, 0);
    window->next_event_index = 0;
    if (window->gamepad.is_active) // a hot plug interrupts the wait, but a gamepad's input does not
        timeout_seconds = fmin(timeout_seconds, GAMEPAD_POLL_SECONDS);
    if (timeout_seconds <= 0)
        glfwPollEvents();
    else if (isinf(timeout_seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(timeout_seconds);
    gamepad_poll(&window->gamepad, window->has_focus, window->events, window->warnings);
}

void window_wake() {
    glfwPostEmptyEvent();
}

bool window_poll_event(Window *window, Event *event) {
    if (window->next_event_index == window->events->len)
        return false;
    *event = g_array_index(window->events, Event, window->next_event_index++);
    return true;
}

char **window_take_dropped_paths(Window *window) {
    return g_steal_pointer(&window->dropped_paths);
}

char *window_take_warning(Window *window) {
    return window->warnings->len ? g_ptr_array_steal_index(window->warnings, 0) : nullptr;
}

bool window_take_damage(Window *window) {
    bool is_damaged = window->is_damaged;
    window->is_damaged = false;
    return is_damaged;
}

bool window_should_close(const Window *window) {
    return glfwWindowShouldClose(window->handle);
}

// ---- Requests ----

void window_set_title(Window *window, const char *title) {
    glfwSetWindowTitle(window->handle, title);
}

void window_set_clipboard(Window *window, const char *text) {
    glfwSetClipboardString(window->handle, text);
}

void window_set_pointer_captured(Window *window, bool is_captured) {
    if (is_captured == window->is_pointer_captured)
        return;
    window->is_pointer_captured = is_captured;
    if (glfwRawMouseMotionSupported())
        glfwSetInputMode(window->handle, GLFW_RAW_MOUSE_MOTION, is_captured);
    glfwSetInputMode(window->handle, GLFW_CURSOR, is_captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    glfwGetCursorPos(window->handle, &window->previous_raw_sum.x, &window->previous_raw_sum.y);
    window->captured_pointer = (CapturedPointer){.position = window->previous_raw_sum};
}
