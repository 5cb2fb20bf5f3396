#include "bench/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

double compute_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double compute_percentile(const double *sorted_values, size_t count, double percent) {
    double rank = (double)(count - 1) * percent / 100;
    size_t lower = (size_t)rank, upper = MIN(lower + 1, count - 1);
    return sorted_values[lower] + (rank - (double)lower) * (sorted_values[upper] - sorted_values[lower]);
}

SummaryStatistics compute_summary_statistics(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    size_t top_count = (count + 99) / 100;
    return (SummaryStatistics){.min = values[0],
                               .mean = compute_mean(values, count),
                               .median = compute_percentile(values, count, 50),
                               .p95 = compute_percentile(values, count, 95),
                               .p99 = compute_percentile(values, count, 99),
                               .max = values[count - 1],
                               .top_percent_mean = compute_mean(values + count - top_count, top_count)};
}

size_t count_stutters(const double *frame_ms, size_t frame_count) {
    constexpr size_t WINDOW_RADIUS = 5;
    constexpr double STUTTER_FACTOR = 2;
    size_t stutter_count = 0;
    for (size_t i = 0; i < frame_count; i++) {
        size_t first = i - MIN(i, WINDOW_RADIUS), length = MIN(i + WINDOW_RADIUS + 1, frame_count) - first;
        double window[2 * WINDOW_RADIUS + 1];
        memcpy(window, frame_ms + first, length * sizeof *window);
        stutter_count += frame_ms[i] > STUTTER_FACTOR * compute_summary_statistics(window, length).median;
    }
    return stutter_count;
}

// The integral of cos(x)^exponent over [0, angle], by Simpson's rule.
static double integrate_cosine_power(double exponent, double angle) {
    constexpr int INTERVAL_COUNT = 256;
    double sum = 1 + pow(cos(angle), exponent);
    for (int i = 1; i < INTERVAL_COUNT; i++)
        sum += (i % 2 ? 4 : 2) * pow(cos(angle * i / INTERVAL_COUNT), exponent);
    return sum * angle / INTERVAL_COUNT / 3;
}

// Substituting t = sqrt(n) * tan(angle) makes the density proportional to cos(angle)^(n - 1) on [0, pi / 2].
// Its integral is concave, so Newton's method converges monotonically from 0.
double compute_t_critical_value(double confidence, double degrees_of_freedom) {
    constexpr int ITERATION_COUNT = 24;
    double exponent = degrees_of_freedom - 1;
    double total_integral =
        sqrt(G_PI) / 2 * exp(lgamma(degrees_of_freedom / 2) - lgamma((degrees_of_freedom + 1) / 2));
    double angle = 0;
    for (int i = 0; i < ITERATION_COUNT; i++)
        angle += (confidence * total_integral - integrate_cosine_power(exponent, angle)) /
                 pow(cos(angle), exponent);
    return sqrt(degrees_of_freedom) * tan(angle);
}
