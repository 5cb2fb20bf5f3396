#pragma once

#include "base/error.h"
#include "check.h"

// Like `require`, for a call that takes `&error`; the failure shows its message.
#define require_ok(call)                                                                                     \
    do {                                                                                                     \
        Error error = {};                                                                                    \
        bool is_ok = (call);                                                                                 \
        if (!is_ok) {                                                                                        \
            fail_msg("%s: %s", #call, error.message);                                                        \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)
