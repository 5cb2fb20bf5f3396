#include "bench/report.h"

#include <inttypes.h>
#include <tripod/helpers.h>

static void write_vector(FILE *stream, tripod_vec3 vector) {
    fprintf(stream, ",%.17g,%.17g,%.17g", vector.x, vector.y, vector.z);
}

static void write_row(FILE *stream, const BenchResult *result, size_t sample_index) {
    const FrameSample *sample = &result->samples[sample_index];
    // A label matches [A-Za-z0-9_-]+, but spreadsheets evaluate a cell that starts with '-' as a formula.
    fprintf(stream, "%s%s,%zu,%zu,%.17g,%.6f,%.6f", *result->label == '-' ? "'" : "", result->label,
            sample_index / result->frame_count + 1, sample_index % result->frame_count, sample->path_seconds,
            sample->frame_ms, frame_sample_get_cpu_ms(sample));
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
        if (phase != PHASE_ANIMATION)
            fprintf(stream, ",%.6f", sample->phase_ms[phase]);
    if (result->has_gpu_times)
        fprintf(stream, ",%.6f", sample->gpu_ms);
    else
        fputc(',', stream);
    fprintf(stream, ",%" PRIu64 ",%" PRIu32, sample->triangle_count, sample->draw_count);

    const tripod_pose *pose = &sample->pose;
    write_vector(stream, pose->eye);
    write_vector(stream, tripod_pose_forward(pose));
    write_vector(stream, tripod_pose_up(pose));
    fprintf(stream, ",%.17g,%.17g,%s,%.6f\n", pose->distance, pose->fov,
            pose->projection == TRIPOD_ORTHOGRAPHIC ? "orthographic" : "perspective",
            sample->phase_ms[PHASE_ANIMATION]);
}

// animation_ms comes last, so that the released columns keep their positions.
bool report_write_csv(FILE *stream, const Report *report) {
    fputs("label,run,frame,time,frame_ms,cpu_ms", stream);
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
        if (phase != PHASE_ANIMATION)
            fprintf(stream, ",%s_ms", cpu_phase_names[phase]);
    fputs(",gpu_ms,triangles,draws,eye_x,eye_y,eye_z,forward_x,forward_y,forward_z,up_x,up_y,up_z,"
          "distance,fov,projection,animation_ms\n",
          stream);
    for (size_t i = 0; i < report->result_count; i++)
        for (size_t sample = 0; sample < bench_result_get_sample_count(&report->results[i]); sample++)
            write_row(stream, &report->results[i], sample);
    return true;
}
