// The command line of `bench`.
#pragma once

#include "benchmark/report_output.h"
#include "image_options.h"
#include "session_flags.h"

// Everything that --vs can override.
typedef struct BenchConfig {
    SessionOptions session; // `controller` is nullptr with --controller all
    ImageOptions image;
    const char *model_path;  // nullptr for the cube
    const char *script_path; // nullptr for a built-in path
    unsigned frame_count;    // of a built-in path; 0 for the default
    double rate;             // in hertz; 0 for the script's own
    bool all_controllers, has_window, no_timestamps;
    PresentMode present_mode;
} BenchConfig;

typedef struct BenchOptions {
    BenchConfig configs[2];
    size_t config_count; // 2 with --vs
    unsigned run_count;
    double warmup_seconds;
    double threshold; // as a fraction
    bool has_threshold;
    ReportOutput output;
    const char *versus_flags; // the value of --vs
    char **versus_argv;       // the same as words, which configs[1] borrows
} BenchOptions;

// Exits after --help or a usage error.
void bench_options_parse(BenchOptions *options, int argc, char **argv);
void bench_options_deinit(BenchOptions *options);
