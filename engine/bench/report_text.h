// The text that the terminal summary and the HTML page share. Free each `char *` with g_free.
#pragma once

#include "bench/report.h"

#include <glib.h>

typedef struct FormattedNumber {
    char text[32];
} FormattedNumber;

// At least three significant digits, at most five decimal places, and no exponent.
FormattedNumber format_number(double value);

static inline const char *get_plural_suffix(size_t count) {
    return count == 1 ? "" : "s";
}

// The slowest frame's index and time, and its median over the runs.
char *format_slowest_frame(const BenchResult *result);

// For a report with a comparison: the verdict in one line, and the lines that support it.
char *format_verdict_headline(const Report *report);
char *format_verdict_details(const Report *report);

typedef struct OverviewRow {
    const char *name;
    char *text; // owned by the array
} OverviewRow;

// An array of OverviewRow: the model, path, device, settings and start-up times of the first result.
GArray *list_overview_rows(const Report *report);
