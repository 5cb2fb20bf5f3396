#include "helper_process.h"

#include "monotonic_clock.h"
#include "symbolizer.h"
#include "watchdog.h"

#include <math.h>
#include <string.h>
#include <sys/wait.h>

// All in seconds.
static constexpr double LOAD_TIMEOUT = 5;
static constexpr double CALL_TIMEOUT = 2;
static constexpr double STEP_CPU_LIMIT =
    0.5; // between requests; detects an infinite loop under any system load
static constexpr double SLOW_STEP_DURATION = 0.1;  // of CPU time and sleep
static constexpr double CANCEL_GRACE_PERIOD = 0.2; // lets `release` finish

static constexpr int MAX_SLOW_STEPS = 3; // among the last 32, so that an isolated stall is tolerated
static constexpr unsigned MAX_LOG_LINES_PER_CALL = 16;

#define FAIL_AND_STOP(helper, ...)                                                                           \
    (helper_process_stop(helper), FAIL_WITH_TEXT(&(helper)->fault, __VA_ARGS__))

void helper_process_stop(HelperProcess *helper) {
    child_process_kill(&helper->child);
}

// ---- Faults. Each of these functions stops the helper and returns false. ----

static bool fail_with_exit_status(HelperProcess *helper) {
    int status = child_process_kill(&helper->child);
    if (WIFSIGNALED(status))
        return FAIL_WITH_TEXT(&helper->fault, "it crashed (%s)", strsignal(WTERMSIG(status)));
    return FAIL_WITH_TEXT(&helper->fault, "it exited with status %d", WEXITSTATUS(status));
}

static bool fail_with_unexpected_message(HelperProcess *helper) {
    const Message *message = &helper->message;
    if (message->kind == MESSAGE_LOAD_ERROR)
        return FAIL_AND_STOP(helper, "%.*s", (int)sizeof message->text, message->text);
    if (message->kind != MESSAGE_BACKTRACE)
        return FAIL_AND_STOP(helper, "it corrupted its helper process (unexpected message kind %u)",
                             message->kind);
    SourceLocation location;
    bool has_location = symbolize_backtrace(helper->options.library_fd, &message->backtrace,
                                            &helper->options.cancel, &location);
    return FAIL_AND_STOP(helper, "it crashed (%s)%s%s", strsignal((int)message->value),
                         has_location ? " at " : "", has_location ? location.text : "");
}

// ---- Requests ----

static bool is_request(MessageKind kind) {
    return kind == MESSAGE_RAYS || kind == MESSAGE_BOOKMARK || kind == MESSAGE_LOG;
}

static size_t serve_rays(Message *message, const tripod_host *host) {
    tripod_ray rays[MESSAGE_MAX_RAYS];
    uint32_t count = message->value < MESSAGE_MAX_RAYS ? message->value : MESSAGE_MAX_RAYS;
    memcpy(rays, message->rays, count * sizeof *rays); // `hits` overlaps `rays`
    for (uint32_t i = 0; i < count; i++)
        message->hits[i] = (tripod_hit){.distance = INFINITY};
    if (host)
        host->cast_rays(host, rays, count, message->hits);
    return count * sizeof *message->hits;
}

// Replaces the request with its reply. Returns the reply's payload size, or 0 if it needs no reply.
static size_t serve_request(Message *message, const tripod_host *host, unsigned *log_line_count) {
    if (message->kind == MESSAGE_RAYS)
        return serve_rays(message, host);
    if (message->kind == MESSAGE_BOOKMARK) {
        message->value = host && host->bookmark(host, message->value, &message->pose);
        return sizeof message->pose;
    }
    message->text[sizeof message->text - 1] = '\0';
    if (host && ++*log_line_count <= MAX_LOG_LINES_PER_CALL)
        host->log(host, message->text);
    return 0;
}

// ---- Calls ----

typedef struct CallLimits {
    double timeout;
    bool is_regular_step; // not loading, `init` or TRIPOD_STEP_ADOPT, which may do expensive setup
} CallLimits;

[[nodiscard]] static bool check_limits(HelperProcess *helper, const Watchdog *watchdog, CallLimits limits) {
    if (limits.is_regular_step &&
        watchdog->cpu_seconds - watchdog->cpu_seconds_at_last_request > STEP_CPU_LIMIT)
        return FAIL_AND_STOP(helper, "it hung (one step used over %g s of CPU time)", STEP_CPU_LIMIT);
    if (watchdog->wait_seconds > limits.timeout)
        return FAIL_AND_STOP(helper, "it hung (no answer in %g s)", limits.timeout);
    return true;
}

[[nodiscard]] static bool check_cancellation(HelperProcess *helper, double now) {
    if (helper->cancel_deadline == 0 && cancel_callback_poll(&helper->options.cancel))
        helper->cancel_deadline = now + CANCEL_GRACE_PERIOD;
    if (helper->cancel_deadline != 0 && now > helper->cancel_deadline)
        return FAIL_AND_STOP(helper,
                             "it is too slow: a call was still running %g s after the request to quit",
                             CANCEL_GRACE_PERIOD);
    return true;
}

[[nodiscard]] static bool check_step_duration(HelperProcess *helper, const Watchdog *watchdog) {
    double seconds = watchdog->cpu_seconds + watchdog->sleep_seconds;
    helper->slow_step_history = helper->slow_step_history << 1 | (seconds > SLOW_STEP_DURATION);
    if (__builtin_popcount(helper->slow_step_history) >= MAX_SLOW_STEPS)
        return FAIL_AND_STOP(helper,
                             "it is too slow: %d recent steps took over %g s each, the last about %.1f s",
                             MAX_SLOW_STEPS, SLOW_STEP_DURATION, seconds);
    return true;
}

// Serves requests until any other message arrives, which must be of the `expected` kind.
[[nodiscard]] static bool wait_for_reply(HelperProcess *helper, MessageKind expected, const tripod_host *host,
                                         CallLimits limits) {
    Message *message = &helper->message;
    int socket = helper->child.socket;
    Watchdog watchdog;
    watchdog_init(&watchdog, helper->child.pid, socket);
    unsigned log_line_count = 0;
    for (double wait_start = get_monotonic_seconds(), next_cancel_poll = wait_start + CHILD_POLL_INTERVAL;;) {
        ReceiveStatus status = message_receive(socket, message);
        if (status == RECEIVE_CLOSED)
            return fail_with_exit_status(helper);
        if (status == RECEIVE_OK && !is_request(message->kind))
            break;
        double wait_end = get_monotonic_seconds();
        watchdog_add_wait(&watchdog, wait_end - wait_start, status == RECEIVE_TIMED_OUT);
        if (wait_end >= next_cancel_poll) {
            next_cancel_poll = wait_end + CHILD_POLL_INTERVAL;
            if (!check_cancellation(helper, wait_end))
                return false;
        }

        size_t reply_size = status == RECEIVE_OK ? serve_request(message, host, &log_line_count) : 0;
        wait_start = get_monotonic_seconds();
        if (reply_size && !message_send(socket, message, message->kind, message->value, reply_size))
            return fail_with_exit_status(helper);
        if (status == RECEIVE_OK) {
            helper->request_seconds += wait_start - wait_end;
            watchdog_add_request(&watchdog, wait_start - wait_end);
        }
        if (!check_limits(helper, &watchdog, limits))
            return false;
    }
    if (message->kind != expected)
        return fail_with_unexpected_message(helper);
    return !limits.is_regular_step || !helper->options.stops_slow_steps ||
           check_step_duration(helper, &watchdog);
}

bool helper_process_start(HelperProcess *helper, const HelperOptions *options) {
    *helper = (HelperProcess){.options = *options};
    ErrorText *fault = &helper->fault;
    char *const arguments[] = {(char *)options->program, nullptr};
    if (!child_process_start(&helper->child, arguments, options->library_fd, false, fault))
        return FAIL_WITH_TEXT(fault, "%s; build or install tripod again", fault->text);
    if (wait_for_reply(helper, MESSAGE_DESCRIPTOR, nullptr, (CallLimits){.timeout = LOAD_TIMEOUT}))
        return true;
    if (helper->message.kind != MESSAGE_LOAD_ERROR)
        error_text_set(fault,
                       "%s while loading; check its constructors, and that each of its tables ends with {0}",
                       fault->text);
    return false;
}

bool helper_process_call(HelperProcess *helper, MessageKind kind, uint32_t value, size_t payload_size,
                         const tripod_host *host) {
    if (!helper->child.pid)
        return false;
    CallLimits limits = {CALL_TIMEOUT,
                         kind == MESSAGE_STEP && helper->message.call.step.kind != TRIPOD_STEP_ADOPT};
    if (!message_send(helper->child.socket, &helper->message, kind, value, payload_size))
        return fail_with_exit_status(helper);
    return wait_for_reply(helper, MESSAGE_DONE, host, limits);
}
