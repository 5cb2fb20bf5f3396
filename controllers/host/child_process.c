#include "child_process.h"

#include "protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns 0 or an errno value.
[[nodiscard]] static int spawn_child(pid_t *pid, char *const *arguments, int socket, int library_fd,
                                     bool captures_output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    // Moving the library through an unused descriptor keeps either dup2 from overwriting the other's source.
    int temporary_fd = (socket > library_fd ? socket : library_fd) + HELPER_LIBRARY_FD;
    bool is_prepared =
        posix_spawn_file_actions_adddup2(&actions, library_fd, temporary_fd) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, socket, HELPER_SOCKET_FD) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, temporary_fd, HELPER_LIBRARY_FD) == 0 &&
        posix_spawn_file_actions_addclosefrom_np(&actions, HELPER_LIBRARY_FD + 1) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, captures_output ? HELPER_SOCKET_FD : STDERR_FILENO,
                                         STDOUT_FILENO) == 0 &&
        (!captures_output || posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO) == 0) &&
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) == 0;
    int error_number =
        is_prepared ? posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environ) : EMFILE;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error_number;
}

bool child_process_start(ChildProcess *child, char *const *arguments, int library_fd, bool captures_output,
                         ErrorText *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return FAIL_WITH_TEXT(error, "cannot create a socket pair: %s", strerror(errno));
    const struct timeval receive_timeout = {.tv_usec = (suseconds_t)(CHILD_POLL_INTERVAL * 1e6)},
                         send_timeout = {.tv_usec = 100'000};
    bool has_timeouts =
        setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &receive_timeout, sizeof receive_timeout) == 0 &&
        setsockopt(sockets[0], SOL_SOCKET, SO_SNDTIMEO, &send_timeout, sizeof send_timeout) == 0;
    pid_t pid = 0;
    int error_number =
        has_timeouts ? spawn_child(&pid, arguments, sockets[1], library_fd, captures_output) : errno;
    close(sockets[1]);
    if (error_number) {
        close(sockets[0]);
        return FAIL_WITH_TEXT(error, "cannot start %s: %s", arguments[0], strerror(error_number));
    }
    *child = (ChildProcess){pid, sockets[0]};
    return true;
}

int child_process_kill(ChildProcess *child) {
    int status = 0;
    if (!child->pid)
        return status;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL); // it may have left its process group
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(child->socket);
    child->pid = 0;
    return status;
}
