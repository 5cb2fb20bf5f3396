#include "cli.h"

#include "base/text.h"

#include <glib.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

const char *argp_program_version = "tripod " TRIPOD_VERSION;

[[gnu::format(printf, 1, 0)]] static void print_message(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *sanitized = text_sanitize(text, true);
    fprintf(stderr, "tripod: %s\n", sanitized);
}

void cli_print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void cli_print_notice(void *, bool, const char *text) {
    cli_print_message("%s", text);
}

void cli_print_log(void *, const char *text) {
    cli_print_message("%s", text);
}

Status cli_get_error_status(const Error *error) {
    return error->code == ERROR_INVALID_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}

Status cli_report_error(const Error *error) {
    cli_print_message("%s", error->message);
    return cli_get_error_status(error);
}

void cli_exit_with_usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(STATUS_USAGE);
}

void cli_parse(const struct argp *parser, int argc, char **argv, void *options) {
    argp_err_exit_status = STATUS_USAGE;
    error_t error_number = argp_parse(parser, argc, argv, 0, nullptr, options);
    if (error_number)
        cli_exit_with_usage_error("cannot parse the arguments: %s", g_strerror(error_number));
}

unsigned cli_parse_count(const char *flag, const char *value, unsigned minimum, unsigned maximum) {
    guint64 count;
    if (!g_ascii_string_to_unsigned(value, 10, minimum, maximum, &count, nullptr))
        cli_exit_with_usage_error("%s takes a whole number from %u to %u, not '%s'", flag, minimum, maximum,
                                  value);
    return (unsigned)count;
}

double cli_parse_number(const char *flag, const char *value, double minimum, double maximum) {
    double number;
    if (!text_parse_number(value, &number) || number < minimum || number > maximum)
        cli_exit_with_usage_error("%s takes a number from %g to %g, not '%s'", flag, minimum, maximum, value);
    return number;
}

unsigned cli_parse_choice(const char *flag, const char *value, const char *const *choices) {
    for (unsigned i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(value, choices[i]) == 0)
            return i;
    cli_exit_with_usage_error("%s takes %s, not '%s'", flag, g_strjoinv(" or ", (char **)choices), value);
}

Status cli_print_json(json_t *value) {
    char *text = json_dumps(value, JSON_INDENT(2));
    json_decref(value);
    if (!text) {
        cli_print_message("out of memory while writing JSON");
        return STATUS_FAILED;
    }
    puts(text);
    free(text);
    return STATUS_OK;
}
