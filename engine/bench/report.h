// The output formats of a benchmark.
#pragma once

#include "bench/bench_result.h"
#include "bench/comparison.h"

#include <stdio.h>

// One result, a comparison of two, or one result for each controller. All are summarized.
typedef struct Report {
    const BenchResult *results;
    size_t result_count;
    const Comparison *comparison; // of results[1] with results[0], or nullptr
    const uint8_t *png;           // the primary result's slowest frame, or nullptr
    size_t png_size;
} Report;

// The result whose slowest frame is shown: B of a comparison, or else the one with the longest frame time.
static inline const BenchResult *report_get_primary_result(const Report *report) {
    const BenchResult *primary = report->results;
    for (size_t i = 1; i < report->result_count; i++)
        if (report->comparison || report->results[i].summary.frame_ms.max > primary->summary.frame_ms.max)
            primary = &report->results[i];
    return primary;
}

// A writer returns false when out of memory. I/O errors stay in the stream's error indicator for the caller.
typedef bool ReportWriter(FILE *stream, const Report *report);

[[nodiscard]] bool report_write_json(FILE *stream, const Report *report);
[[nodiscard]] bool report_write_csv(FILE *stream, const Report *report);   // one row per frame
[[nodiscard]] bool report_write_trace(FILE *stream, const Report *report); // Trace Event format
[[nodiscard]] bool report_write_html(FILE *stream, const Report *report);  // one self-contained page

void report_print_summary(FILE *stream, const Report *report);
