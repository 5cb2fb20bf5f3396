#include "bench/result_file.h"

#include "base/array.h"
#include "base/json_text.h"
#include "bench/json_builder.h"

#include <stdlib.h>

// These bounds keep every ratio and confidence interval finite.
static constexpr double MAX_FRAME_MS = 1e9;
static constexpr double MIN_RUN_MS = 1e-9;
static constexpr double MAX_STATISTIC = 1e15;
static constexpr size_t MAX_PASS_COUNT = 256;

// ---- Metadata ----

// A new object with the sanitized string members of `object`.
static json_t *copy_string_members(json_t *object) {
    json_t *copy = json_object(), *value;
    const char *key;
    json_object_foreach(object, key, value) {
        g_autofree char *sanitized_key = text_sanitize(key, false);
        if (json_is_string(value))
            json_set_member(&copy, sanitized_key, json_create_sanitized_string(json_string_value(value)));
    }
    return copy;
}

static bool parse_metadata(json_t *object, BenchResult *result, Error *error) {
    static const char *const groups[] = {"model", "path", "settings"};
    static const char *const required_keys[][2] = {{"model", "hash"}, {"path", "hash"}, {"path", "views"}};
    result->metadata = copy_string_members(object);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        json_set_member(&result->metadata, groups[i],
                        copy_string_members(json_object_get(object, groups[i])));
    if (!result->metadata)
        return FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY, "out of memory");
    for (size_t i = 0; i < G_N_ELEMENTS(required_keys); i++)
        if (!*bench_result_get_metadata(result, required_keys[i][0], required_keys[i][1]))
            return FAIL(error, "%s.%s is missing", required_keys[i][0], required_keys[i][1]);

    result->label = g_strdup(bench_result_get_metadata(result, nullptr, "label"));
    const char *command = json_string_value(json_object_get(json_object_get(object, "slowest"), "command"));
    result->view_command = command ? text_sanitize(command, false) : nullptr;
    return true;
}

// ---- Frame times ----

static bool parse_run(const json_t *frame_ms, size_t run, BenchResult *result, Error *error) {
    if (json_array_size(frame_ms) != result->frame_count)
        return FAIL(error, "runs[%zu].frame_ms has %zu elements; expected %zu", run,
                    json_array_size(frame_ms), result->frame_count);
    double total_ms = 0;
    for (size_t frame = 0; frame < result->frame_count; frame++) {
        const json_t *element = json_array_get(frame_ms, frame);
        double value = json_number_value(element);
        if (!json_is_number(element) || value < 0 || value > MAX_FRAME_MS)
            return FAIL(error, "runs[%zu].frame_ms[%zu] is not a number from 0 to %g", run, frame,
                        MAX_FRAME_MS);
        result->samples[run * result->frame_count + frame].frame_ms = value;
        total_ms += value;
    }
    return total_ms >= MIN_RUN_MS ||
           FAIL(error, "runs[%zu].frame_ms sums to %g; the minimum is %g", run, total_ms, MIN_RUN_MS);
}

static bool parse_runs(const json_t *runs, BenchResult *result, Error *error) {
    size_t frame_count = json_array_size(json_object_get(json_array_get(runs, 0), "frame_ms"));
    if (!bench_result_allocate(result, json_array_size(runs), frame_count, error))
        return false;
    for (size_t run = 0; run < result->run_count; run++)
        if (!parse_run(json_object_get(json_array_get(runs, run), "frame_ms"), run, result, error))
            return false;
    return true;
}

// ---- Values that are stored only as statistics ----
// No verdict depends on them, so a missing one is 0.

static double get_number(const json_t *object, const char *key) {
    double value = json_number_value(json_object_get(object, key));
    return CLAMP(value, 0, MAX_STATISTIC);
}

static SummaryStatistics parse_statistics(const json_t *object) {
    return (SummaryStatistics){.min = get_number(object, "min"),
                               .mean = get_number(object, "mean"),
                               .median = get_number(object, "median"),
                               .p95 = get_number(object, "p95"),
                               .p99 = get_number(object, "p99"),
                               .max = get_number(object, "max")};
}

static bool parse_passes(json_t *passes, BenchResult *result, Error *error) {
    if (json_object_size(passes) > MAX_PASS_COUNT)
        return FAIL(error, "passes_ms has %zu members; the maximum is %zu", json_object_size(passes),
                    MAX_PASS_COUNT);
    const char *key;
    json_t *value;
    json_object_foreach(passes, key, value) {
        g_autofree char *name = text_sanitize(key, false);
        GpuPass *pass = bench_result_add_pass(result, name, error);
        if (!pass)
            return false;
        pass->statistics = parse_statistics(value);
    }
    return true;
}

static bool parse_result(json_t *object, BenchResult *result, Error *error) {
    if (!parse_metadata(object, result, error) ||
        !parse_runs(json_object_get(object, "runs"), result, error) || !bench_result_summarize(result, error))
        return false;
    result->startup = (StartupTimes){.load_ms = get_number(object, "load_ms"),
                                     .first_frame_ms = get_number(object, "first_frame_ms"),
                                     .preparation_ms = get_number(object, "preparation_ms")};
    result->has_gpu_times = json_is_object(json_object_get(object, "gpu_ms"));
    ResultSummary *summary = &result->summary;
    summary->cpu_ms = parse_statistics(json_object_get(object, "cpu_ms"));
    summary->gpu_ms = parse_statistics(json_object_get(object, "gpu_ms"));
    const json_t *phases = json_object_get(object, "phases_ms");
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
        summary->phase_ms[phase] = parse_statistics(json_object_get(phases, cpu_phase_names[phase]));
    summary->mean_triangle_count = get_number(object, "triangles");
    summary->mean_draw_count = get_number(object, "draws");
    return parse_passes(json_object_get(object, "passes_ms"), result, error);
}

// ---- The file ----

static bool parse_results(json_t *root, ResultFile *file, Error *error) {
    const json_t *others = json_object_get(root, "others");
    file->results = array_create_zeroed(1 + json_array_size(others), sizeof *file->results, error);
    if (!file->results)
        return false;
    file->result_count = 1 + json_array_size(others);
    if (!parse_result(root, &file->results[0], error))
        return false;
    for (size_t i = 0; i < json_array_size(others); i++) {
        if (!parse_result(json_array_get(others, i), &file->results[1 + i], error)) {
            error_prepend(error, "others[%zu]: ", i);
            return false;
        }
    }
    return true;
}

static bool parse_comparison(const json_t *comparison, ResultFile *file, Error *error) {
    file->is_paired = json_is_true(json_object_get(comparison, "interleaved"));
    if (!file->is_paired)
        return true;
    if (file->result_count != 2)
        return FAIL(error, "comparison.interleaved is true, but others has %zu elements; expected 1",
                    file->result_count - 1);
    if (file->results[0].run_count != file->results[1].run_count)
        return FAIL(error, "comparison.interleaved is true, but A has %zu runs and B has %zu",
                    file->results[0].run_count, file->results[1].run_count);
    const json_t *threshold = json_object_get(comparison, "threshold_percent");
    file->threshold = json_number_value(threshold) / 100;
    return (json_is_number(threshold) && file->threshold >= 0 && file->threshold <= MAX_STATISTIC) ||
           FAIL(error, "comparison.threshold_percent is not a non-negative number");
}

static bool parse_root(json_t *root, ResultFile *file, Error *error) {
    double version = json_number_value(json_object_get(root, "format"));
    if (version > RESULT_FORMAT_VERSION)
        return FAIL(error, "format is %g, and this tripod reads up to format %d; use a newer tripod", version,
                    RESULT_FORMAT_VERSION);
    if (version != RESULT_FORMAT_VERSION)
        return FAIL(error,
                    "not a benchmark result: expected \"format\": %d; write one with tripod bench --json",
                    RESULT_FORMAT_VERSION);
    if (parse_results(root, file, error) &&
        parse_comparison(json_object_get(root, "comparison"), file, error))
        return true;
    if (error->code != ERROR_OUT_OF_MEMORY)
        error_prepend(error, "the result is damaged: ");
    return false;
}

bool result_file_parse(ResultFile *file, const char *text, Error *error) {
    *file = (ResultFile){};
    json_error_t json_error;
    json_t *root = json_loads(text, 0, &json_error);
    if (!root)
        return FAIL(error, "line %d: %s; expected a file from tripod bench --json", json_error.line,
                    json_error.text);
    bool success = parse_root(root, file, error);
    json_decref(root);
    return success;
}

void result_file_deinit(ResultFile *file) {
    for (size_t i = 0; i < file->result_count; i++)
        bench_result_deinit(&file->results[i]);
    free(file->results);
    *file = (ResultFile){};
}
