// Reads the files that report_write_json writes.
#pragma once

#include "bench/bench_result.h"

typedef struct ResultFile {
    BenchResult *results; // summarized
    size_t result_count;  // at least 1
    bool is_paired;       // written by `bench --vs`: the results are A and B, with equal run counts
    double threshold;     // of that comparison, as a fraction; only if `is_paired`
} ResultFile;

// All strings are sanitized for display. Call result_file_deinit even after a failure.
[[nodiscard]] bool result_file_parse(ResultFile *file, const char *text, Error *error);
void result_file_deinit(ResultFile *file);
