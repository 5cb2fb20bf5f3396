// Descriptive statistics and Student's t distribution. docs/benchmarking.md gives each formula.
#pragma once

#include <stddef.h>

typedef struct SummaryStatistics {
    double min, mean, median, p95, p99, max;
    double top_percent_mean; // of the largest ceil(count / 100) values
} SummaryStatistics;

// `count` is at least 1.
double compute_mean(const double *values, size_t count);

// Sorts `values` in place. `count` is at least 1. Percentiles are interpolated linearly.
SummaryStatistics compute_summary_statistics(double *values, size_t count);

// Counts the frames of one run that took more than twice the median of the 11 frames centred on them. A
// sustained change in frame time is therefore not a stutter.
size_t count_stutters(const double *frame_ms, size_t frame_count);

// The two-sided critical value: P(-t < T < t) = `confidence`. `degrees_of_freedom` is a real number >= 1.
double compute_t_critical_value(double confidence, double degrees_of_freedom);
