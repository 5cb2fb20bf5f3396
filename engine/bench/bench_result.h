// The measurements of one configuration: several runs over one camera path.
#pragma once

#include "base/error.h"
#include "base/frame_stats.h"
#include "bench/histogram.h"
#include "bench/statistics.h"

#include <jansson.h>
#include <tripod/controller.h>

constexpr int RESULT_FORMAT_VERSION = 1; // of the JSON file: keys may be added, but never change meaning
constexpr size_t MAX_SAMPLE_COUNT = 1'000'000; // run_count * frame_count

// The phases of a frame on the CPU, in execution order.
typedef enum CpuPhase : unsigned {
    PHASE_INPUT,
    PHASE_ANIMATION,
    PHASE_CONTROLLER,
    PHASE_ISOLATION,
    PHASE_WAITING,
    PHASE_CULLING,
    PHASE_RECORDING,
    PHASE_PRESENTING,
    PHASE_COUNT
} CpuPhase;

extern const char *const cpu_phase_names[PHASE_COUNT];

typedef struct FrameSample {
    double start_ms, completion_ms; // since the start of the benchmark
    double frame_ms;                // since the previous frame completed
    double phase_ms[PHASE_COUNT];
    double gpu_ms; // all passes
    uint64_t triangle_count;
    uint32_t draw_count;
    double path_seconds;
    tripod_pose pose;
} FrameSample;

typedef struct GpuPass {
    char *name;
    double *sample_ms; // parallel to the samples; 0 in a frame without this pass
    SummaryStatistics statistics;
} GpuPass;

typedef struct ResultSummary {
    SummaryStatistics frame_ms, cpu_ms, gpu_ms, phase_ms[PHASE_COUNT];
    double one_percent_low_fps;
    size_t stutter_count;
    double mean_triangle_count, mean_draw_count;
    size_t slowest_sample_index;
    double slowest_frame_median_ms; // of the same frame of the path, over all runs
} ResultSummary;

// All zero if the result reused the renderer of an earlier one.
typedef struct StartupTimes {
    double load_ms;
    double first_frame_ms; // includes load_ms
    double preparation_ms;
} StartupTimes;

// A result that is read from a file has only `frame_ms` in its samples, and no `sample_ms` in its passes.
typedef struct BenchResult {
    char *label; // "A", "B" or a controller's name
    // The strings "version", "device", "driver" and "vulkan", and the objects of strings "model", "path" and
    // "settings".
    json_t *metadata;
    size_t run_count, frame_count;
    FrameSample *samples; // indexed by run * frame_count + frame
    bool has_gpu_times;
    GpuPass *passes; // in order of first appearance
    size_t pass_count;
    StartupTimes startup;
    char *view_command; // the shell command that shows the slowest frame's view

    // Set by bench_result_summarize.
    ResultSummary summary;
    double *run_mean_ms;
} BenchResult;

// Allocates the samples of a zeroed result. Call bench_result_deinit even after a failure.
[[nodiscard]] bool bench_result_allocate(BenchResult *result, size_t run_count, size_t frame_count,
                                         Error *error);
void bench_result_deinit(BenchResult *result);

static inline size_t bench_result_get_sample_count(const BenchResult *result) {
    return result->run_count * result->frame_count;
}

// Copies the renderer's phases, GPU times and counts to a sample.
[[nodiscard]] bool bench_result_set_frame_stats(BenchResult *result, size_t sample_index,
                                                const FrameStats *stats, Error *error);

// Appends a pass without `sample_ms`. The pointer is valid until the next call.
[[nodiscard]] GpuPass *bench_result_add_pass(BenchResult *result, const char *name, Error *error);

// nullptr if no frame had a pass of that name.
GpuPass *bench_result_find_pass(const BenchResult *result, const char *name);

[[nodiscard]] bool bench_result_summarize(BenchResult *result, Error *error);

// The statistics of one frame of the path over all runs. `scratch` has `run_count` elements.
SummaryStatistics bench_result_summarize_frame(const BenchResult *result, size_t frame, double *scratch);

// Returns `histogram` with every frame time added.
Histogram bench_result_fill_histogram(const BenchResult *result, Histogram histogram);

// metadata[group][key], or metadata[key] if `group` is nullptr; "" if it is absent.
const char *bench_result_get_metadata(const BenchResult *result, const char *group, const char *key);

// The sum of all phases except PHASE_WAITING.
double frame_sample_get_cpu_ms(const FrameSample *sample);
