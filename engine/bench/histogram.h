// Histograms whose bin edges are round numbers, and the rounding that chart axes share with them.
#pragma once

#include <stddef.h>

constexpr size_t MAX_HISTOGRAM_BINS = 64;

typedef struct Histogram {
    double start, bin_width;
    size_t bin_count;
    size_t counts[MAX_HISTOGRAM_BINS + 1]; // counts[bin_count] is the overflow bin
} Histogram;

// An empty histogram that covers [min, max]. `max_bin_count` is in [2, MAX_HISTOGRAM_BINS].
Histogram histogram_make(double min, double max, size_t max_bin_count);

void histogram_add_value(Histogram *histogram, double value);
size_t histogram_get_max_count(const Histogram *histogram);

static inline double histogram_get_bin_start(const Histogram *histogram, size_t bin) {
    return histogram->start + histogram->bin_width * (double)bin;
}

// The smallest number of the form {1, 2, 5} * 10^n that is at least `value`, which is positive.
double round_up_to_nice_number(double value);

// The decimal places that distinguish the multiples of a nice number.
int count_decimal_places(double step);
