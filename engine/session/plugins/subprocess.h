// Runs a compiler so that it can be cancelled.
#pragma once

#include "base/error.h"
#include "host/cancel_callback.h"

#include <glib.h>

// Runs `arguments[0]`, searching PATH, and waits for it. Appends its standard error to `output`, and sets
// `wait_status`. Fails if the program cannot start, or with ERROR_CANCELLED after terminating its process
// group.
[[nodiscard]] bool subprocess_run(char **arguments, const CancelCallback *cancel, GString *output,
                                  int *wait_status, Error *error);
