// tripod compare: tests whether one stored benchmark result is faster or slower than another.
#include "benchmark/report_output.h"
#include "commands.h"

#include "base/file_guard.h"
#include "bench/result_diff.h"
#include "bench/result_file.h"
#include "input/text_file.h"

#include <math.h>
#include <stdlib.h>

// ---- Options ----

typedef struct CompareOptions {
    const char *paths[2];
    size_t path_count;
    double threshold;
    bool has_threshold, force;
    ReportOutput output;
} CompareOptions;

enum { FLAG_THRESHOLD = 0x100, FLAG_FORCE, FLAG_HTML };

static const struct argp_option flags[] = {
    {"threshold", FLAG_THRESHOLD, "PERCENT", 0,
     "Exit with 3 if B is clearly slower by more than this (default: as stored by bench --vs, or 5)", 0},
    {"force", FLAG_FORCE, nullptr, 0, "Compare even if the models or the paths differ", 0},
    {"html", FLAG_HTML, "FILE", 0, "Write a page that overlays the two", 0},
    {},
};

static const char USAGE_MESSAGE[] =
    "compare takes two files from tripod bench --json, as in: tripod compare old.json new.json";

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    CompareOptions *options = state->input;
    switch (key) {
    case FLAG_THRESHOLD:
        options->threshold = parse_threshold_flag(value);
        options->has_threshold = true;
        break;
    case FLAG_FORCE: options->force = true; break;
    case FLAG_HTML: options->output.paths[REPORT_HTML] = value; break;
    case ARGP_KEY_ARG:
        if (options->path_count == G_N_ELEMENTS(options->paths))
            cli_exit_with_usage_error("%s", USAGE_MESSAGE);
        options->paths[options->path_count++] = value;
        break;
    case ARGP_KEY_NO_ARGS: cli_exit_with_usage_error("%s", USAGE_MESSAGE);
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options = flags,
    .parser = parse_flag,
    .args_doc = "A.json B.json",
    .doc =
        "Says whether B is faster or slower than A, with a confidence interval over whole runs.\v"
        "The files come from tripod bench --json. One from bench --vs holds both A and B, and may be given "
        "alone.\n"
        "Exit status: 0 no regression, 1 failure or too few runs, 2 wrong usage, 3 regression.",
};

// ---- Pairs of results ----

typedef struct ResultPair {
    const char *label;      // as stored in the first file
    BenchResult results[2]; // shallow copies, labelled "A" and "B"
    Comparison comparison;
} ResultPair;

static void append_pair(GArray *pairs, const BenchResult *a, const BenchResult *b, bool is_paired,
                        double threshold) {
    ResultPair pair = {
        .label = a->label, .results = {*a, *b}, .comparison = compare_results(a, b, is_paired, threshold)};
    pair.results[0].label = "A";
    pair.results[1].label = "B";
    g_array_append_val(pairs, pair);
}

// Searches all but the file's first result.
static const BenchResult *find_other_result(const ResultFile *file, const char *label) {
    for (size_t i = 1; i < file->result_count; i++)
        if (strcmp(file->results[i].label, label) == 0)
            return &file->results[i];
    return nullptr;
}

// Pairs the first results, and the others by label, so that a regression in any of them fails the gate.
static void pair_two_files(const CompareOptions *options, const ResultFile files[2], double threshold,
                           GArray *pairs) {
    append_pair(pairs, files[0].results, files[1].results, false, threshold);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 1; i < files[side].result_count; i++) {
            const BenchResult *result = &files[side].results[i];
            const BenchResult *counterpart = find_other_result(&files[1 - side], result->label);
            if (!counterpart)
                cli_print_message("the result '%s' is only in %s, so it is not compared", result->label,
                                  options->paths[side]);
            else if (side == 0)
                append_pair(pairs, result, counterpart, false, threshold);
        }
    }
}

static bool check_same_workload(const ResultPair *pair, Error *error) {
    const BenchResult *a = &pair->results[0], *b = &pair->results[1];
    const char *group = find_workload_mismatch(a, b);
    return !group ||
           FAIL(error,
                "the %ss differ, so the times are not comparable; --force compares them anyway\n"
                "  A: %s (%.12s)\n  B: %s (%.12s)",
                group, bench_result_get_metadata(a, group, "name"),
                bench_result_get_metadata(a, group, "hash"), bench_result_get_metadata(b, group, "name"),
                bench_result_get_metadata(b, group, "hash"));
}

// --threshold, or else the smallest that the files store, or else the default.
static double select_threshold(const CompareOptions *options, const ResultFile files[2]) {
    if (options->has_threshold)
        return options->threshold;
    double threshold = INFINITY;
    for (size_t i = 0; i < options->path_count; i++)
        if (files[i].is_paired)
            threshold = fmin(threshold, files[i].threshold);
    return isinf(threshold) ? DEFAULT_THRESHOLD : threshold;
}

static bool select_pairs(const CompareOptions *options, const ResultFile files[2], GArray *pairs,
                         Error *error) {
    double threshold = select_threshold(options, files);
    if (options->path_count < 2) {
        if (!files[0].is_paired)
            return FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT, "%s", USAGE_MESSAGE);
        append_pair(pairs, &files[0].results[0], &files[0].results[1], true, threshold);
        return true;
    }
    pair_two_files(options, files, threshold, pairs);
    for (guint i = 0; !options->force && i < pairs->len; i++)
        if (!check_same_workload(&g_array_index(pairs, ResultPair, i), error))
            return false;
    return true;
}

// ---- Output ----

static Report make_report(const GArray *pairs, guint index) {
    const ResultPair *pair = &g_array_index(pairs, ResultPair, index);
    return (Report){.results = pair->results, .result_count = 2, .comparison = &pair->comparison};
}

// The pair with the highest exit status, and among those the highest ratio.
static guint find_worst_pair(const GArray *pairs) {
    guint worst_index = 0;
    for (guint i = 1; i < pairs->len; i++) {
        Report worst = make_report(pairs, worst_index), report = make_report(pairs, i);
        Status worst_status = get_report_status(&worst), status = get_report_status(&report);
        if (status != worst_status ? status > worst_status
                                   : report.comparison->ratio > worst.comparison->ratio)
            worst_index = i;
    }
    return worst_index;
}

static Status write_reports(const ReportOutput *output, const GArray *pairs) {
    guint worst_index = find_worst_pair(pairs);
    Report worst = make_report(pairs, worst_index);
    bool is_written = report_output_write_files(output, &worst);
    FILE *stream = report_output_get_summary_stream(output);
    for (guint i = 0; i < pairs->len; i++) {
        Report report = make_report(pairs, i);
        if (pairs->len > 1)
            fprintf(stream, "%s%-10s%s\n", i > 0 ? "\n\n" : "", "Result",
                    g_array_index(pairs, ResultPair, i).label);
        report_print_summary(stream, &report);
    }
    if (pairs->len > 1)
        fprintf(stream, "\nThe worst of the %u comparisons is that of '%s'; it sets the exit status.\n",
                pairs->len, g_array_index(pairs, ResultPair, worst_index).label);
    return is_written ? get_report_status(&worst) : STATUS_FAILED;
}

// ---- The command ----

static const char INPUT_ROLE[] = "a result to compare";

static bool read_result_file(const char *path, ResultFile *file, Error *error) {
    char *text = text_file_read(path, INPUT_ROLE, error);
    bool success = text && result_file_parse(file, text, error);
    if (text && !success)
        error_prepend(error, "%s: ", path);
    free(text);
    return success;
}

static bool read_inputs(const CompareOptions *options, ResultFile files[2], Error *error) {
    for (size_t i = 0; i < options->path_count; i++)
        if (!file_guard_add_input(options->paths[i], INPUT_ROLE, error))
            return false;
    if (!report_output_reserve(&options->output, error))
        return false;
    for (size_t i = 0; i < options->path_count; i++)
        if (!read_result_file(options->paths[i], &files[i], error))
            return false;
    return true;
}

Status command_compare(int argc, char **argv) {
    CompareOptions options = {};
    cli_parse(&parser, argc, argv, &options);
    ResultFile files[2] = {};
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(ResultPair));
    Error error;
    Status status = read_inputs(&options, files, &error) && select_pairs(&options, files, pairs, &error)
                        ? write_reports(&options.output, pairs)
                        : cli_report_error(&error);
    result_file_deinit(&files[0]);
    result_file_deinit(&files[1]);
    return status;
}
