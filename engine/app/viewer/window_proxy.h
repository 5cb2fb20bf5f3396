// The viewer thread's access to the window.
//
// GLFW works only on the main thread, and a driver or a plugin can block its caller for any length of time.
// So the viewer runs on a thread of its own, and the main thread executes its window calls. While the viewer
// is busy, the main thread keeps reading events, so that it sees a request to quit and can enforce a
// deadline.
#pragma once

#include "input/bindings.h"
#include "window/window.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct WindowProxy WindowProxy;

// The window's state as of the last window_proxy_wait. The viewer thread may reset the last three fields.
typedef struct WindowState {
    WindowSize size;
    KeyLayout key_layout;
    double refresh_rate;

    bool is_damaged;      // the window system has discarded the contents
    char **dropped_paths; // nullptr-terminated, or nullptr; owned
    GPtrArray *warnings;  // about input devices
} WindowState;

// ---- Main thread ----

[[nodiscard]] WindowProxy *window_proxy_create();

// Closes the window. No other thread may still use the proxy.
void window_proxy_destroy(WindowProxy *proxy);

// `quit_chords` apply until the first window_proxy_wait.
[[nodiscard]] bool window_proxy_open(WindowProxy *proxy, const WindowDesc *desc, ChordList quit_chords,
                                     Error *error);

// Executes window calls. Returns true after window_proxy_finish, or false if that has not come 0.6 s after a
// request to quit.
[[nodiscard]] bool window_proxy_serve(WindowProxy *proxy);

// ---- Any thread ----

// Makes the current or the next window_proxy_wait return at once.
void window_proxy_wake(WindowProxy *proxy);

// The proxy calls this itself when the window is closed or a quit chord is pressed.
void window_proxy_request_quit(WindowProxy *proxy);
bool window_proxy_is_quit_requested(const WindowProxy *proxy);

// Becomes true 0.3 s after a request to quit, so that work which is nearly done is not lost.
const atomic_bool *window_proxy_get_cancel_flag(const WindowProxy *proxy);

// ---- Viewer thread ----

const SurfaceSource *window_proxy_get_surface(const WindowProxy *proxy);

// The address is the same for the proxy's lifetime.
WindowState *window_proxy_get_state(WindowProxy *proxy);

// Sleeps until there is an event or a wake, for at most `timeout_seconds`, then updates the state and queues
// the events. `quit_chords` apply until the next call.
void window_proxy_wait(WindowProxy *proxy, double timeout_seconds, ChordList quit_chords);

// Dequeues one event. Returns false if the queue is empty.
bool window_proxy_poll_event(WindowProxy *proxy, Event *event);

Event window_proxy_get_size_event(WindowProxy *proxy);
Event window_proxy_get_cursor_event(WindowProxy *proxy);
void window_proxy_set_title(WindowProxy *proxy, const char *title);
void window_proxy_set_clipboard(WindowProxy *proxy, const char *text);

// Capturing discards the queued cursor events, which are positions and not motion.
void window_proxy_set_pointer_captured(WindowProxy *proxy, bool is_captured);

// The viewer thread's last call.
void window_proxy_finish(WindowProxy *proxy);
