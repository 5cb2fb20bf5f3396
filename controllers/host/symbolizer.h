// Maps a crash to a source location, by running addr2line on the plugin's library.
#pragma once

#include "cancel_callback.h"
#include "protocol.h"

typedef struct SourceLocation {
    char text[280]; // such as "camera.c:42"
} SourceLocation;

// Finds the innermost location outside tripod's and the system's headers. Fails if the library has no debug
// information or addr2line is not installed. `backtrace` is untrusted.
[[nodiscard]] bool symbolize_backtrace(int library_fd, const Backtrace *backtrace,
                                       const CancelCallback *cancel, SourceLocation *location);
