// The protocol between the viewer and a plugin's helper process: one message per packet. Both ends come from
// one build, so the layout has no version.
//
//     helper: DESCRIPTOR or LOAD_ERROR, once
//     viewer: INIT, STEP, SAVE, RESTORE or RELEASE
//     helper: any number of the requests RAYS, BOOKMARK and LOG, of which the first two get a reply; then
//     DONE helper: BACKTRACE, at any time, as it crashes
#pragma once

#include "serialized_descriptor.h"

// The helper's descriptors for its socket and for the private copy of the library.
constexpr int HELPER_SOCKET_FD = 3;
constexpr int HELPER_LIBRARY_FD = 4;

constexpr uint32_t MESSAGE_MAX_RAYS = 128;
constexpr uint32_t BACKTRACE_MAX_FRAMES = 8;

typedef enum MessageKind : uint32_t {
    MESSAGE_DESCRIPTOR,
    MESSAGE_LOAD_ERROR,
    MESSAGE_INIT,
    MESSAGE_STEP,
    MESSAGE_SAVE,
    MESSAGE_RESTORE,
    MESSAGE_RELEASE,
    MESSAGE_RAYS,
    MESSAGE_BOOKMARK,
    MESSAGE_LOG,
    MESSAGE_DONE,
    MESSAGE_BACKTRACE,
} MessageKind;

// The receiver replaces the pointers in `host` and `step` with its own.
typedef struct StepPayload {
    tripod_host host;
    tripod_step step;
    double parameters[TRIPOD_MAX_PARAMETERS];
    double step_seconds; // the step's duration, excluding waits for replies
} StepPayload;

// The stack frames that are in the plugin's library, innermost first.
typedef struct Backtrace {
    uint32_t frame_count;
    uintptr_t addresses[BACKTRACE_MAX_FRAMES]; // relative to the library's load address
} Backtrace;

typedef struct Message {
    MessageKind kind;
    uint32_t value; // a result, an index, or a count of bytes or rays
    union {
        SerializedDescriptor descriptor;
        StepPayload call;
        tripod_ray rays[MESSAGE_MAX_RAYS];
        tripod_hit hits[MESSAGE_MAX_RAYS];
        tripod_pose pose;
        Backtrace backtrace;
        char text[SERIALIZED_LINE_SIZE];
        unsigned char bytes[TRIPOD_MAX_HANDOVER];
    };
} Message;

// Sends `kind`, `value` and the first `payload_size` bytes of the union. It is async-signal-safe.
[[nodiscard]] bool message_send(int socket, Message *message, MessageKind kind, uint32_t value,
                                size_t payload_size);

typedef enum ReceiveStatus : int {
    RECEIVE_OK,
    RECEIVE_TIMED_OUT, // or interrupted by a signal
    RECEIVE_CLOSED,
} ReceiveStatus;

// Blocks for at most the socket's receive timeout.
[[nodiscard]] ReceiveStatus message_receive(int socket, Message *message);
