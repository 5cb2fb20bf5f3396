#include "base/error.h"

#include <glib.h>
#include <stdarg.h>

void error_set_code(Error *error, ErrorCode code, const char *format, ...) {
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prepend(Error *error, const char *format, ...) {
    Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    g_strlcat(error->message, cause.message, sizeof error->message);
}
