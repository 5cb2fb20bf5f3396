// The Trace Event format: one process per result, with tracks for frames, CPU phases and GPU passes. Slices
// on one track must be nested or disjoint, so the three cannot share a track.
#include "bench/report.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

typedef enum Track : unsigned { TRACK_NONE, TRACK_FRAMES, TRACK_CPU, TRACK_GPU, TRACK_COUNT } Track;

typedef struct TraceWriter {
    FILE *stream;
    size_t process_id;                // from 1
    double track_end_us[TRACK_COUNT]; // of the last slice
} TraceWriter;

// Rounds to 1/8 microsecond, which is exact in binary and in nanoseconds, so adjacent slices cannot overlap.
static double convert_to_microseconds(double ms) {
    return round(ms * 8000) / 8;
}

static size_t get_thread_id(const TraceWriter *writer, Track track) {
    return writer->process_id * 10 + track;
}

// `name` is an identifier from the program, so it needs no escaping.
static void write_slice(TraceWriter *writer, Track track, const char *name, size_t frame, double start_ms,
                        double end_ms) {
    double start_us = fmax(convert_to_microseconds(start_ms), writer->track_end_us[track]);
    double end_us = fmax(convert_to_microseconds(end_ms), start_us);
    writer->track_end_us[track] = end_us;
    if (end_us > start_us)
        fprintf(writer->stream,
                ",\n{\"ph\":\"X\",\"cat\":\"tripod\",\"name\":\"%s\",\"pid\":%zu,\"tid\":%zu,\"ts\":%.3f,"
                "\"dur\":%.3f,\"args\":{\"frame\":%zu}}",
                name, writer->process_id, get_thread_id(writer, track), start_us, end_us - start_us, frame);
}

static void write_counter(const TraceWriter *writer, const char *name, double time_ms, uint64_t value) {
    fprintf(writer->stream,
            ",\n{\"ph\":\"C\",\"name\":\"%s\",\"pid\":%zu,\"ts\":%.3f,\"args\":{\"drawn\":%" PRIu64 "}}",
            name, writer->process_id, convert_to_microseconds(time_ms), value);
}

static void write_frame(TraceWriter *writer, const BenchResult *result, size_t sample_index) {
    const FrameSample *sample = &result->samples[sample_index];
    size_t frame = sample_index % result->frame_count;
    double cpu_time_ms = sample->start_ms;
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++) {
        double end_ms = cpu_time_ms + sample->phase_ms[phase];
        write_slice(writer, TRACK_CPU, cpu_phase_names[phase], frame, cpu_time_ms, end_ms);
        cpu_time_ms = end_ms;
    }
    double gpu_time_ms = sample->completion_ms - sample->gpu_ms;
    for (size_t i = 0; i < result->pass_count; i++) {
        double end_ms = gpu_time_ms + result->passes[i].sample_ms[sample_index];
        write_slice(writer, TRACK_GPU, result->passes[i].name, frame, gpu_time_ms, end_ms);
        gpu_time_ms = end_ms;
    }
    double frame_start_ms = sample->completion_ms - sample->frame_ms;
    write_slice(writer, TRACK_FRAMES, "frame", frame, frame_start_ms, sample->completion_ms);
    write_counter(writer, "triangles", frame_start_ms, sample->triangle_count);
    write_counter(writer, "draws", frame_start_ms, sample->draw_count);
}

// Names a track, or the process for TRACK_NONE.
static bool write_name_event(const TraceWriter *writer, Track track, const char *name) {
    json_t *event =
        json_pack("{ss ss sI sI s{ss}}", "ph", "M", "name",
                  track == TRACK_NONE ? "process_name" : "thread_name", "pid", (json_int_t)writer->process_id,
                  "tid", (json_int_t)get_thread_id(writer, track), "args", "name", name);
    bool is_first_event = writer->process_id == 1 && track == TRACK_NONE;
    fputs(is_first_event ? "\n" : ",\n", writer->stream);
    bool success = json_dumpf(event, writer->stream, JSON_COMPACT) == 0;
    json_decref(event);
    return success;
}

bool report_write_trace(FILE *stream, const Report *report) {
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", stream);
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        TraceWriter writer = {.stream = stream, .process_id = i + 1};
        g_autofree char *process_name =
            g_strdup_printf("%s: %s", result->label, bench_result_get_metadata(result, "model", "name"));
        const char *names[TRACK_COUNT] = {process_name, "Frames", "CPU", "GPU"};
        for (Track track = 0; track < TRACK_COUNT; track++)
            if (!write_name_event(&writer, track, names[track]))
                return false;
        for (size_t sample = 0; sample < bench_result_get_sample_count(result); sample++)
            write_frame(&writer, result, sample);
    }
    fputs("\n]}\n", stream);
    return true;
}
