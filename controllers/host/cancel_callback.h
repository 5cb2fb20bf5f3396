#pragma once

// Lets the caller end a blocking call early. It is polled on the blocked thread, about every 10 ms.
typedef struct CancelCallback {
    bool (*function)(void *context); // returns true to cancel; may be nullptr
    void *context;
} CancelCallback;

static inline bool cancel_callback_poll(const CancelCallback *callback) {
    return callback->function && callback->function(callback->context);
}
