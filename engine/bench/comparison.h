// Tests whether B is faster or slower than A. Frames are autocorrelated, so one observation is a whole run.
#pragma once

#include <stddef.h>

constexpr int CONFIDENCE_PERCENT = 99;
constexpr size_t MIN_COMPARISON_RUN_COUNT = 3;

// The relative bias between two processes or renderers that more runs do not average out, caused by memory
// layout for example. A verdict requires the whole interval to exceed it.
constexpr double NOISE_FLOOR = 0.01;

typedef enum Verdict : unsigned {
    VERDICT_TOO_FEW_RUNS, // a side has fewer than MIN_COMPARISON_RUN_COUNT runs
    VERDICT_INCONCLUSIVE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
} Verdict;

typedef struct ComparisonDesc {
    const double *a_run_ms, *b_run_ms; // each run's mean frame time; positive
    size_t a_run_count, b_run_count;
    bool is_paired;   // the counts are equal, and run i of B was measured next to run i of A
    double threshold; // the relative slowdown above which B is a regression
} ComparisonDesc;

typedef struct Comparison {
    double ratio;                    // of geometric means: B / A
    double lower_bound, upper_bound; // the ratio's confidence interval; 0 for VERDICT_TOO_FEW_RUNS
    double threshold;
    bool is_paired;
    Verdict verdict;
    bool is_regression; // VERDICT_SLOWER, and lower_bound > 1 + threshold
} Comparison;

Comparison compare_runs(const ComparisonDesc *desc);

// The value of the JSON key `verdict`, such as "slower".
const char *verdict_get_name(Verdict verdict);
