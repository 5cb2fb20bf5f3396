// tripod bench: measures frame times along a camera path.
#include "benchmark/bench_runner.h"
#include "benchmark/result_metadata.h"
#include "benchmark/view_command.h"
#include "commands.h"

#include "base/clock.h"
#include "base/file_guard.h"
#include "bench/result_diff.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static constexpr double MAX_CAPTURE_DIMENSION = 1280; // in pixels, of the image in the HTML report

// What one result measures: a side of --vs, or a controller of --controller all.
typedef struct BenchCase {
    BenchScenario *scenario;
    const char *controller; // nullptr for the scenario's own
    View start_view;        // set before its first run
    bool is_warmed_up;      // on the current runner
} BenchCase;

typedef struct Benchmark {
    BenchOptions options;
    BenchScenario scenarios[2];
    BenchRunner *runner;
    size_t case_count;
    BenchCase *cases;
    BenchResult *results;       // parallel to `cases`
    size_t completed_run_count; // over all cases
    double epoch;
    uint8_t *png;
    size_t png_size;
} Benchmark;

static bool is_comparison(const Benchmark *benchmark) {
    return benchmark->case_count == 2 && benchmark->options.versus_flags;
}

// ---- Progress ----

// An empty `text` clears the line.
static void print_status_line(const char *text) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%s%s\033[K", *text ? "tripod: " : "", text);
}

static void print_progress(void *context, double run_fraction) {
    const Benchmark *benchmark = context;
    unsigned run_count = benchmark->options.run_count;
    double fraction =
        ((double)benchmark->completed_run_count + run_fraction) / (double)(benchmark->case_count * run_count);
    char text[64];
    g_snprintf(text, sizeof text, "run %zu of %u, %.0f%%",
               benchmark->completed_run_count / benchmark->case_count + 1, run_count, fraction * 100);
    print_status_line(text);
}

// ---- Set-up ----

// The loaders register the files that these refer to, such as textures and included headers.
static bool register_inputs(const BenchConfig *config, Error *error) {
    for (size_t i = 0; i < config->session.plugin_count; i++)
        if (!file_guard_add_input(config->session.plugins[i], "a plugin", error))
            return false;
    return file_guard_add_input(config->model_path, "the model", error) &&
           file_guard_add_input(config->script_path, "the script", error);
}

static bool validate_options(const BenchOptions *options, Error *error) {
    for (size_t i = 0; i < options->config_count; i++)
        if (!register_inputs(&options->configs[i], error))
            return false;
    if (!report_output_reserve(&options->output, error))
        return false;
    return options->config_count == 1 || options->run_count >= MIN_COMPARISON_RUN_COUNT ||
           FAIL(error, "too few runs for a verdict: --runs is %u, and --vs needs at least %zu",
                options->run_count, MIN_COMPARISON_RUN_COUNT);
}

static bool create_cases(Benchmark *benchmark, Error *error) {
    const BenchOptions *options = &benchmark->options;
    BenchScenario *scenarios = benchmark->scenarios;
    for (size_t i = 0; i < options->config_count; i++)
        if (!bench_scenario_init(&scenarios[i], &options->configs[i], i > 0 ? &scenarios[0] : nullptr, error))
            return false;

    const tripod_rig *rig = session_get_rig(scenarios[0].session);
    bool all_controllers = options->configs[0].all_controllers;
    benchmark->case_count = all_controllers ? tripod_rig_count(rig) : options->config_count;
    benchmark->cases = g_new0(BenchCase, benchmark->case_count);
    benchmark->results = g_new0(BenchResult, benchmark->case_count);
    for (uint32_t i = 0; i < benchmark->case_count; i++) {
        BenchResult *result = &benchmark->results[i];
        BenchScenario *scenario = &scenarios[all_controllers ? 0 : i];
        result->label = g_strdup(all_controllers ? tripod_rig_controller(rig, i)->name : i == 0 ? "A" : "B");
        benchmark->cases[i] =
            (BenchCase){.scenario = scenario, .controller = all_controllers ? result->label : nullptr};
        if (!bench_result_allocate(result, options->run_count, scenario->frame_count, error))
            return false;
    }
    return true;
}

// ---- Measurement ----

// Replaces the runner unless it is compatible with the case.
static bool ensure_runner(Benchmark *benchmark, size_t case_index, Error *error) {
    BenchScenario *scenario = benchmark->cases[case_index].scenario;
    if (benchmark->runner && bench_runner_is_compatible(benchmark->runner, scenario))
        return true;
    print_status_line("preparing");
    for (size_t i = 0; i < benchmark->case_count; i++)
        benchmark->cases[i].is_warmed_up = false;
    bench_runner_destroy(benchmark->runner);
    StartupTimes startup = {};
    benchmark->runner = bench_runner_create(scenario, &startup, error);
    if (benchmark->results[case_index].startup.first_frame_ms == 0)
        benchmark->results[case_index].startup = startup;
    return benchmark->runner != nullptr;
}

static bool prepare_first_run(Benchmark *benchmark, size_t case_index, Error *error) {
    BenchCase *bench_case = &benchmark->cases[case_index];
    BenchScenario *scenario = bench_case->scenario;
    BenchResult *result = &benchmark->results[case_index];
    if (scenario->path_kind != PATH_ORBIT) { // controllers cast rays
        double start_time = clock_get_seconds();
        session_build_bvh(scenario->session, true);
        if (result->startup.first_frame_ms > 0)
            result->startup.preparation_ms += (clock_get_seconds() - start_time) * 1000;
    }
    if (!bench_runner_rewind(benchmark->runner, scenario, bench_case->controller, &bench_case->start_view,
                             error))
        return false;
    result->metadata = create_result_metadata(scenario, bench_runner_get_renderer(benchmark->runner),
                                              &bench_case->start_view);
    return result->metadata || FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY, "out of memory");
}

static bool measure_run(Benchmark *benchmark, size_t case_index, size_t run_index, Error *error) {
    BenchCase *bench_case = &benchmark->cases[case_index];
    if (!ensure_runner(benchmark, case_index, error) ||
        (run_index == 0 && !prepare_first_run(benchmark, case_index, error)))
        return false;
    if (!bench_case->is_warmed_up) {
        print_status_line("warming up");
        if (!bench_runner_warm_up(benchmark->runner, bench_case->scenario, bench_case->controller,
                                  benchmark->options.warmup_seconds, error))
            return false;
        bench_case->is_warmed_up = true;
    }
    RunDesc desc = {.scenario = bench_case->scenario,
                    .controller = bench_case->controller,
                    .result = &benchmark->results[case_index],
                    .run_index = run_index,
                    .epoch = benchmark->epoch,
                    .width = bench_case->start_view.width,
                    .height = bench_case->start_view.height,
                    .on_progress = print_progress,
                    .context = benchmark};
    return bench_runner_measure(benchmark->runner, &desc, error);
}

// Odd rounds run in reverse (A B, B A, A B), which cancels a linear drift.
static bool measure_all_runs(Benchmark *benchmark, Error *error) {
    // Loading B's shaders first reveals a compile error or a conflict with an output before A is measured.
    const BenchConfig *a = &benchmark->options.configs[0], *b = &benchmark->options.configs[1];
    if (is_comparison(benchmark) && b->image.shaders != a->image.shaders &&
        !ensure_runner(benchmark, 1, error))
        return false;
    for (size_t run = 0; run < benchmark->options.run_count; run++) {
        for (size_t i = 0; i < benchmark->case_count; i++) {
            if (!measure_run(benchmark, run % 2 ? benchmark->case_count - 1 - i : i, run, error))
                return false;
            benchmark->completed_run_count++;
        }
    }
    return true;
}

// ---- The report ----

static View get_slowest_view(const Benchmark *benchmark, size_t case_index) {
    const BenchResult *result = &benchmark->results[case_index];
    View view = benchmark->cases[case_index].start_view;
    view.pose = result->samples[result->summary.slowest_sample_index].pose;
    return view;
}

static bool pose_slowest_frame(const Benchmark *benchmark, size_t case_index, Error *error) {
    const BenchCase *bench_case = &benchmark->cases[case_index];
    const BenchResult *result = &benchmark->results[case_index];
    return bench_scenario_pose_model(bench_case->scenario, bench_case->controller,
                                     result->summary.slowest_sample_index % result->frame_count, error);
}

static bool summarize_results(Benchmark *benchmark, Error *error) {
    for (size_t i = 0; i < benchmark->case_count; i++) {
        BenchResult *result = &benchmark->results[i];
        const BenchScenario *scenario = benchmark->cases[i].scenario;
        if (!bench_result_summarize(result, error) || !add_views_hash(result, scenario, error) ||
            !pose_slowest_frame(benchmark, i, error))
            return false;
        View view = get_slowest_view(benchmark, i);
        result->view_command = format_view_command(scenario, &view);
    }
    return true;
}

static bool capture_slowest_frame(Benchmark *benchmark, size_t case_index, Error *error) {
    View view = get_slowest_view(benchmark, case_index);
    double scale = fmin(MAX_CAPTURE_DIMENSION / MAX(view.width, view.height), 1);
    view.width = (uint32_t)ceil(view.width * scale);
    view.height = (uint32_t)ceil(view.height * scale);
    if (ensure_runner(benchmark, case_index, error) && pose_slowest_frame(benchmark, case_index, error))
        benchmark->png = bench_runner_capture_png(benchmark->runner, &view, &benchmark->png_size, error);
    return benchmark->png != nullptr;
}

// `comparison` is storage that `report` may point to.
static bool build_report(Benchmark *benchmark, Report *report, Comparison *comparison, Error *error) {
    const BenchOptions *options = &benchmark->options;
    const BenchResult *results = benchmark->results;
    if (!summarize_results(benchmark, error))
        return false;
    *report = (Report){.results = results, .result_count = benchmark->case_count};
    if (is_comparison(benchmark)) {
        *comparison = compare_results(&results[0], &results[1], true, options->threshold);
        report->comparison = comparison;
    }
    for (size_t i = 0; options->output.paths[REPORT_HTML] && i < benchmark->case_count; i++)
        if (&results[i] == report_get_primary_result(report) && !capture_slowest_frame(benchmark, i, error))
            return false;
    report->png = benchmark->png;
    report->png_size = benchmark->png_size;
    return true;
}

// ---- The command ----

static Status run_benchmark(Benchmark *benchmark) {
    Error error;
    const ReportOutput *output = &benchmark->options.output;
    // The outputs are checked again after loading, because plugin discovery only logs a conflict.
    if (!validate_options(&benchmark->options, &error) || !create_cases(benchmark, &error) ||
        !report_output_reserve(output, &error))
        return cli_report_error(&error);
    Report report;
    Comparison comparison;
    bool success =
        measure_all_runs(benchmark, &error) && build_report(benchmark, &report, &comparison, &error);
    print_status_line("");
    if (!success)
        return cli_report_error(&error);
    // The files come first, because a reader such as `head` can end the process during the summary.
    bool is_written = report_output_write_files(output, &report);
    report_print_summary(report_output_get_summary_stream(output), &report);
    return is_written ? get_report_status(&report) : STATUS_FAILED;
}

static void benchmark_deinit(Benchmark *benchmark) {
    bench_runner_destroy(benchmark->runner);
    for (size_t i = 0; i < benchmark->case_count; i++)
        bench_result_deinit(&benchmark->results[i]);
    bench_scenario_deinit(&benchmark->scenarios[1]); // borrows from scenarios[0]
    bench_scenario_deinit(&benchmark->scenarios[0]);
    g_free(benchmark->cases);
    g_free(benchmark->results);
    free(benchmark->png);
    bench_options_deinit(&benchmark->options);
}

// Signals keep their default action: no file is written until the end, and helper processes exit with tripod.
Status command_bench(int argc, char **argv) {
    Benchmark benchmark = {.epoch = clock_get_seconds()};
    bench_options_parse(&benchmark.options, argc, argv);
    Status status = run_benchmark(&benchmark);
    benchmark_deinit(&benchmark);
    return status;
}
