// The process's one window and its input devices. Only the main thread may call these, except window_wake.
#pragma once

#include "base/error.h"
#include "gpu/surface.h"
#include "input/event.h"
#include "input/keys.h"

typedef struct Window Window;

typedef struct WindowDesc {
    const char *title;
    uint32_t width, height; // in window units
    bool scale_to_monitor;  // multiply the size by the monitor's content scale
} WindowDesc;

typedef struct WindowSize {
    uint32_t width, height; // of the framebuffer, in pixels; 0 while minimised
    double pixels_per_unit; // events are in window units
    float content_scale;    // the monitor's scale factor for text
} WindowSize;

[[nodiscard]] Window *window_open(const WindowDesc *desc, Error *error);

// Destroy the renderer first. Accepts nullptr.
void window_close(Window *window);

// Valid while the window is open. Any thread may use the result.
const SurfaceSource *window_get_surface(const Window *window);
WindowSize window_get_size(const Window *window);
const KeyLayout *window_get_key_layout(const Window *window);

// Of the monitor that shows the window's centre, in hertz.
double window_get_refresh_rate(Window *window);

// ---- Events ----

// Sleeps until there is an event, for at most `timeout_seconds` (0 to INFINITY), then queues all pending
// events. It discards those that remain from the previous call.
void window_wait(Window *window, double timeout_seconds);

// Interrupts window_wait. Any thread may call it while the window is open.
void window_wake();

// Dequeues one event, timed by clock_get_seconds(). Returns false if the queue is empty.
bool window_poll_event(Window *window, Event *event);

// An EVENT_SIZE and an EVENT_CURSOR with the current state.
Event window_get_size_event(const Window *window);
Event window_get_cursor_event(const Window *window);

// The nullptr-terminated paths of the last drop, or nullptr. Free them with g_strfreev.
[[nodiscard]] char **window_take_dropped_paths(Window *window);

// The oldest message for the user about an input device, or nullptr. Free it with g_free.
[[nodiscard]] char *window_take_warning(Window *window);

// Returns true once after the window system has discarded the window's contents.
bool window_take_damage(Window *window);
bool window_should_close(const Window *window);

// ---- Requests ----

void window_set_title(Window *window, const char *title);
void window_set_clipboard(Window *window, const char *text);

// A captured pointer is hidden, and reports unaccelerated motion where the window system has it. Its position
// is unbounded for a relative device.
void window_set_pointer_captured(Window *window, bool is_captured);
