// Reports where the helper process crashed.
#pragma once

// On a fatal signal, sends MESSAGE_BACKTRACE, then terminates with that signal. Call it before loading the
// plugin.
[[nodiscard]] bool crash_handler_install();
