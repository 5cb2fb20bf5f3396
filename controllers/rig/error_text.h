// Error messages for this library, which cannot use the engine's Error.
#pragma once

#include <stdarg.h>
#include <stdio.h>

typedef struct ErrorText {
    char text[768];
} ErrorText;

// Truncates a message that is too long. The arguments may refer to `error->text`.
[[gnu::format(printf, 2, 3)]] static inline void error_text_set(ErrorText *error, const char *format, ...) {
    ErrorText result = {};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    *error = result;
}

// For `return FAIL_WITH_TEXT(error, "...")`. It is a macro so that static analysis sees the false result.
#define FAIL_WITH_TEXT(error, ...) (error_text_set(error, __VA_ARGS__), false)
