#include "viewer/window_proxy.h"

#include "base/clock.h"

static constexpr gint64 BUSY_POLL_MICROSECONDS = 25'000;
static constexpr double CANCEL_DELAY_SECONDS = 0.3;
static constexpr double QUIT_TIMEOUT_SECONDS = 0.6;

// Runs on the main thread while the viewer thread is blocked, so it may use the data of both.
typedef void WindowCall(WindowProxy *proxy, void *argument);

struct WindowProxy {
    Window *window;
    atomic_bool is_open, is_wake_pending, is_cancelled;
    _Atomic double quit_time; // of the first request, or 0

    GMutex mutex; // guards `call`, `argument` and `is_finished`
    GCond condition;
    WindowCall *call;
    void *argument;
    bool is_finished;

    // The main thread's.
    GArray *pending_events; // since the last window_proxy_wait
    ChordList quit_chords;
    bool is_key_down[KEY_COUNT];

    // The viewer thread's.
    WindowState state;
    GArray *events;
    guint next_event_index;
    bool is_pointer_captured;
};

WindowProxy *window_proxy_create() {
    WindowProxy *proxy = g_new0(WindowProxy, 1);
    g_mutex_init(&proxy->mutex);
    g_cond_init(&proxy->condition);
    proxy->pending_events = g_array_new(false, false, sizeof(Event));
    proxy->events = g_array_new(false, false, sizeof(Event));
    proxy->state.warnings = g_ptr_array_new_with_free_func(g_free);
    return proxy;
}

void window_proxy_destroy(WindowProxy *proxy) {
    window_close(proxy->window);
    g_mutex_clear(&proxy->mutex);
    g_cond_clear(&proxy->condition);
    g_array_unref(proxy->pending_events);
    g_array_unref(proxy->events);
    g_ptr_array_unref(proxy->state.warnings);
    g_strfreev(proxy->state.dropped_paths);
    g_free(proxy);
}

bool window_proxy_open(WindowProxy *proxy, const WindowDesc *desc, ChordList quit_chords, Error *error) {
    proxy->quit_chords = quit_chords;
    proxy->window = window_open(desc, error);
    proxy->is_open = proxy->window != nullptr;
    return proxy->is_open;
}

// ---- Waking and quitting ----

void window_proxy_wake(WindowProxy *proxy) {
    proxy->is_wake_pending = true;
    if (proxy->is_open)
        window_wake();
}

void window_proxy_request_quit(WindowProxy *proxy) {
    if (atomic_compare_exchange_strong(&proxy->quit_time, &(double){0}, clock_get_seconds()))
        window_proxy_wake(proxy);
}

bool window_proxy_is_quit_requested(const WindowProxy *proxy) {
    return proxy->quit_time != 0;
}

const atomic_bool *window_proxy_get_cancel_flag(const WindowProxy *proxy) {
    return &proxy->is_cancelled;
}

static bool has_quit_delay_elapsed(const WindowProxy *proxy, double seconds) {
    return window_proxy_is_quit_requested(proxy) && clock_get_seconds() >= proxy->quit_time + seconds;
}

// ---- The main thread's loop ----

static bool is_quit_chord(const WindowProxy *proxy, Key key) {
    unsigned modifiers = 0;
    for (Key other = 0; other < KEY_COUNT; other++)
        modifiers |= proxy->is_key_down[other] && other != key ? key_get_modifier(other) : 0;
    for (unsigned i = 0; i < proxy->quit_chords.count; i++)
        if (proxy->quit_chords.items[i].key == key && proxy->quit_chords.items[i].modifiers == modifiers)
            return true;
    return false;
}

static void read_events(WindowProxy *proxy, double timeout_seconds) {
    window_wait(proxy->window, timeout_seconds);
    bool should_quit = window_should_close(proxy->window);
    for (Event event; window_poll_event(proxy->window, &event);) {
        g_array_append_val(proxy->pending_events, event);
        if (event.kind == EVENT_PRESS || event.kind == EVENT_RELEASE)
            proxy->is_key_down[event.code] = event.kind == EVENT_PRESS;
        should_quit |= event.kind == EVENT_PRESS && is_quit_chord(proxy, event.code);
    }
    if (should_quit)
        window_proxy_request_quit(proxy);
}

bool window_proxy_serve(WindowProxy *proxy) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&proxy->mutex);
    while (!proxy->is_finished && !has_quit_delay_elapsed(proxy, QUIT_TIMEOUT_SECONDS)) {
        proxy->is_cancelled = has_quit_delay_elapsed(proxy, CANCEL_DELAY_SECONDS);
        if (proxy->call) {
            proxy->call(proxy, proxy->argument);
            proxy->call = nullptr;
            g_cond_signal(&proxy->condition);
        } else if (!g_cond_wait_until(&proxy->condition, &proxy->mutex,
                                      g_get_monotonic_time() + BUSY_POLL_MICROSECONDS)) {
            read_events(proxy, 0);
            proxy->is_wake_pending =
                true; // this may have consumed a wake, or whatever would end the next wait
        }
    }
    return proxy->is_finished;
}

static void call_on_main_thread(WindowProxy *proxy, WindowCall *call, void *argument) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&proxy->mutex);
    proxy->call = call;
    proxy->argument = argument;
    g_cond_signal(&proxy->condition);
    while (proxy->call)
        g_cond_wait(&proxy->condition, &proxy->mutex);
}

void window_proxy_finish(WindowProxy *proxy) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&proxy->mutex);
    proxy->is_finished = true;
    g_cond_signal(&proxy->condition);
}

// ---- Window calls ----

const SurfaceSource *window_proxy_get_surface(const WindowProxy *proxy) {
    return window_get_surface(proxy->window);
}

WindowState *window_proxy_get_state(WindowProxy *proxy) {
    return &proxy->state;
}

static void update_state(WindowState *state, Window *window) {
    state->size = window_get_size(window);
    state->key_layout = *window_get_key_layout(window);
    state->refresh_rate = window_get_refresh_rate(window);
    state->is_damaged |= window_take_damage(window);
    if (!state->dropped_paths)
        state->dropped_paths = window_take_dropped_paths(window);
    for (char *warning; (warning = window_take_warning(window));)
        g_ptr_array_add(state->warnings, warning);
}

typedef struct WaitArguments {
    double timeout_seconds;
    ChordList quit_chords;
} WaitArguments;

static void execute_wait(WindowProxy *proxy, void *argument) {
    const WaitArguments *arguments = argument;
    proxy->quit_chords = arguments->quit_chords;
    read_events(proxy, proxy->is_wake_pending ? 0 : arguments->timeout_seconds);
    proxy->is_wake_pending = false;
    update_state(&proxy->state, proxy->window);

    GArray *recycled = g_array_set_size(proxy->events, 0);
    proxy->events = proxy->pending_events;
    proxy->pending_events = recycled;
    proxy->next_event_index = 0;
}

void window_proxy_wait(WindowProxy *proxy, double timeout_seconds, ChordList quit_chords) {
    call_on_main_thread(proxy, execute_wait, &(WaitArguments){timeout_seconds, quit_chords});
}

bool window_proxy_poll_event(WindowProxy *proxy, Event *event) {
    if (proxy->next_event_index == proxy->events->len)
        return false;
    *event = g_array_index(proxy->events, Event, proxy->next_event_index++);
    return true;
}

static void execute_get_size_event(WindowProxy *proxy, void *event) {
    *(Event *)event = window_get_size_event(proxy->window);
}

Event window_proxy_get_size_event(WindowProxy *proxy) {
    Event event = {};
    call_on_main_thread(proxy, execute_get_size_event, &event);
    return event;
}

static void execute_get_cursor_event(WindowProxy *proxy, void *event) {
    *(Event *)event = window_get_cursor_event(proxy->window);
}

Event window_proxy_get_cursor_event(WindowProxy *proxy) {
    Event event = {};
    call_on_main_thread(proxy, execute_get_cursor_event, &event);
    return event;
}

static void execute_set_title(WindowProxy *proxy, void *title) {
    window_set_title(proxy->window, title);
}

void window_proxy_set_title(WindowProxy *proxy, const char *title) {
    call_on_main_thread(proxy, execute_set_title, (void *)title);
}

static void execute_set_clipboard(WindowProxy *proxy, void *text) {
    window_set_clipboard(proxy->window, text);
}

void window_proxy_set_clipboard(WindowProxy *proxy, const char *text) {
    call_on_main_thread(proxy, execute_set_clipboard, (void *)text);
}

static void remove_cursor_events(GArray *events, guint first_index) {
    for (guint i = events->len; i-- > first_index;)
        if (g_array_index(events, Event, i).kind == EVENT_CURSOR)
            g_array_remove_index(events, i);
}

static void execute_set_pointer_captured(WindowProxy *proxy, void *) {
    window_set_pointer_captured(proxy->window, proxy->is_pointer_captured);
    if (!proxy->is_pointer_captured)
        return;
    remove_cursor_events(proxy->events, proxy->next_event_index);
    remove_cursor_events(proxy->pending_events, 0);
}

void window_proxy_set_pointer_captured(WindowProxy *proxy, bool is_captured) {
    if (is_captured == proxy->is_pointer_captured)
        return;
    proxy->is_pointer_captured = is_captured;
    call_on_main_thread(proxy, execute_set_pointer_captured, nullptr);
}
