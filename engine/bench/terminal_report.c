#include "bench/report_text.h"
#include "bench/result_diff.h"

#include <math.h>

static constexpr size_t HISTOGRAM_ROW_COUNT = 12;
static constexpr size_t MAX_BAR_WIDTH = 44; // in columns

static void print_overview(FILE *stream, const Report *report) {
    g_autoptr(GArray) rows = list_overview_rows(report);
    for (guint i = 0; i < rows->len; i++) {
        const OverviewRow *row = &g_array_index(rows, OverviewRow, i);
        fprintf(stream, "%-10s%s\n", row->name, row->text);
    }
    fputc('\n', stream);
}

// The header and the rows leave the line open, so that a caller can add columns.
static void print_statistics_header(FILE *stream) {
    fprintf(stream, "%-13s%9s%9s%9s%9s%9s", "ms", "mean", "median", "p95", "p99", "max");
}

static void print_statistics_row(FILE *stream, int indent, const char *name,
                                 const SummaryStatistics *statistics) {
    fprintf(stream, "\n%*s%-*s%9s%9s%9s%9s%9s", indent, "", 13 - indent, name,
            format_number(statistics->mean).text, format_number(statistics->median).text,
            format_number(statistics->p95).text, format_number(statistics->p99).text,
            format_number(statistics->max).text);
}

static void print_slowest_frame(FILE *stream, const Report *report) {
    const BenchResult *result = report_get_primary_result(report);
    g_autofree char *description = format_slowest_frame(result);
    if (report->result_count > 1)
        fprintf(stream, "\nSlowest of %s: %s\n", result->label, description);
    else
        fprintf(stream, "\nSlowest: %s\n", description);
    if (result->view_command)
        fprintf(stream, "  %s\n", result->view_command);
}

// ---- One result ----

static void print_histogram(FILE *stream, const BenchResult *result) {
    const SummaryStatistics *frame_ms = &result->summary.frame_ms;
    Histogram histogram = bench_result_fill_histogram(
        result, histogram_make(frame_ms->min, frame_ms->p99, HISTOGRAM_ROW_COUNT));
    size_t max_count = histogram_get_max_count(&histogram);
    size_t row_count = histogram.bin_count + (histogram.counts[histogram.bin_count] > 0);
    int decimal_places = count_decimal_places(histogram.bin_width);
    for (size_t bin = 0; bin < row_count; bin++) {
        double start = histogram_get_bin_start(&histogram, bin);
        size_t count = histogram.counts[bin], bar_width = count * MAX_BAR_WIDTH / max_count;
        if (bin < histogram.bin_count)
            fprintf(stream, "%7.*f to %7.*f ms", decimal_places, start, decimal_places,
                    start + histogram.bin_width);
        else
            fprintf(stream, "%7.*f ms or more   ", decimal_places, start);
        fprintf(stream, " %6zu%s", count, count == 0 ? "" : bar_width > 0 ? " " : " \u258F");
        for (size_t i = 0; i < bar_width; i++)
            fputs("\u2588", stream);
        fputc('\n', stream);
    }
}

static void print_time_table(FILE *stream, const BenchResult *result) {
    const ResultSummary *summary = &result->summary;
    print_statistics_header(stream);
    print_statistics_row(stream, 0, "frame", &summary->frame_ms);
    if (result->has_gpu_times)
        print_statistics_row(stream, 0, "GPU", &summary->gpu_ms);
    else
        fprintf(stream, "\n%-18s%s", "GPU", "no timestamps");
    for (size_t i = 0; result->pass_count > 1 && i < result->pass_count; i++) // one pass equals the total
        print_statistics_row(stream, 2, result->passes[i].name, &result->passes[i].statistics);
    print_statistics_row(stream, 0, "CPU", &summary->cpu_ms);
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
        if (phase != PHASE_WAITING && summary->phase_ms[phase].max > 0)
            print_statistics_row(stream, 2, cpu_phase_names[phase], &summary->phase_ms[phase]);
    print_statistics_row(stream, 0, "CPU waiting", &summary->phase_ms[PHASE_WAITING]);
}

static void print_single_result(FILE *stream, const Report *report) {
    const ResultSummary *summary = &report->results->summary;
    print_time_table(stream, report->results);
    fprintf(stream, "\n\n%s fps, 1%% low %s fps, %zu stutter%s; %.0f triangles and %.0f draw%s a frame\n\n",
            format_number(1000 / summary->frame_ms.mean).text,
            format_number(summary->one_percent_low_fps).text, summary->stutter_count,
            get_plural_suffix(summary->stutter_count), summary->mean_triangle_count, summary->mean_draw_count,
            get_plural_suffix((size_t)lrint(summary->mean_draw_count)));
    print_histogram(stream, report->results);
    print_slowest_frame(stream, report);
}

// ---- One result for each controller ----

static void print_controller_table(FILE *stream, const Report *report) {
    int label_width = (int)strlen("controller");
    for (size_t i = 0; i < report->result_count; i++)
        label_width = MAX(label_width, (int)strlen(report->results[i].label));
    fprintf(stream, "%-*s%27s%20s%20s\n", label_width, "", "frame, ms", "own cost, us", "isolation, us");
    fprintf(stream, "%-*s%9s%9s%9s%11s%9s%11s%9s%12s\n", label_width, "controller", "mean", "median", "p99",
            "median", "p99", "median", "p99", "triangles");
    for (size_t i = 0; i < report->result_count; i++) {
        const ResultSummary *summary = &report->results[i].summary;
        const SummaryStatistics *controller_ms = &summary->phase_ms[PHASE_CONTROLLER];
        const SummaryStatistics *isolation_ms = &summary->phase_ms[PHASE_ISOLATION];
        bool is_isolated = isolation_ms->max > 0;
        fprintf(stream, "%-*s%9s%9s%9s%11s%9s%11s%9s%12.0f\n", label_width, report->results[i].label,
                format_number(summary->frame_ms.mean).text, format_number(summary->frame_ms.median).text,
                format_number(summary->frame_ms.p99).text, format_number(controller_ms->median * 1000).text,
                format_number(controller_ms->p99 * 1000).text,
                is_isolated ? format_number(isolation_ms->median * 1000).text : "-",
                is_isolated ? format_number(isolation_ms->p99 * 1000).text : "-",
                summary->mean_triangle_count);
    }
    print_slowest_frame(stream, report);
}

// ---- A comparison ----

static void print_differences(FILE *stream, const Report *report) {
    g_autoptr(GArray) differences = list_metadata_differences(&report->results[0], &report->results[1]);
    fputs(differences->len ? "\nWhat differs:\n" : "\nThe settings are the same.\n", stream);
    for (guint i = 0; i < differences->len; i++) {
        const MetadataDifference *difference = &g_array_index(differences, MetadataDifference, i);
        fprintf(stream, "  %-12s %s -> %s\n", difference->name, difference->a_value, difference->b_value);
    }
}

static void print_comparison(FILE *stream, const Report *report) {
    print_statistics_header(stream);
    fprintf(stream, "%12s%10s%6s%12s", "1% low fps", "stutters", "runs", "triangles");
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        print_statistics_row(stream, 0, result->label, &result->summary.frame_ms);
        fprintf(stream, "%12s%10zu%6zu%12.0f", format_number(result->summary.one_percent_low_fps).text,
                result->summary.stutter_count, result->run_count, result->summary.mean_triangle_count);
    }
    fputc('\n', stream);
    print_slowest_frame(stream, report);
    print_differences(stream, report);
    g_autofree char *headline = format_verdict_headline(report);
    g_autofree char *details = format_verdict_details(report);
    fprintf(stream, "\n%s.\n%s\n", headline, details);
}

void report_print_summary(FILE *stream, const Report *report) {
    print_overview(stream, report);
    if (report->comparison)
        print_comparison(stream, report);
    else if (report->result_count > 1)
        print_controller_table(stream, report);
    else
        print_single_result(stream, report);
}
