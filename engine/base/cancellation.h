// Cooperative cancellation of calls that can block for long. Any thread may set the flag; nullptr is a flag
// that is never set.
#pragma once

#include "base/error.h"

#include <stdatomic.h>

static inline bool cancellation_is_requested(const atomic_bool *cancel_flag) {
    return cancel_flag && atomic_load_explicit(cancel_flag, memory_order_relaxed);
}

// Fails with ERROR_CANCELLED if the flag is set.
[[nodiscard]] static inline bool cancellation_check(const atomic_bool *cancel_flag, Error *error) {
    return !cancellation_is_requested(cancel_flag) ||
           FAIL_WITH_CODE(error, ERROR_CANCELLED, "the operation was cancelled");
}
