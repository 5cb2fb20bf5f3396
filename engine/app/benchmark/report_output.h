// The output of `bench` and `compare`: the report files, the terminal summary and the exit status.
#pragma once

#include "bench/report.h"
#include "cli.h"

typedef enum ReportFormat : unsigned {
    REPORT_JSON,
    REPORT_CSV,
    REPORT_TRACE,
    REPORT_HTML,
    REPORT_FORMAT_COUNT
} ReportFormat;

typedef struct ReportOutput {
    const char *paths[REPORT_FORMAT_COUNT]; // nullptr for none, and "-" for standard output
} ReportOutput;

// Registers the paths with the file guard and checks that they are writable. Register the inputs that the
// command line names first: a conflict with one of those is ERROR_INVALID_ARGUMENT. It may be repeated.
[[nodiscard]] bool report_output_reserve(const ReportOutput *output, Error *error);

// Attempts every file even after a failure, and prints each error.
[[nodiscard]] bool report_output_write_files(const ReportOutput *output, const Report *report);

// Standard error if a report goes to standard output; otherwise standard output.
FILE *report_output_get_summary_stream(const ReportOutput *output);

// STATUS_FAILED if the report's comparison has no valid verdict.
Status get_report_status(const Report *report);

constexpr double DEFAULT_THRESHOLD = 0.05;

// The value of --threshold, such as "5" or "5%", as a fraction. Exits with a usage error if it is invalid.
double parse_threshold_flag(const char *value);
