// The viewer's side of a plugin's helper process: calls, requests and fault detection.
#pragma once

#include "cancel_callback.h"
#include "child_process.h"
#include "protocol.h"

typedef struct HelperOptions {
    const char *program; // the path of tripod-plugin-host
    int library_fd;
    bool stops_slow_steps;
    CancelCallback cancel;
} HelperOptions;

typedef struct HelperProcess {
    HelperOptions options;
    ChildProcess child;
    Message message;
    double request_seconds;     // running total of the time spent serving requests
    double cancel_deadline;     // when a cancelled helper is killed; 0 before cancellation
    uint32_t slow_step_history; // bit i is set if the i-th most recent step was slow
    ErrorText fault;            // why the helper stopped; empty if it has not failed
} HelperProcess;

// Starts the helper, and leaves the controller's descriptor in `message`. The helper is killed when the
// calling thread exits.
[[nodiscard]] bool helper_process_start(HelperProcess *helper, const HelperOptions *options);

// Sends `message`, and waits for the reply, which replaces it. Requests are served from `host`, which may be
// nullptr. After a failure the helper has stopped.
[[nodiscard]] bool helper_process_call(HelperProcess *helper, MessageKind kind, uint32_t value,
                                       size_t payload_size, const tripod_host *host);

void helper_process_stop(HelperProcess *helper);
