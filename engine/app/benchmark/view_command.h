#pragma once

#include "benchmark/bench_scenario.h"

// A shell command that opens the window on `view` of the scenario's model, in its current pose. Free it with
// g_free.
char *format_view_command(const BenchScenario *scenario, const View *view);
