// The interval is computed on logarithms: a ratio becomes a difference, and swapping A and B inverts it.
#include "bench/comparison.h"

#include "bench/statistics.h"

#include <math.h>

typedef struct MeanEstimate {
    double mean;
    double variance; // of the mean: the squared standard error
    double degrees_of_freedom;
} MeanEstimate;

// The mean of log(values[i] / baselines[i]), or of log(values[i]) if `baselines` is nullptr.
static MeanEstimate estimate_log_mean(const double *values, const double *baselines, size_t count) {
    double mean = 0, sum_of_squares = 0;
    for (size_t i = 0; i < count; i++) { // Welford's algorithm
        double value = log(values[i]) - (baselines ? log(baselines[i]) : 0), delta = value - mean;
        mean += delta / (double)(i + 1);
        sum_of_squares += delta * (value - mean);
    }
    double degrees_of_freedom = fmax((double)count - 1, 1);
    return (MeanEstimate){mean, sum_of_squares / degrees_of_freedom / (double)count, degrees_of_freedom};
}

// b - a, with Welch-Satterthwaite degrees of freedom, which do not assume equal variances.
static MeanEstimate estimate_difference(MeanEstimate a, MeanEstimate b) {
    double variance = a.variance + b.variance;
    double denominator =
        a.variance * a.variance / a.degrees_of_freedom + b.variance * b.variance / b.degrees_of_freedom;
    return (MeanEstimate){b.mean - a.mean, variance, denominator > 0 ? variance * variance / denominator : 1};
}

static Verdict compute_verdict(double lower_bound, double upper_bound) {
    if (lower_bound > 1 + NOISE_FLOOR)
        return VERDICT_SLOWER;
    return upper_bound < 1 / (1 + NOISE_FLOOR) ? VERDICT_FASTER : VERDICT_INCONCLUSIVE;
}

Comparison compare_runs(const ComparisonDesc *desc) {
    MeanEstimate log_ratio =
        desc->is_paired ? estimate_log_mean(desc->b_run_ms, desc->a_run_ms, desc->a_run_count)
                        : estimate_difference(estimate_log_mean(desc->a_run_ms, nullptr, desc->a_run_count),
                                              estimate_log_mean(desc->b_run_ms, nullptr, desc->b_run_count));
    Comparison comparison = {.ratio = exp(log_ratio.mean),
                             .threshold = desc->threshold,
                             .is_paired = desc->is_paired,
                             .verdict = VERDICT_TOO_FEW_RUNS};
    if (desc->a_run_count < MIN_COMPARISON_RUN_COUNT || desc->b_run_count < MIN_COMPARISON_RUN_COUNT)
        return comparison;

    double margin = compute_t_critical_value(CONFIDENCE_PERCENT / 100.0, log_ratio.degrees_of_freedom) *
                    sqrt(log_ratio.variance);
    comparison.lower_bound = exp(log_ratio.mean - margin);
    comparison.upper_bound = exp(log_ratio.mean + margin);
    comparison.verdict = compute_verdict(comparison.lower_bound, comparison.upper_bound);
    comparison.is_regression =
        comparison.verdict == VERDICT_SLOWER && comparison.lower_bound > 1 + desc->threshold;
    return comparison;
}

const char *verdict_get_name(Verdict verdict) {
    static const char *const names[] = {[VERDICT_TOO_FEW_RUNS] = "too few runs",
                                        [VERDICT_INCONCLUSIVE] = "no clear difference",
                                        [VERDICT_FASTER] = "faster",
                                        [VERDICT_SLOWER] = "slower"};
    return names[verdict];
}
