// Text formats often append three unlabelled numbers to a position. Their values over many vertices show
// whether they are a colour or a normal.
#pragma once

// Zero-initialise it.
typedef struct TripleStatistics {
    double max_values[3];
    bool has_negative_value, has_fractional_value;
    bool has_unit_vector, has_non_unit_vector; // a zero vector is neither
    bool has_horizontal_component;             // a non-zero first or second value
} TripleStatistics;

// Ignores a triple that contains NaN.
void triple_statistics_add(TripleStatistics *statistics, const double values[3]);

static inline bool triple_statistics_has_nonzero(const TripleStatistics *statistics) {
    return statistics->has_unit_vector || statistics->has_non_unit_vector;
}

// All are unit vectors.
bool triple_statistics_fit_normals(const TripleStatistics *statistics);

// All are in [0, 1], or are 8-bit or 16-bit integers.
bool triple_statistics_fit_colors(const TripleStatistics *statistics);

// Where both fit, "0 0 1" throughout is a level surface, and other whole numbers are primary colours.
bool triple_statistics_prefer_normals(const TripleStatistics *statistics);

// 1, 255 or 65535.
double triple_statistics_get_max_color_value(const TripleStatistics *statistics);
