#pragma once

#include <time.h>

// The monotonic clock, in seconds.
static inline double clock_get_seconds() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
