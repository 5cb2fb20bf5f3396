#include "session/plugins/subprocess.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr int POLL_INTERVAL_MILLISECONDS = 10;
static constexpr int TERMINATION_POLL_COUNT = 20; // between SIGTERM and SIGKILL

// SIGTERM lets a compiler driver remove its own temporary files.
static void set_up_child(void *) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

// Blocks for at most one poll interval. Returns false at end of file.
static bool read_output(int fd, GString *output) {
    if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, POLL_INTERVAL_MILLISECONDS) <= 0)
        return true;
    char buffer[4096];
    ssize_t size = read(fd, buffer, sizeof buffer);
    if (size > 0)
        g_string_append_len(output, buffer, size);
    return size > 0;
}

static void terminate_process_group(pid_t pid, int output_fd, GString *output) {
    kill(-pid, SIGTERM);
    for (int i = 0; i < TERMINATION_POLL_COUNT && read_output(output_fd, output); i++)
        continue;
    kill(-pid, SIGKILL);
}

bool subprocess_run(char **arguments, const CancelCallback *cancel, GString *output, int *wait_status,
                    Error *error) {
    g_autoptr(GError) glib_error = nullptr;
    // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): GSpawnFlags is a bit mask
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
    // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
    GPid pid;
    int output_fd;
    if (!g_spawn_async_with_pipes(nullptr, arguments, nullptr, flags, set_up_child, nullptr, &pid, nullptr,
                                  nullptr, &output_fd, &glib_error))
        return FAIL(error, "%s", glib_error->message);

    bool is_cancelled = false;
    while (!is_cancelled && read_output(output_fd, output))
        is_cancelled = cancel_callback_poll(cancel);
    if (is_cancelled)
        terminate_process_group(pid, output_fd, output);
    close(output_fd);
    while (waitpid(pid, wait_status, 0) < 0)
        if (errno != EINTR)
            return FAIL(error, "cannot wait for %s: %s", arguments[0], g_strerror(errno));
    return !is_cancelled || FAIL_WITH_CODE(error, ERROR_CANCELLED, "%s was cancelled", arguments[0]);
}
