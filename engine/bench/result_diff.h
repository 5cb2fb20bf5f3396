// Compares two results: their metadata, and their run times.
#pragma once

#include "bench/bench_result.h"
#include "bench/comparison.h"

#include <glib.h>

// The strings are borrowed from the results.
typedef struct MetadataDifference {
    const char *name, *a_value, *b_value;
} MetadataDifference;

// An array of MetadataDifference, for the model, the path, the device and the settings.
GArray *list_metadata_differences(const BenchResult *a, const BenchResult *b);

// "model" or "path", a group of the metadata, if the results measure different workloads; otherwise nullptr.
const char *find_workload_mismatch(const BenchResult *a, const BenchResult *b);

// Whether the camera had the same pose in each frame.
bool have_same_views(const BenchResult *a, const BenchResult *b);

// Whether B is another model and drew nothing while A drew something, which makes their times incomparable.
bool is_second_model_out_of_view(const BenchResult *a, const BenchResult *b);

// Both results are summarized. See ComparisonDesc for the parameters.
Comparison compare_results(const BenchResult *a, const BenchResult *b, bool is_paired, double threshold);
