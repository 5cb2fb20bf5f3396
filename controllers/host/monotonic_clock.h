#pragma once

#include <time.h>

static inline double timespec_to_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline double get_monotonic_seconds() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return timespec_to_seconds(now);
}
