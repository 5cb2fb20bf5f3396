// The confidence interval and the verdict, on closed-form cases and on seeded simulations.
#include "bench/comparison.h"
#include "check.h"

#include <glib.h>

static constexpr size_t RUN_COUNT = 5;
static constexpr unsigned TRIAL_COUNT = 400;

static Comparison compare_equal_counts(const double *a, const double *b, size_t run_count, bool is_paired) {
    return compare_runs(&(ComparisonDesc){.a_run_ms = a,
                                          .b_run_ms = b,
                                          .a_run_count = run_count,
                                          .b_run_count = run_count,
                                          .is_paired = is_paired,
                                          .threshold = 0.05});
}

TEST(paired_interval_matches_closed_form) {
    // The log ratios are 0.18 to 0.22: mean 0.2, standard error 0.01581 / sqrt(5), t = 4.604.
    double a[RUN_COUNT] = {10, 20, 15, 12, 30}, b[RUN_COUNT];
    for (size_t i = 0; i < RUN_COUNT; i++)
        b[i] = a[i] * exp(0.18 + 0.01 * (double)i);
    Comparison comparison = compare_equal_counts(a, b, RUN_COUNT, true);
    assert_near(log(comparison.ratio), 0.2, 1e-12);
    assert_near(log(comparison.lower_bound), 0.2 - 0.032556, 1e-6);
    assert_near(log(comparison.upper_bound), 0.2 + 0.032556, 1e-6);
    assert_int_equal(comparison.verdict, VERDICT_SLOWER);
    assert_true(comparison.is_regression);

    Comparison reversed = compare_equal_counts(b, a, RUN_COUNT, true);
    assert_near(reversed.lower_bound * comparison.upper_bound, 1, 1e-12);
    assert_int_equal(reversed.verdict, VERDICT_FASTER);
    assert_false(reversed.is_regression);

    // Without pairing, the variance between runs exceeds the effect.
    assert_int_equal(compare_equal_counts(a, b, RUN_COUNT, false).verdict, VERDICT_INCONCLUSIVE);
}

TEST(welch_interval_matches_closed_form) {
    // Each side's logarithms have variance 0.01: standard error sqrt(0.02 / 3), 4 degrees of freedom.
    double a[] = {exp(0.9), exp(1.0), exp(1.1)}, b[] = {exp(1.4), exp(1.5), exp(1.6)};
    Comparison comparison = compare_equal_counts(a, b, 3, false);
    assert_near(log(comparison.ratio), 0.5, 1e-12);
    assert_near(log(comparison.upper_bound), 0.5 + 4.604 * 0.08165, 1e-4);

    // With all the variance in B, only its 2 degrees of freedom count: 9.925 * 0.1 / sqrt(3).
    double constant[] = {exp(1), exp(1), exp(1), exp(1), exp(1), exp(1)};
    comparison = compare_runs(
        &(ComparisonDesc){.a_run_ms = constant, .b_run_ms = b, .a_run_count = 6, .b_run_count = 3});
    assert_near(log(comparison.upper_bound), 0.5 + 0.5730, 1e-4);
}

static Comparison compare_without_noise(double ratio) {
    double b_ms = 10 * ratio;
    return compare_equal_counts((double[]){10, 10, 10}, (double[]){b_ms, b_ms, b_ms}, 3, false);
}

TEST(verdict_respects_noise_floor_and_threshold) {
    assert_int_equal(compare_without_noise(1).verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(compare_without_noise(1.005).verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(compare_without_noise(0.995).verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(compare_without_noise(0.98).verdict, VERDICT_FASTER);
    assert_int_equal(compare_without_noise(1.04).verdict, VERDICT_SLOWER);
    assert_false(compare_without_noise(1.04).is_regression);
    assert_true(compare_without_noise(1.06).is_regression);
}

TEST(too_few_runs_give_no_verdict) {
    for (size_t run_count = 1; run_count < MIN_COMPARISON_RUN_COUNT; run_count++) {
        Comparison comparison = compare_equal_counts((double[]){10, 10}, (double[]){30, 30}, run_count, true);
        assert_near(comparison.ratio, 3, 1e-12);
        assert_int_equal(comparison.verdict, VERDICT_TOO_FEW_RUNS);
        assert_false(comparison.is_regression);
    }
}

// The Box-Muller transform.
static double sample_standard_normal(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

typedef struct NoiseModel {
    double standard_deviation; // of a run's log time
    double drift;              // of the log time, from one run to the next
    bool is_paired;
} NoiseModel;

// The number of trials with each outcome.
typedef struct TrialCounts {
    unsigned conclusive, regression, interval_contains_ratio;
} TrialCounts;

static TrialCounts simulate_trials(NoiseModel noise, double true_ratio) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    TrialCounts counts = {};
    for (unsigned trial = 0; trial < TRIAL_COUNT; trial++) {
        double run_ms[2][RUN_COUNT];
        for (size_t i = 0; i < 2 * RUN_COUNT; i++) {
            size_t run = i / 2, side = (i + run) % 2; // A B, B A, A B
            run_ms[side][run] =
                (side ? true_ratio : 1) *
                exp(noise.drift * (double)i + noise.standard_deviation * sample_standard_normal(random));
        }
        Comparison comparison = compare_equal_counts(run_ms[0], run_ms[1], RUN_COUNT, noise.is_paired);
        counts.conclusive += comparison.verdict != VERDICT_INCONCLUSIVE;
        counts.regression += comparison.is_regression;
        counts.interval_contains_ratio +=
            comparison.lower_bound <= true_ratio && true_ratio <= comparison.upper_bound;
    }
    return counts;
}

static const NoiseModel noise_models[] = {
    {0.02, 0, true}, {0.02, 0.02, true}, {0.02, 0, false}, {0.15, 0, true}};

TEST(false_positive_rate_is_at_most_two_percent) {
    for (size_t i = 0; i < G_N_ELEMENTS(noise_models); i++) {
        TrialCounts counts = simulate_trials(noise_models[i], 1);
        assert_in_range(counts.conclusive, 0, TRIAL_COUNT / 50);
        assert_in_range(counts.interval_contains_ratio, TRIAL_COUNT * 97 / 100, TRIAL_COUNT);
    }
}

TEST(twenty_percent_slowdown_is_detected) {
    for (size_t i = 0; i < G_N_ELEMENTS(noise_models); i++) {
        TrialCounts counts = simulate_trials(noise_models[i], 1.2);
        assert_in_range(counts.interval_contains_ratio, TRIAL_COUNT * 97 / 100, TRIAL_COUNT);
        if (noise_models[i].standard_deviation <= 0.02)
            assert_in_range(counts.regression, TRIAL_COUNT * 19 / 20, TRIAL_COUNT);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paired_interval_matches_closed_form),
        cmocka_unit_test(welch_interval_matches_closed_form),
        cmocka_unit_test(verdict_respects_noise_floor_and_threshold),
        cmocka_unit_test(too_few_runs_give_no_verdict),
        cmocka_unit_test(false_positive_rate_is_at_most_two_percent),
        cmocka_unit_test(twenty_percent_slowdown_is_detected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
