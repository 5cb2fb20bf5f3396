#include "bench/bench_result.h"

#include "base/array.h"

#include <glib.h>
#include <stdlib.h>

const char *const cpu_phase_names[PHASE_COUNT] = {"input",   "animation", "controller", "isolation",
                                                  "waiting", "culling",   "recording",  "presenting"};

bool bench_result_allocate(BenchResult *result, size_t run_count, size_t frame_count, Error *error) {
    if (run_count == 0 || frame_count == 0)
        return FAIL(error, "there are no frames: the run count is %zu and the frame count is %zu", run_count,
                    frame_count);
    if (frame_count > MAX_SAMPLE_COUNT / run_count)
        return FAIL(error, "the runs total more than %zu frames; use fewer runs or a shorter path",
                    MAX_SAMPLE_COUNT);
    result->run_count = run_count;
    result->frame_count = frame_count;
    result->samples = array_create_zeroed(run_count * frame_count, sizeof *result->samples, error);
    result->run_mean_ms = array_create_zeroed(run_count, sizeof *result->run_mean_ms, error);
    return result->samples && result->run_mean_ms;
}

void bench_result_deinit(BenchResult *result) {
    for (size_t i = 0; i < result->pass_count; i++) {
        g_free(result->passes[i].name);
        free(result->passes[i].sample_ms);
    }
    free(result->passes);
    g_free(result->label);
    g_free(result->view_command);
    json_decref(result->metadata);
    free(result->samples);
    free(result->run_mean_ms);
    *result = (BenchResult){};
}

const char *bench_result_get_metadata(const BenchResult *result, const char *group, const char *key) {
    const json_t *object = group ? json_object_get(result->metadata, group) : result->metadata;
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// ---- Samples ----

GpuPass *bench_result_add_pass(BenchResult *result, const char *name, Error *error) {
    if (!array_resize(&result->passes, result->pass_count + 1, sizeof *result->passes, error))
        return nullptr;
    result->passes[result->pass_count] = (GpuPass){.name = g_strdup(name)};
    return &result->passes[result->pass_count++];
}

GpuPass *bench_result_find_pass(const BenchResult *result, const char *name) {
    for (size_t i = 0; i < result->pass_count; i++)
        if (strcmp(result->passes[i].name, name) == 0)
            return &result->passes[i];
    return nullptr;
}

static bool set_pass_time(BenchResult *result, size_t sample_index, const GpuScopeTime *scope, Error *error) {
    GpuPass *pass = bench_result_find_pass(result, scope->name);
    if (!pass)
        pass = bench_result_add_pass(result, scope->name, error);
    if (pass && !pass->sample_ms)
        pass->sample_ms = array_create_zeroed(bench_result_get_sample_count(result), sizeof(double), error);
    if (!pass || !pass->sample_ms)
        return false;
    pass->sample_ms[sample_index] = scope->seconds * 1000;
    return true;
}

bool bench_result_set_frame_stats(BenchResult *result, size_t sample_index, const FrameStats *stats,
                                  Error *error) {
    FrameSample *sample = &result->samples[sample_index];
    sample->phase_ms[PHASE_WAITING] = stats->wait_seconds * 1000;
    sample->phase_ms[PHASE_CULLING] = stats->cull_seconds * 1000;
    sample->phase_ms[PHASE_RECORDING] = stats->record_seconds * 1000;
    sample->phase_ms[PHASE_PRESENTING] = stats->present_seconds * 1000;
    sample->gpu_ms = stats->gpu_seconds * 1000;
    sample->triangle_count = stats->triangle_count;
    sample->draw_count = stats->draw_count;
    result->has_gpu_times = stats->has_gpu_times;
    for (uint32_t i = 0; i < stats->gpu_scope_count; i++)
        if (!set_pass_time(result, sample_index, &stats->gpu_scopes[i], error))
            return false;
    return true;
}

double frame_sample_get_cpu_ms(const FrameSample *sample) {
    double sum = 0;
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
        sum += phase == PHASE_WAITING ? 0 : sample->phase_ms[phase];
    return sum;
}

// ---- Statistics ----

SummaryStatistics bench_result_summarize_frame(const BenchResult *result, size_t frame, double *scratch) {
    for (size_t run = 0; run < result->run_count; run++)
        scratch[run] = result->samples[run * result->frame_count + frame].frame_ms;
    return compute_summary_statistics(scratch, result->run_count);
}

Histogram bench_result_fill_histogram(const BenchResult *result, Histogram histogram) {
    for (size_t i = 0; i < bench_result_get_sample_count(result); i++)
        histogram_add_value(&histogram, result->samples[i].frame_ms);
    return histogram;
}

static void summarize_frame_times(BenchResult *result, size_t sample_count, double *scratch) {
    ResultSummary *summary = &result->summary;
    for (size_t i = 0; i < sample_count; i++) {
        scratch[i] = result->samples[i].frame_ms;
        if (scratch[i] > scratch[summary->slowest_sample_index])
            summary->slowest_sample_index = i;
    }
    for (size_t run = 0; run < result->run_count; run++) {
        const double *frame_ms = scratch + run * result->frame_count;
        result->run_mean_ms[run] = compute_mean(frame_ms, result->frame_count);
        summary->stutter_count += count_stutters(frame_ms, result->frame_count);
    }
    summary->frame_ms = compute_summary_statistics(scratch, sample_count);
    summary->one_percent_low_fps = 1000 / summary->frame_ms.top_percent_mean;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): bench_result_allocate rejects a frame_count of 0
    size_t slowest_frame = summary->slowest_sample_index % result->frame_count;
    summary->slowest_frame_median_ms = bench_result_summarize_frame(result, slowest_frame, scratch).median;
}

static void summarize_cpu_times(BenchResult *result, size_t sample_count, double *scratch) {
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++) {
        for (size_t i = 0; i < sample_count; i++)
            scratch[i] = result->samples[i].phase_ms[phase];
        result->summary.phase_ms[phase] = compute_summary_statistics(scratch, sample_count);
    }
    for (size_t i = 0; i < sample_count; i++)
        scratch[i] = frame_sample_get_cpu_ms(&result->samples[i]);
    result->summary.cpu_ms = compute_summary_statistics(scratch, sample_count);
}

static void summarize_gpu_work(BenchResult *result, size_t sample_count, double *scratch) {
    ResultSummary *summary = &result->summary;
    for (size_t i = 0; i < sample_count; i++) {
        scratch[i] = result->samples[i].gpu_ms;
        summary->mean_triangle_count += (double)result->samples[i].triangle_count;
        summary->mean_draw_count += result->samples[i].draw_count;
    }
    summary->gpu_ms = compute_summary_statistics(scratch, sample_count);
    summary->mean_triangle_count /= (double)sample_count;
    summary->mean_draw_count /= (double)sample_count;
    for (size_t i = 0; i < result->pass_count; i++) {
        memcpy(scratch, result->passes[i].sample_ms, sample_count * sizeof *scratch);
        result->passes[i].statistics = compute_summary_statistics(scratch, sample_count);
    }
}

bool bench_result_summarize(BenchResult *result, Error *error) {
    size_t sample_count = bench_result_get_sample_count(result);
    double *scratch = array_create(sample_count, sizeof *scratch, error);
    if (!scratch)
        return false;
    result->summary = (ResultSummary){};
    summarize_frame_times(result, sample_count, scratch);
    summarize_cpu_times(result, sample_count, scratch);
    summarize_gpu_work(result, sample_count, scratch);
    free(scratch);
    return true;
}
