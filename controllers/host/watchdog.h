// Measures one call in a helper process. CPU time and sleep are the plugin's own: they exclude time while
// either process is stopped, waits for a processor, and the viewer's work on requests.
#pragma once

#include <sys/types.h>

typedef struct Watchdog {
    pid_t pid;
    int socket;
    double wait_seconds;  // wall time, with a bounded charge for each request and for each suspension of the
                          // viewer
    double cpu_seconds;   // the helper's, since the first sample
    double sleep_seconds; // for which the helper was blocked on anything but the viewer

    double cpu_seconds_at_last_request;
    double initial_cpu_seconds, last_sample_wait_seconds;
} Watchdog;

void watchdog_init(Watchdog *watchdog, pid_t pid, int socket);

// Accounts for one receive that blocked for `seconds`. It makes no system call until the waits add up to
// CHILD_POLL_INTERVAL, so a fast call has no overhead.
void watchdog_add_wait(Watchdog *watchdog, double seconds, bool has_timed_out);

// Accounts for a request that the viewer took `seconds` to serve.
void watchdog_add_request(Watchdog *watchdog, double seconds);
