#include "watchdog.h"

#include "child_process.h"
#include "monotonic_clock.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

// A longer receive means that the viewer itself was suspended or descheduled.
static constexpr double MAX_WAIT_CHARGE = 2 * CHILD_POLL_INTERVAL;

// One ray batch can take seconds until a large scene has its BVH, so a request is charged only a bounded
// fraction of its duration. An endless stream of requests still reaches the timeout.
static constexpr double REQUEST_CHARGE_FRACTION = 0.1;
static constexpr double MAX_REQUEST_CHARGE = 0.02;

// Returns NaN on failure.
static double read_cpu_seconds(pid_t pid) {
    clockid_t clock;
    struct timespec time;
    return clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0
               ? timespec_to_seconds(time)
               : NAN;
}

// Whether the state in proc(5) is S, which excludes runnable and stopped processes, and disk waits.
static bool is_process_sleeping(pid_t pid) {
    char path[32], text[128] = {};
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const char *name_end = read(fd, text, sizeof text - 3) > 0 ? strrchr(text, ')') : nullptr;
    close(fd);
    return name_end && name_end[2] == 'S';
}

void watchdog_init(Watchdog *watchdog, pid_t pid, int socket) {
    *watchdog = (Watchdog){.pid = pid, .socket = socket, .initial_cpu_seconds = INFINITY};
}

void watchdog_add_wait(Watchdog *watchdog, double seconds, bool has_timed_out) {
    seconds = fmin(seconds, MAX_WAIT_CHARGE);
    // A helper that has sent a message since the timeout is asleep only because it waits for the viewer.
    if (has_timed_out && is_process_sleeping(watchdog->pid) &&
        poll(&(struct pollfd){.fd = watchdog->socket, .events = POLLIN}, 1, 0) == 0)
        watchdog->sleep_seconds += seconds;
    watchdog->wait_seconds += seconds;
    if (watchdog->wait_seconds - watchdog->last_sample_wait_seconds < CHILD_POLL_INTERVAL)
        return;
    watchdog->last_sample_wait_seconds = watchdog->wait_seconds;
    double cpu_seconds = read_cpu_seconds(watchdog->pid);
    watchdog->initial_cpu_seconds = fmin(watchdog->initial_cpu_seconds, cpu_seconds);
    watchdog->cpu_seconds = fmax(0, cpu_seconds - watchdog->initial_cpu_seconds);
}

void watchdog_add_request(Watchdog *watchdog, double seconds) {
    watchdog->cpu_seconds_at_last_request = watchdog->cpu_seconds;
    watchdog->wait_seconds += fmin(seconds * REQUEST_CHARGE_FRACTION, MAX_REQUEST_CHARGE);
}
