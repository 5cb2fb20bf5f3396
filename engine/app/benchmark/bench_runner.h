// Draws and times scenarios: a renderer with its scene prepared, offscreen or in a window.
#pragma once

#include "benchmark/bench_scenario.h"

typedef struct BenchRunner BenchRunner;

// Draws the first frame and waits for the LODs, and reports the time of each. Only one runner may exist at a
// time. `scenario` must outlive it.
[[nodiscard]] BenchRunner *bench_runner_create(BenchScenario *scenario, StartupTimes *startup, Error *error);

// Accepts nullptr.
void bench_runner_destroy(BenchRunner *runner);

// Whether the runner has the scene, the device and the window that `scenario` needs.
bool bench_runner_is_compatible(const BenchRunner *runner, const BenchScenario *scenario);

const Renderer *bench_runner_get_renderer(const BenchRunner *runner);

// bench_scenario_rewind, with the window's actual size if there is a window.
[[nodiscard]] bool bench_runner_rewind(BenchRunner *runner, BenchScenario *scenario, const char *controller,
                                       View *view, Error *error);

// Follows the path for `seconds` without recording samples.
[[nodiscard]] bool bench_runner_warm_up(BenchRunner *runner, BenchScenario *scenario, const char *controller,
                                        double seconds, Error *error);

typedef struct RunDesc {
    BenchScenario *scenario;
    const char *controller; // nullptr for the scenario's own
    BenchResult *result;
    size_t run_index;
    double epoch;           // the clock_get_seconds() from which samples are timed
    uint32_t width, height; // of the result's frames; a window of another size fails the run

    // Called a few times a second with the completed fraction of the run.
    void (*on_progress)(void *context, double fraction);
    void *context;
} RunDesc;

// Follows the path once, and fills that run's samples.
[[nodiscard]] bool bench_runner_measure(BenchRunner *runner, const RunDesc *desc, Error *error);

// Returns a PNG of `view`. Free it with free().
[[nodiscard]] uint8_t *bench_runner_capture_png(BenchRunner *runner, const View *view, size_t *size,
                                                Error *error);
