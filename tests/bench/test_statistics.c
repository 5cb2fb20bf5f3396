// Each formula, against a closed-form case.
#include "bench/frame_completion.h"
#include "bench/report_text.h"
#include "check.h"

TEST(percentiles_are_interpolated) {
    SummaryStatistics statistics = compute_summary_statistics((double[]){40, 10, 100, 30, 20}, 5);
    assert_near(statistics.min, 10, 0);
    assert_near(statistics.mean, 40, 1e-12);
    assert_near(statistics.median, 30, 0);
    assert_near(statistics.p95, 88, 1e-12);   // rank 3.8: 40 + 0.8 * 60
    assert_near(statistics.p99, 97.6, 1e-12); // rank 3.96
    assert_near(statistics.max, 100, 0);
    assert_near(compute_summary_statistics((double[]){4, 1, 2, 9}, 4).median, 3, 0);
}

TEST(statistics_of_one_value_equal_that_value) {
    SummaryStatistics statistics = compute_summary_statistics((double[]){7}, 1);
    assert_near(statistics.median, 7, 0);
    assert_near(statistics.p99, 7, 0);
    assert_near(statistics.top_percent_mean, 7, 0);
}

// Frames of 10 ms, except for one each of 100, 60 and 20 ms.
static BenchResult make_result_with_spikes(size_t run_count, size_t frame_count) {
    BenchResult result = {};
    Error error;
    require(bench_result_allocate(&result, run_count, frame_count, &error));
    for (size_t i = 0; i < run_count * frame_count; i++)
        result.samples[i].frame_ms = i == 130 ? 100 : i == 20 ? 60 : i == 60 ? 20 : 10;
    require(bench_result_summarize(&result, &error));
    return result;
}

TEST(one_percent_low_is_rate_of_slowest_percent) {
    BenchResult result = make_result_with_spikes(2, 100);
    assert_near(result.summary.one_percent_low_fps, 1000.0 / 80, 1e-12); // 2 frames: (100 + 60) / 2
    assert_near(result.summary.frame_ms.p99, 20.4, 1e-9);                // rank 197.01: 20 + 0.01 * 40
    assert_near(result.run_mean_ms[0], 10.6, 1e-12);
    assert_near(result.run_mean_ms[1], 10.9, 1e-12);
    assert_int_equal(result.summary.stutter_count, 2); // exactly twice the median is not a stutter
    assert_int_equal(result.summary.slowest_sample_index, 130);
    assert_near(result.summary.slowest_frame_median_ms, 55, 0);
    bench_result_deinit(&result);

    result = make_result_with_spikes(1, 201);
    assert_near(result.summary.one_percent_low_fps, 1000.0 / 60, 1e-12); // 2.01 frames round up to 3
    bench_result_deinit(&result);
}

TEST(sustained_slowdown_is_not_a_stutter) {
    double frame_ms[30];
    for (size_t i = 0; i < 30; i++)
        frame_ms[i] = i < 20 ? 10 : 50;
    assert_int_equal(count_stutters(frame_ms, 30), 0);
    frame_ms[0] = frame_ms[10] = 21;
    frame_ms[29] = 101;
    assert_int_equal(count_stutters(frame_ms, 30), 3);
    assert_int_equal(count_stutters(frame_ms, 1), 0);
}

TEST(cpu_time_excludes_waiting) {
    FrameSample sample = {.phase_ms = {1, 2, 4, 8, 16, 32, 64}};
    assert_near(frame_sample_get_cpu_ms(&sample), 127 - sample.phase_ms[PHASE_WAITING], 0);
}

TEST(histogram_has_round_edges_and_counts_every_value) {
    Histogram histogram = histogram_make(7.3, 24, 12); // 16.7 / 11 rounds up to a bin width of 2
    assert_near(histogram.start, 6, 0);
    assert_near(histogram.bin_width, 2, 0);
    assert_int_equal(histogram.bin_count, 10);
    const double values[] = {7.3, 8, 9.9, 24, 1e9};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        histogram_add_value(&histogram, values[i]);
    const size_t expected_counts[] = {1, 2, 0, 0, 0, 0, 0, 0, 0, 1, 1};
    assert_memory_equal(histogram.counts, expected_counts, sizeof expected_counts);
    assert_int_equal(histogram_get_max_count(&histogram), 2);

    Histogram zero_range = histogram_make(0, 0, 12);
    histogram_add_value(&zero_range, 0);
    assert_int_equal(zero_range.counts[0], 1);
}

TEST(numbers_have_three_significant_digits) {
    assert_string_equal(format_number(16.666).text, "16.7");
    assert_string_equal(format_number(1234.4).text, "1234");
    assert_string_equal(format_number(0.001234).text, "0.00123");
    assert_string_equal(format_number(9.996).text, "10.0");
    assert_string_equal(format_number(0).text, "0");
}

TEST(t_critical_values_match_tables) {
    static const struct {
        double degrees_of_freedom, t_95, t_99;
    } rows[] = {{1, 12.706, 63.657}, {2, 4.303, 9.925},   {4, 2.776, 4.604},   {9, 2.262, 3.250},
                {30, 2.042, 2.750},  {120, 1.980, 2.617}, {1000, 1.962, 2.581}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        assert_near(compute_t_critical_value(0.95, rows[i].degrees_of_freedom), rows[i].t_95, 0.0005);
        assert_near(compute_t_critical_value(0.99, rows[i].degrees_of_freedom), rows[i].t_99, 0.0005);
    }
    assert_between(compute_t_critical_value(0.99, 2.5), 5.841, 9.925); // the values for 3 and 2
}

static constexpr size_t FRAME_COUNT = 5;

// The CPU takes 5 ms a frame, or 50 ms for frame 2, and the GPU 2 ms. Frame k's fence is observed only after
// frame k + 1 is submitted, so `observed_time` alone would attribute the delay to frame 1.
static void fill_cpu_bound_frames(FrameCompletion frames[FRAME_COUNT]) {
    const double submit_times[FRAME_COUNT] = {5, 10, 60, 65, 70};
    for (size_t i = 0; i < FRAME_COUNT; i++)
        frames[i] = (FrameCompletion){.earliest_time = submit_times[i],
                                      .observed_time = i + 1 < FRAME_COUNT ? submit_times[i + 1] : 72,
                                      .gpu_interval = i > 0 ? submit_times[i] - submit_times[i - 1] : 1234};
}

TEST(gpu_timestamps_attribute_delay_to_slow_frame) {
    FrameCompletion frames[FRAME_COUNT];
    fill_cpu_bound_frames(frames);
    estimate_completion_times(frames, FRAME_COUNT);
    for (size_t i = 0; i < FRAME_COUNT; i++)
        assert_near(frames[i].estimated_time, frames[i].earliest_time + 2, 1e-12);
}

TEST(inconsistent_gpu_clock_falls_back_to_observed_times) {
    const double invalid_intervals[] = {0, 1, 5000}; // unknown, paused and reset
    for (size_t interval = 0; interval < G_N_ELEMENTS(invalid_intervals); interval++) {
        FrameCompletion frames[FRAME_COUNT];
        fill_cpu_bound_frames(frames);
        frames[2].gpu_interval = invalid_intervals[interval];
        estimate_completion_times(frames, FRAME_COUNT);
        for (size_t i = 0; i < FRAME_COUNT; i++)
            assert_near(frames[i].estimated_time, frames[i].observed_time, 0);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_interpolated),
        cmocka_unit_test(statistics_of_one_value_equal_that_value),
        cmocka_unit_test(one_percent_low_is_rate_of_slowest_percent),
        cmocka_unit_test(sustained_slowdown_is_not_a_stutter),
        cmocka_unit_test(cpu_time_excludes_waiting),
        cmocka_unit_test(histogram_has_round_edges_and_counts_every_value),
        cmocka_unit_test(numbers_have_three_significant_digits),
        cmocka_unit_test(t_critical_values_match_tables),
        cmocka_unit_test(gpu_timestamps_attribute_delay_to_slow_frame),
        cmocka_unit_test(inconsistent_gpu_clock_falls_back_to_observed_times),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
