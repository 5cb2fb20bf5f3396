#include "bench/report_text.h"

#include "bench/result_diff.h"

#include <math.h>

FormattedNumber format_number(double value) {
    FormattedNumber number;
    double magnitude = value / 0.9995; // 9.996 rounds to 10.0, which takes one decimal place fewer
    int decimal_places = value > 0 ? (int)CLAMP(2 - floor(log10(magnitude)), 0, 5) : 0;
    g_snprintf(number.text, sizeof number.text, "%.*f", decimal_places, value);
    return number;
}

char *format_slowest_frame(const BenchResult *result) {
    const ResultSummary *summary = &result->summary;
    GString *text = g_string_new(nullptr);
    g_string_printf(
        text, "Frame %zu of run %zu took %s ms", summary->slowest_sample_index % result->frame_count,
        summary->slowest_sample_index / result->frame_count + 1, format_number(summary->frame_ms.max).text);
    if (result->run_count > 1)
        g_string_append_printf(text, "; its median over the runs is %s ms",
                               format_number(summary->slowest_frame_median_ms).text);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

// ---- The verdict ----

char *format_verdict_headline(const Report *report) {
    const Comparison *comparison = report->comparison;
    const char *qualifier =
        have_same_views(&report->results[0], &report->results[1]) ? "" : ", but on different views";
    if (comparison->verdict == VERDICT_TOO_FEW_RUNS)
        return g_strdup("Too few runs for a verdict");
    if (is_second_model_out_of_view(&report->results[0], &report->results[1]))
        return g_strdup("No verdict: B's model is outside every view; give B its own --eye and --target");
    if (comparison->verdict == VERDICT_INCONCLUSIVE)
        return g_strconcat("No clear difference", qualifier, nullptr);
    return g_strdup_printf("B is %s: its frames take %.1f%% %s time%s", verdict_get_name(comparison->verdict),
                           fabs(comparison->ratio - 1) * 100, comparison->ratio > 1 ? "more" : "less",
                           qualifier);
}

static void append_interval(GString *text, const Comparison *comparison) {
    g_string_append_printf(text, ", %d%% confidence interval %.3f to %.3f, over %s runs.\n",
                           CONFIDENCE_PERCENT, comparison->lower_bound, comparison->upper_bound,
                           comparison->is_paired ? "interleaved" : "separate");
    double percent = comparison->threshold * 100, max_ratio = 1 + comparison->threshold;
    if (comparison->is_regression)
        g_string_append_printf(text, "That is a regression: the interval is above the threshold of %g%%.",
                               percent);
    else if (comparison->upper_bound <= max_ratio)
        g_string_append_printf(text, "The interval is below the threshold of %g%%.", percent);
    else if (comparison->lower_bound <= max_ratio)
        g_string_append_printf(text, "The interval spans the threshold of %g%%; more runs would narrow it.",
                               percent);
    else
        g_string_append_printf(
            text, "The interval is above the threshold of %g%%, but not the noise floor of %g%%.", percent,
            NOISE_FLOOR * 100);
}

char *format_verdict_details(const Report *report) {
    const BenchResult *a = &report->results[0], *b = &report->results[1];
    GString *text = g_string_new(nullptr);
    g_string_append_printf(text, "B / A = %.3f", report->comparison->ratio);
    if (report->comparison->verdict == VERDICT_TOO_FEW_RUNS)
        g_string_append_printf(text,
                               ". A has %zu run%s and B has %zu; a confidence interval needs at least %zu of "
                               "each. Measure again with --runs 5.",
                               a->run_count, get_plural_suffix(a->run_count), b->run_count,
                               MIN_COMPARISON_RUN_COUNT);
    else
        append_interval(text, report->comparison);
    g_string_append(text,
                    have_same_views(a, b)
                        ? "\nA and B drew the same views."
                        : "\nA and B drew different views, so the ratio includes the effect of the camera.");
    return g_string_free(text, FALSE);
}

// ---- The overview ----

static char *format_settings(const Report *report) {
    bool is_controller_table = report->result_count > 1 && !report->comparison;
    GString *text = g_string_new(nullptr);
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(report->results->metadata, "settings"), key, value) {
        if (!is_controller_table || strcmp(key, "controller") != 0)
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", key, json_string_value(value));
    }
    return g_string_free(text, FALSE);
}

static void append_overview_row(GArray *rows, const char *name, char *text) {
    g_array_append_vals(rows, &(OverviewRow){name, text}, 1);
}

static void clear_overview_row(void *row) {
    g_free(((OverviewRow *)row)->text);
}

GArray *list_overview_rows(const Report *report) {
    const BenchResult *result = report->results;
    const StartupTimes *startup = &result->startup;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(OverviewRow));
    g_array_set_clear_func(rows, clear_overview_row);
    append_overview_row(rows, "Model", g_strdup(bench_result_get_metadata(result, "model", "name")));
    append_overview_row(rows, "Path",
                        g_strdup_printf("%s; %zu run%s", bench_result_get_metadata(result, "path", "name"),
                                        result->run_count, get_plural_suffix(result->run_count)));
    append_overview_row(rows, "Device", g_strdup(bench_result_get_metadata(result, nullptr, "device")));
    append_overview_row(rows, "Settings", format_settings(report));
    if (startup->first_frame_ms > 0)
        append_overview_row(
            rows, "Start-up",
            g_strdup_printf("first frame after %s ms (%s ms loading); then %s ms of preparation",
                            format_number(startup->first_frame_ms).text, format_number(startup->load_ms).text,
                            format_number(startup->preparation_ms).text));
    return rows;
}
