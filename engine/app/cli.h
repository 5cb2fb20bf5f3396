// What every command shares: exit statuses, messages, and argument parsing with argp.
#pragma once

#include "base/error.h"

#include <argp.h>

typedef enum Status : int { STATUS_OK, STATUS_FAILED, STATUS_USAGE, STATUS_REGRESSION } Status;

// Prints "tripod: ..." to standard error, with control characters replaced.
[[gnu::format(printf, 1, 2)]] void cli_print_message(const char *format, ...);

// cli_print_message in the form of the callbacks of SessionDesc and PluginOptions.
void cli_print_notice(void *context, bool is_error, const char *text);
void cli_print_log(void *context, const char *text);

// STATUS_USAGE for ERROR_INVALID_ARGUMENT, otherwise STATUS_FAILED.
Status cli_get_error_status(const Error *error);

// Prints the error's message and returns its status.
Status cli_report_error(const Error *error);

// Prints one line and exits with STATUS_USAGE.
[[noreturn, gnu::format(printf, 1, 2)]] void cli_exit_with_usage_error(const char *format, ...);

// Parses a command's arguments into `options`. Exits after --help, --version or a usage error.
void cli_parse(const struct argp *parser, int argc, char **argv, void *options);

// These parse the `value` of `flag`, and exit with a usage error if it is invalid. Ranges are inclusive.
unsigned cli_parse_count(const char *flag, const char *value, unsigned minimum, unsigned maximum);
double cli_parse_number(const char *flag, const char *value, double minimum, double maximum);
// Returns an index into `choices`, which ends with nullptr.
unsigned cli_parse_choice(const char *flag, const char *value, const char *const *choices);

// Prints a Jansson value to standard output and releases it. nullptr means that building it ran out of
// memory.
struct json_t;
[[nodiscard]] Status cli_print_json(struct json_t *value);
