// tripod-plugin-host: runs one controller for the viewer, which isolates the viewer from its crashes and
// hangs.
#include "crash_handler.h"
#include "library.h"
#include "monotonic_clock.h"
#include "protocol.h"

#include "rig/descriptor.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static void send_or_exit(Message *message, MessageKind kind, uint32_t value, size_t payload_size) {
    if (!message_send(HELPER_SOCKET_FD, message, kind, value, payload_size))
        _exit(EXIT_FAILURE);
}

static void receive_or_exit(Message *message) {
    ReceiveStatus status;
    do
        status = message_receive(HELPER_SOCKET_FD, message);
    while (status == RECEIVE_TIMED_OUT);
    if (status == RECEIVE_CLOSED)
        _exit(EXIT_SUCCESS);
}

// ---- tripod_host, implemented as requests to the viewer ----

typedef struct RequestContext {
    Message message;
    double wait_seconds; // running total of the waits for replies
} RequestContext;

// Leaves the reply in `context->message`.
static void send_request(RequestContext *context, MessageKind kind, uint32_t value, size_t payload_size) {
    double start_time = get_monotonic_seconds();
    send_or_exit(&context->message, kind, value, payload_size);
    receive_or_exit(&context->message);
    context->wait_seconds += get_monotonic_seconds() - start_time;
}

static void cast_rays(const tripod_host *host, const tripod_ray *rays, uint32_t count, tripod_hit *hits) {
    RequestContext *context = host->context;
    for (uint32_t offset = 0, batch_size; offset < count; offset += batch_size) {
        batch_size = count - offset < MESSAGE_MAX_RAYS ? count - offset : MESSAGE_MAX_RAYS;
        memcpy(context->message.rays, rays + offset, batch_size * sizeof *rays);
        send_request(context, MESSAGE_RAYS, batch_size, batch_size * sizeof *rays);
        memcpy(hits + offset, context->message.hits, batch_size * sizeof *hits);
    }
}

static bool cast_ray(const tripod_host *host, const tripod_ray *ray, tripod_hit *hit) {
    tripod_hit result;
    cast_rays(host, ray, 1, &result);
    if (isinf(result.distance))
        return false;
    *hit = result;
    return true;
}

static bool get_bookmark(const tripod_host *host, uint32_t index, tripod_pose *pose) {
    RequestContext *context = host->context;
    send_request(context, MESSAGE_BOOKMARK, index, 0);
    if (!context->message.value)
        return false;
    *pose = context->message.pose;
    return true;
}

static void log_line(const tripod_host *host, const char *text) {
    Message *message = &((RequestContext *)host->context)->message;
    snprintf(message->text, sizeof message->text, "%s", text ? text : "");
    send_or_exit(message, MESSAGE_LOG, 0, sizeof message->text);
}

static const tripod_host *bind_host_callbacks(tripod_host *host, RequestContext *context) {
    host->context = context;
    host->cast_ray = cast_ray;
    host->cast_rays = cast_rays;
    host->bookmark = get_bookmark;
    host->log = log_line;
    host->extension = host_find_extension;
    return host;
}

// ---- Calls from the viewer ----

[[noreturn]] static void serve_calls(const tripod_controller *controller, void *state) {
    const tripod_handover *handover = controller_get_handover(controller);
    Message message = {};
    RequestContext context = {};
    StepPayload *call = &message.call;
    for (;;) {
        receive_or_exit(&message);
        uint32_t result = 0;
        size_t payload_size = 0;
        if (message.kind == MESSAGE_STEP) {
            call->step.host = bind_host_callbacks(&call->host, &context);
            call->step.parameters = call->parameters;
            context.wait_seconds = 0;
            double start_time = get_monotonic_seconds();
            result = controller->step(state, &call->step);
            call->step_seconds = get_monotonic_seconds() - start_time - context.wait_seconds;
            payload_size = sizeof *call;
        } else if (message.kind == MESSAGE_INIT) {
            result = !controller->init ||
                     controller->init(state, controller, bind_host_callbacks(&call->host, &context));
        } else if (message.kind == MESSAGE_SAVE && handover) {
            result = handover->save(state, message.bytes);
            payload_size = result = result <= sizeof message.bytes ? result : 0;
        } else if (message.kind == MESSAGE_RESTORE && handover) {
            handover->restore(state, message.bytes, message.value);
        } else if (message.kind == MESSAGE_RELEASE && controller->release) {
            controller->release(state);
        }
        send_or_exit(&message, MESSAGE_DONE, result, payload_size);
    }
}

int main() {
    // This ends even a hung helper with the viewer. If the viewer has exited already, the socket is closed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    char byte;
    bool is_closed = recv(HELPER_SOCKET_FD, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
    if (is_closed || getsockname(HELPER_SOCKET_FD, &(struct sockaddr){}, &(socklen_t){}) != 0) {
        fputs("tripod starts this program itself, to run a plugin\n", stderr);
        return EXIT_FAILURE;
    }
    // A program that the plugin starts must not inherit the socket, which would stay open after a crash.
    if (fcntl(HELPER_SOCKET_FD, F_SETFD, FD_CLOEXEC) != 0 || !crash_handler_install())
        return EXIT_FAILURE;
    signal(SIGTTOU, SIG_IGN); // the helper prints from a background process group
    setvbuf(stdout, nullptr, _IONBF, 0);

    Message message = {};
    Library library = {};
    ErrorText error;
    if (!library_open(&library, HELPER_LIBRARY_FD, &error)) {
        memcpy(message.text, error.text, sizeof message.text);
        send_or_exit(&message, MESSAGE_LOAD_ERROR, 0, sizeof message.text);
        _exit(EXIT_FAILURE);
    }
    uint32_t state_size = library.controller->state_size;
    void *state = state_size ? calloc(1, state_size) : nullptr;
    if (state_size && !state)
        _exit(EXIT_FAILURE);
    descriptor_serialize(library.controller, &message.descriptor);
    send_or_exit(&message, MESSAGE_DESCRIPTOR, 0, sizeof message.descriptor);
    serve_calls(library.controller, state);
}
