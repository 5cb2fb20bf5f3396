// The HTML report's charts, as inline SVG. Result i has the class color-i.
#pragma once

#include "bench/report.h"

// Frame times along the path: a line for the median over the runs, in a band from the minimum to the maximum.
// Returns false when out of memory.
[[nodiscard]] bool write_timeline_chart(FILE *stream, const Report *report);

// A histogram of the frame times.
void write_distribution_chart(FILE *stream, const Report *report);

// Each run's mean frame time.
void write_run_chart(FILE *stream, const Report *report);

// The ratio and its confidence interval, with reference lines at 1 and at the threshold.
void write_interval_chart(FILE *stream, const Comparison *comparison);
