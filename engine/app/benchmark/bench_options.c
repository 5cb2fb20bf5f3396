#include "benchmark/bench_options.h"

#include <glib.h>

static constexpr unsigned DEFAULT_RUN_COUNT = 5;
static constexpr unsigned DEFAULT_VERSUS_RUN_COUNT =
    10; // five pairs give too wide an interval on a shared machine
static constexpr unsigned MAX_RUN_COUNT = 1000;
static constexpr unsigned MAX_FRAME_COUNT = 100'000;
static constexpr double DEFAULT_WARMUP_SECONDS = 0.25;

enum {
    FLAG_FRAMES = 0x100,
    FLAG_SCRIPT,
    FLAG_RATE,
    FLAG_WINDOW,
    FLAG_PRESENT_MODE,
    FLAG_NO_TIMESTAMPS,
    FLAG_RUNS,
    FLAG_WARMUP,
    FLAG_VERSUS,
    FLAG_THRESHOLD,
    FLAG_FIRST_REPORT, // plus a ReportFormat
};

// ---- One configuration ----

static const struct argp_option config_flags[] = {
    {nullptr, 0, nullptr, 0, "What to measure:", 1},
    {"frames", FLAG_FRAMES, "N", 0, "Frames in the built-in path (default 120)", 0},
    {"script", FLAG_SCRIPT, "FILE", 0, "Follow an input script or a recording instead", 0},
    {"rate", FLAG_RATE, "HZ", 0, "The script's frame rate (default 60, or a recording's own frames)", 0},
    {"window", FLAG_WINDOW, nullptr, 0, "Present to a window, instead of drawing offscreen", 0},
    {"present-mode", FLAG_PRESENT_MODE, "MODE", 0, "'fifo', 'mailbox' or 'immediate' (default: the fastest)",
     0},
    {"no-timestamps", FLAG_NO_TIMESTAMPS, nullptr, 0, "Do not time the GPU's passes", 0},
    {},
};

static void finalize_config(BenchConfig *config) {
    config->all_controllers = g_strcmp0(config->session.controller, "all") == 0;
    if (config->all_controllers)
        config->session.controller = nullptr;
    if (config->present_mode != PRESENT_FASTEST && !config->has_window)
        cli_exit_with_usage_error("--present-mode applies only to a window; add --window");
}

static error_t parse_config_flag(int key, char *value, struct argp_state *state) {
    BenchConfig *config = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &config->session;
        state->child_inputs[1] = &config->image;
        break;
    case FLAG_FRAMES: config->frame_count = cli_parse_count("--frames", value, 1, MAX_FRAME_COUNT); break;
    case FLAG_SCRIPT: config->script_path = value; break;
    case FLAG_RATE: config->rate = cli_parse_number("--rate", value, 0.001, 1e6); break;
    case FLAG_WINDOW: config->has_window = true; break;
    case FLAG_PRESENT_MODE:
        config->present_mode = cli_parse_choice("--present-mode", value,
                                                (const char *[]){"fifo", "mailbox", "immediate", nullptr});
        break;
    case FLAG_NO_TIMESTAMPS: config->no_timestamps = true; break;
    case ARGP_KEY_ARG:
        if (state->arg_num > 0)
            cli_exit_with_usage_error("bench takes one model, and '%s' is a second", value);
        config->model_path = value;
        break;
    case ARGP_KEY_END: finalize_config(config); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp config_parser = {
    .options = config_flags,
    .parser = parse_config_flag,
    .children = (const struct argp_child[]){{.argp = &session_flags_parser},
                                            {.argp = &image_options_parser, .header = "Image:", .group = 30},
                                            {}},
};

// B is a copy of A with the flags of --vs applied.
static void parse_versus_flags(BenchOptions *options) {
    g_autofree char *command_line = g_strconcat("'tripod bench --vs' ", options->versus_flags, nullptr);
    int argc;
    if (!g_shell_parse_argv(command_line, &argc, &options->versus_argv, nullptr))
        cli_exit_with_usage_error("a quote or a backslash is left open in --vs: %s", options->versus_flags);

    const BenchConfig *a = &options->configs[0];
    BenchConfig *b = &options->configs[1];
    *b = *a;
    b->session.has_size = false;
    cli_parse(&config_parser, argc, options->versus_argv, b);
    if (!b->session.has_size) { // the parser has reset the size to its default
        b->session.has_size = a->session.has_size;
        b->session.width = a->session.width;
        b->session.height = a->session.height;
    }
    if (a->all_controllers || b->all_controllers)
        cli_exit_with_usage_error("--vs cannot be combined with --controller all; choose one of them");
    options->config_count = 2;
}

static void report_ignored_flags(const BenchOptions *options) {
    bool ignores_frames = false, ignores_rate = false;
    for (size_t i = 0; i < options->config_count; i++) {
        const BenchConfig *config = &options->configs[i];
        ignores_frames |= config->script_path && config->frame_count > 0;
        ignores_rate |= !config->script_path && config->rate > 0;
    }
    if (ignores_frames)
        cli_print_message("--frames is ignored with --script, which determines the frame count");
    if (ignores_rate)
        cli_print_message("--rate is ignored without --script; --frames sets the step of the built-in path");
    if (options->has_threshold && !options->versus_flags)
        cli_print_message(
            "--threshold is ignored without a comparison; add --vs, or pass it to tripod compare");
}

// ---- The command ----

static const struct argp_option flags[] = {
    {nullptr, 0, nullptr, 0, "How to measure:", 2},
    {"runs", FLAG_RUNS, "N", 0, "Times to follow the path (default 5; with --vs 10, and at least 3)", 0},
    {"warmup", FLAG_WARMUP, "SECONDS", 0, "Time to draw before measuring (default 0.25)", 0},
    {"vs", FLAG_VERSUS, "'FLAGS'", 0, "Compare with B, which also has these flags; the runs are interleaved",
     0},
    {"threshold", FLAG_THRESHOLD, "PERCENT", 0,
     "With --vs, exit with 3 if B is clearly slower by more than this (default 5)", 0},
    {nullptr, 0, nullptr, 0, "Reports; a FILE of - is standard output:", 3},
    {"json", FLAG_FIRST_REPORT + REPORT_JSON, "FILE", 0, "The result, for tripod compare and for scripts", 0},
    {"csv", FLAG_FIRST_REPORT + REPORT_CSV, "FILE", 0, "A row for each frame", 0},
    {"trace", FLAG_FIRST_REPORT + REPORT_TRACE, "FILE", 0, "A timeline for ui.perfetto.dev", 0},
    {"html", FLAG_FIRST_REPORT + REPORT_HTML, "FILE", 0, "One self-contained page", 0},
    {},
};

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    BenchOptions *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->configs[0]; break;
    case FLAG_RUNS: options->run_count = cli_parse_count("--runs", value, 1, MAX_RUN_COUNT); break;
    case FLAG_WARMUP: options->warmup_seconds = cli_parse_number("--warmup", value, 0, 3600); break;
    case FLAG_VERSUS:
        if (options->versus_flags)
            cli_exit_with_usage_error("--vs can be given once; put all of B's flags in one pair of quotes");
        options->versus_flags = value;
        break;
    case FLAG_THRESHOLD:
        options->threshold = parse_threshold_flag(value);
        options->has_threshold = true;
        break;
    default:
        if (key < FLAG_FIRST_REPORT || key >= FLAG_FIRST_REPORT + (int)REPORT_FORMAT_COUNT)
            return ARGP_ERR_UNKNOWN;
        options->output.paths[key - FLAG_FIRST_REPORT] = value;
    }
    return 0;
}

static const struct argp parser = {
    .options = flags,
    .parser = parse_flag,
    .args_doc = "[MODEL]",
    .doc = "Measures frame times along a camera path that is the same in every run and on every device.\v"
           "The path is one orbit about the target. A controller other than orbit receives a built-in tour "
           "of drags, scrolling and keys instead, and '--controller all' gives that to each.\n\n"
           "  tripod bench bunny.obj --html report.html\n"
           "  tripod bench bunny.obj --vs '--detail full'",
    .children = (const struct argp_child[]){{.argp = &config_parser}, {}},
};

void bench_options_parse(BenchOptions *options, int argc, char **argv) {
    *options = (BenchOptions){
        .configs = {{.image = image_options_get_defaults(DETAIL_AUTO), .present_mode = PRESENT_FASTEST}},
        .config_count = 1,
        .warmup_seconds = DEFAULT_WARMUP_SECONDS,
        .threshold = DEFAULT_THRESHOLD};
    cli_parse(&parser, argc, argv, options);
    if (options->versus_flags)
        parse_versus_flags(options);
    if (options->run_count == 0)
        options->run_count = options->versus_flags ? DEFAULT_VERSUS_RUN_COUNT : DEFAULT_RUN_COUNT;
    report_ignored_flags(options);
}

void bench_options_deinit(BenchOptions *options) {
    g_clear_pointer(&options->versus_argv, g_strfreev);
}
