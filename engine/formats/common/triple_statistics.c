#include "formats/common/triple_statistics.h"

#include <math.h>

void triple_statistics_add(TripleStatistics *statistics, const double values[3]) {
    constexpr double MAX_SQUARED_LENGTH_ERROR = 0.025; // allows for two decimal places
    double squared_length = values[0] * values[0] + values[1] * values[1] + values[2] * values[2];
    if (isnan(squared_length) || squared_length == 0)
        return;
    bool is_unit = fabs(squared_length - 1) <= MAX_SQUARED_LENGTH_ERROR;
    statistics->has_unit_vector |= is_unit;
    statistics->has_non_unit_vector |= !is_unit;
    statistics->has_horizontal_component |= values[0] != 0 || values[1] != 0;
    for (int i = 0; i < 3; i++) {
        statistics->max_values[i] = fmax(statistics->max_values[i], values[i]);
        statistics->has_negative_value |= values[i] < 0;
        statistics->has_fractional_value |= values[i] != floor(values[i]);
    }
}

static double get_max_value(const TripleStatistics *statistics) {
    return fmax(statistics->max_values[0], fmax(statistics->max_values[1], statistics->max_values[2]));
}

bool triple_statistics_fit_normals(const TripleStatistics *statistics) {
    return statistics->has_unit_vector && !statistics->has_non_unit_vector;
}

bool triple_statistics_fit_colors(const TripleStatistics *statistics) {
    double max_value = get_max_value(statistics);
    if (statistics->has_negative_value || max_value > 65535)
        return false;
    // A 16-bit intensity beside two 8-bit channels is not a colour.
    for (int i = 0; max_value > 255 && i < 3; i++)
        if (statistics->max_values[i] > 0 && statistics->max_values[i] <= 255)
            return false;
    return max_value <= 1 || !statistics->has_fractional_value;
}

bool triple_statistics_prefer_normals(const TripleStatistics *statistics) {
    return triple_statistics_fit_normals(statistics) &&
           (statistics->has_negative_value || statistics->has_fractional_value ||
            !statistics->has_horizontal_component);
}

double triple_statistics_get_max_color_value(const TripleStatistics *statistics) {
    double max_value = get_max_value(statistics);
    return max_value <= 1 ? 1 : max_value <= 255 ? 255 : 65535;
}
