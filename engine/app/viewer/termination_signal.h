// Turns SIGINT, SIGTERM and SIGHUP into a request to quit. A second signal of the same kind has its default
// action, and SIGHUP stays ignored under nohup.
#pragma once

#include "base/error.h"

// `on_signal` runs on a pool thread, after the first signal. Call this once per process.
[[nodiscard]] bool termination_signal_start_watching(void (*on_signal)(void *context), void *context,
                                                     Error *error);

// After this `on_signal` is not called, but signals are still noted.
void termination_signal_stop_watching();

bool termination_signal_is_received();

// Terminates the process by the signal that it received, so that the parent sees the cause. Returns if there
// was none.
void termination_signal_reraise();
