// A child process that is connected by a socket and has access to a plugin's library.
#pragma once

#include "rig/error_text.h"

#include <sys/types.h>

// The receive timeout of the socket, in seconds.
constexpr double CHILD_POLL_INTERVAL = 0.01;

typedef struct ChildProcess {
    pid_t pid; // 0 when it is not running
    int socket;
} ChildProcess;

// Runs `arguments[0]`, searching PATH, with the socket as HELPER_SOCKET_FD and `library_fd` as
// HELPER_LIBRARY_FD. With `captures_output`, standard output is the socket and standard error is discarded;
// otherwise both go to this process's standard error. The child has its own process group, so it does not
// receive Ctrl+C.
[[nodiscard]] bool child_process_start(ChildProcess *child, char *const *arguments, int library_fd,
                                       bool captures_output, ErrorText *error);

// Kills a running child and its process group. Returns its wait status.
int child_process_kill(ChildProcess *child);
