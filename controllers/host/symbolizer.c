#include "symbolizer.h"

#include "child_process.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static constexpr double TIMEOUT_SECONDS = 5;

// Reads until end of file, a full buffer, the timeout or cancellation, and terminates the text.
static void read_output(int socket, const CancelCallback *cancel, char *text, size_t capacity) {
    size_t length = 0;
    for (int poll_count = 0; poll_count * CHILD_POLL_INTERVAL < TIMEOUT_SECONDS && length + 1 < capacity &&
                             !cancel_callback_poll(cancel);
         poll_count++) {
        ssize_t size = recv(socket, text + length, capacity - 1 - length, 0);
        if (size > 0)
            length += (size_t)size;
        else if (size == 0 || (errno != EAGAIN && errno != EINTR))
            break;
    }
    text[length] = '\0';
}

// `line` is "PATH:NUMBER", with an optional suffix. An unknown location has "?" or 0 as its number.
[[nodiscard]] static bool parse_location(const char *line, SourceLocation *location) {
    const char *colon = strrchr(line, ':'), *slash = strrchr(line, '/');
    long line_number = colon ? strtol(colon + 1, nullptr, 10) : 0;
    bool is_library_header =
        strstr(line, "/include/tripod/") || strstr(line, "/include/c++/") || strstr(line, "/usr/include/");
    if (line_number <= 0 || is_library_header)
        return false;
    const char *name = slash && slash < colon ? slash + 1 : line;
    snprintf(location->text, sizeof location->text, "%.*s:%ld", (int)(colon - name), name, line_number);
    return true;
}

bool symbolize_backtrace(int library_fd, const Backtrace *backtrace, const CancelCallback *cancel,
                         SourceLocation *location) {
    constexpr size_t FIXED_ARGUMENT_COUNT = 3;
    char library_argument[32], addresses[BACKTRACE_MAX_FRAMES][24];
    char *arguments[FIXED_ARGUMENT_COUNT + BACKTRACE_MAX_FRAMES + 1] = {"addr2line", "--inlines",
                                                                        library_argument};
    snprintf(library_argument, sizeof library_argument, "--exe=/proc/self/fd/%d", HELPER_LIBRARY_FD);
    for (uint32_t i = 0; i < backtrace->frame_count && i < BACKTRACE_MAX_FRAMES; i++) {
        snprintf(addresses[i], sizeof addresses[i], "%" PRIxPTR, backtrace->addresses[i]);
        arguments[FIXED_ARGUMENT_COUNT + i] = addresses[i];
    }

    ChildProcess child;
    if (backtrace->frame_count == 0 ||
        !child_process_start(&child, arguments, library_fd, true, &(ErrorText){}))
        return false;
    char output[8192];
    read_output(child.socket, cancel, output, sizeof output);
    child_process_kill(&child);
    for (char *remaining = output; remaining;)
        if (parse_location(strsep(&remaining, "\n"), location))
            return true;
    return false;
}
