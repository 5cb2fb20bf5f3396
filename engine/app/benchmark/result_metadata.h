// Describes what a benchmark measured, so that `compare` can list the differences between results.
#pragma once

#include "benchmark/bench_scenario.h"

// BenchResult.metadata without path.views; nullptr when out of memory. `scenario` has just been rewound, and
// `view` is its first view.
[[nodiscard]] json_t *create_result_metadata(const BenchScenario *scenario, const Renderer *renderer,
                                             const View *view);

// Sets path.views, from the poses of the measured result.
[[nodiscard]] bool add_views_hash(BenchResult *result, const BenchScenario *scenario, Error *error);
