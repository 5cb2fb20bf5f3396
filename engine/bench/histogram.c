#include "bench/histogram.h"

#include <glib.h>
#include <math.h>

double round_up_to_nice_number(double value) {
    double power = pow(10, floor(log10(value))), mantissa = value / power;
    return power * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);
}

int count_decimal_places(double step) {
    return (int)fmax(ceil(-log10(step) - 1e-9), 0);
}

Histogram histogram_make(double min, double max, size_t max_bin_count) {
    double range = fmax(max - min, fmax(max * 0.01, 1e-6)); // positive even if min == max
    // Rounding `start` down can take one more bin.
    double bin_width = round_up_to_nice_number(range / (double)(max_bin_count - 1));
    double start = floor(min / bin_width) * bin_width;
    size_t bin_count = (size_t)fmax((max - start) / bin_width, 0) + 1;
    return (Histogram){.start = start, .bin_width = bin_width, .bin_count = MIN(bin_count, max_bin_count)};
}

void histogram_add_value(Histogram *histogram, double value) {
    double bin = (value - histogram->start) / histogram->bin_width;
    histogram->counts[(size_t)CLAMP(bin, 0, (double)histogram->bin_count)]++;
}

size_t histogram_get_max_count(const Histogram *histogram) {
    size_t max_count = 0;
    for (size_t bin = 0; bin <= histogram->bin_count; bin++)
        max_count = MAX(max_count, histogram->counts[bin]);
    return max_count;
}
