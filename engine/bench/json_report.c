// Writes the result file that result_file.c reads. docs/benchmarking.md lists its keys.
#include "bench/json_builder.h"
#include "bench/report.h"

static json_t *serialize_statistics(const SummaryStatistics *statistics) {
    return json_pack("{sf sf sf sf sf sf}", "min", statistics->min, "mean", statistics->mean, "median",
                     statistics->median, "p95", statistics->p95, "p99", statistics->p99, "max",
                     statistics->max);
}

static json_t *serialize_runs(const BenchResult *result) {
    json_t *runs = json_array();
    for (size_t run = 0; run < result->run_count; run++) {
        const FrameSample *samples = &result->samples[run * result->frame_count];
        json_t *frame_ms = json_array();
        for (size_t frame = 0; frame < result->frame_count; frame++)
            json_append_element(&frame_ms, json_real(samples[frame].frame_ms));
        json_append_element(&runs,
                            json_pack("{sf so}", "mean_ms", result->run_mean_ms[run], "frame_ms", frame_ms));
    }
    return runs;
}

static void set_time_members(json_t **object, const BenchResult *result) {
    const ResultSummary *summary = &result->summary;
    json_set_member(object, "frame_ms", serialize_statistics(&summary->frame_ms));
    json_set_member(object, "cpu_ms", serialize_statistics(&summary->cpu_ms));
    if (result->has_gpu_times) {
        json_t *passes = json_object();
        for (size_t i = 0; i < result->pass_count; i++)
            json_set_member(&passes, result->passes[i].name,
                            serialize_statistics(&result->passes[i].statistics));
        json_set_member(object, "gpu_ms", serialize_statistics(&summary->gpu_ms));
        json_set_member(object, "passes_ms", passes);
    }
    json_t *phases = json_object();
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
        if (phase != PHASE_ANIMATION || summary->phase_ms[phase].max > 0) // absent in the rest pose
            json_set_member(&phases, cpu_phase_names[phase], serialize_statistics(&summary->phase_ms[phase]));
    json_set_member(object, "phases_ms", phases);
}

static json_t *serialize_slowest_frame(const BenchResult *result) {
    size_t index = result->summary.slowest_sample_index;
    return json_pack("{sI sI ss*}", "run", (json_int_t)(index / result->frame_count) + 1, "frame",
                     (json_int_t)(index % result->frame_count), "command", result->view_command);
}

static json_t *serialize_result(const BenchResult *result) {
    json_t *object = json_pack("{si ss}", "format", RESULT_FORMAT_VERSION, "label", result->label);
    if (json_object_update(object, result->metadata) != 0)
        g_clear_pointer(&object, json_decref);
    const StartupTimes *startup = &result->startup;
    if (startup->first_frame_ms > 0) {
        json_set_member(&object, "load_ms", json_real(startup->load_ms));
        json_set_member(&object, "first_frame_ms", json_real(startup->first_frame_ms));
        json_set_member(&object, "preparation_ms", json_real(startup->preparation_ms));
    }
    const ResultSummary *summary = &result->summary;
    json_set_member(&object, "frames", json_integer((json_int_t)result->frame_count));
    set_time_members(&object, result);
    json_set_member(&object, "one_percent_low_fps", json_real(summary->one_percent_low_fps));
    json_set_member(&object, "stutters", json_integer((json_int_t)summary->stutter_count));
    json_set_member(&object, "triangles", json_real(summary->mean_triangle_count));
    json_set_member(&object, "draws", json_real(summary->mean_draw_count));
    json_set_member(&object, "slowest", serialize_slowest_frame(result));
    json_set_member(&object, "runs", serialize_runs(result));
    return object;
}

static json_t *serialize_comparison(const Comparison *comparison) {
    return json_pack("{sf ss sb sf sb s{sf sf si}}", "ratio", comparison->ratio, "verdict",
                     verdict_get_name(comparison->verdict), "regression", comparison->is_regression,
                     "threshold_percent", comparison->threshold * 100, "interleaved", comparison->is_paired,
                     "interval", "low", comparison->lower_bound, "high", comparison->upper_bound,
                     "confidence_percent", CONFIDENCE_PERCENT);
}

bool report_write_json(FILE *stream, const Report *report) {
    json_t *root = serialize_result(&report->results[0]);
    if (report->comparison)
        json_set_member(&root, "comparison", serialize_comparison(report->comparison));
    if (report->result_count > 1) {
        json_t *others = json_array();
        for (size_t i = 1; i < report->result_count; i++)
            json_append_element(&others, serialize_result(&report->results[i]));
        json_set_member(&root, "others", others);
    }
    bool success = json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0;
    json_decref(root);
    fputc('\n', stream);
    return success;
}
