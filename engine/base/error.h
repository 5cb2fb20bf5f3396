// A function that can fail returns false or nullptr and fills its last parameter, `Error *error`.
// Callers branch on the code. Only engine/app prints the message.
#pragma once

typedef enum ErrorCode : int {
    ERROR_NONE,
    ERROR_FAILED,           // any failure that no caller handles specially
    ERROR_INVALID_ARGUMENT, // a command-line flag has an invalid value: exit status 2
    ERROR_CANCELLED,
    ERROR_OUT_OF_MEMORY, // host or device memory
    ERROR_DEVICE_LOST,
    ERROR_SURFACE_LOST,
} ErrorCode;

typedef struct Error {
    ErrorCode code;
    char message[2048]; // the cause, then the remedy if there is one; no final full stop
} Error;

[[gnu::format(printf, 3, 4)]] void error_set_code(Error *error, ErrorCode code, const char *format, ...);

// Inserts context before the message, as in "cube.obj: " + "line 3: ...". The code is unchanged.
[[gnu::format(printf, 2, 3)]] void error_prepend(Error *error, const char *format, ...);

#define error_set(error, ...) error_set_code(error, ERROR_FAILED, __VA_ARGS__)

// For `return FAIL(error, "...")`. These are macros so that static analysis sees the false result.
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_WITH_CODE(error, code, ...) (error_set_code(error, code, __VA_ARGS__), false)
