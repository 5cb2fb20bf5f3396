// The sections of the HTML report, in page order.
#include "bench/html_writer.h"
#include "bench/report_text.h"
#include "bench/result_diff.h"
#include "bench/svg_charts.h"

#include <math.h>

// Two consecutive sections with this class share a row.
static const char HALF_WIDTH_CLASS[] = "half-width";

static void begin_section(FILE *stream, const char *css_class, const char *title, const char *caption) {
    html_printf(stream, "<section class=\"%s\"><h2>%s</h2><p>%s</p>\n", css_class, title, caption);
}

static void end_section(FILE *stream) {
    fputs("</section>\n", stream);
}

static void begin_legend_row(FILE *stream, size_t color_index, const char *name) {
    html_printf(stream, "<tr><td><span class=\"legend color-%zu\"><i></i>%s</span></td>",
                color_index % HTML_COLOR_COUNT, name);
}

static void write_number_cells(FILE *stream, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "<td>%s</td>", format_number(values[i]).text);
}

// ---- Header and summary ----

static void write_header(FILE *stream, const Report *report) {
    const BenchResult *result = report->results;
    g_autofree char *title = g_path_get_basename(bench_result_get_metadata(result, "model", "name"));
    html_begin_page(stream, title);
    html_printf(stream, "<header><b>tripod %s</b><h1>%s</h1>",
                report->comparison ? "comparison" : "benchmark", title);
    html_printf(stream, "<p>%s &middot; %zu run%s &middot; %s &middot; %s</p></header>\n",
                bench_result_get_metadata(result, "path", "name"), result->run_count,
                get_plural_suffix(result->run_count), bench_result_get_metadata(result, "settings", "size"),
                bench_result_get_metadata(result, nullptr, "device"));
}

static void write_verdict(FILE *stream, const Report *report) {
    static const char *const css_classes[] = {[VERDICT_TOO_FEW_RUNS] = "verdict inconclusive",
                                              [VERDICT_INCONCLUSIVE] = "verdict inconclusive",
                                              [VERDICT_FASTER] = "verdict faster",
                                              [VERDICT_SLOWER] = "verdict slower"};
    const Comparison *comparison = report->comparison;
    g_autofree char *headline = format_verdict_headline(report);
    g_autofree char *details = format_verdict_details(report);
    begin_section(stream, comparison->is_regression ? "verdict regression" : css_classes[comparison->verdict],
                  headline, details);
    if (comparison->verdict != VERDICT_TOO_FEW_RUNS)
        write_interval_chart(stream, comparison);
    end_section(stream);
}

static void write_metric(FILE *stream, const char *name, double value, const char *unit) {
    html_printf(stream, "<div><dt>%s</dt><dd>%s <small>%s</small></dd></div>", name,
                format_number(value).text, unit);
}

static void write_metrics(FILE *stream, const ResultSummary *summary) {
    fputs("<dl class=\"metrics\">", stream);
    write_metric(stream, "Mean", summary->frame_ms.mean, "ms");
    write_metric(stream, "Median", summary->frame_ms.median, "ms");
    write_metric(stream, "95th percentile", summary->frame_ms.p95, "ms");
    write_metric(stream, "99th percentile", summary->frame_ms.p99, "ms");
    write_metric(stream, "Frame rate", 1000 / summary->frame_ms.mean, "fps");
    write_metric(stream, "1% low", summary->one_percent_low_fps, "fps");
    fprintf(stream, "<div><dt>Stutters</dt><dd>%zu</dd></div></dl>\n", summary->stutter_count);
}

static void write_result_table(FILE *stream, const Report *report) {
    begin_section(stream, "", "Results",
                  "Frame times are in milliseconds, and the 1% low in frames per second.");
    fputs("<table><tr><th></th><th>mean</th><th>median</th><th>p95</th><th>p99</th><th>max</th>"
          "<th>1% low</th><th>stutters</th><th>triangles</th><th>runs</th></tr>\n",
          stream);
    for (size_t i = 0; i < report->result_count; i++) {
        const ResultSummary *summary = &report->results[i].summary;
        const SummaryStatistics *frame_ms = &summary->frame_ms;
        double values[] = {frame_ms->mean, frame_ms->median, frame_ms->p95,
                           frame_ms->p99,  frame_ms->max,    summary->one_percent_low_fps};
        begin_legend_row(stream, i, report->results[i].label);
        write_number_cells(stream, values, G_N_ELEMENTS(values));
        fprintf(stream, "<td>%zu</td><td>%.0f</td><td>%zu</td></tr>\n", summary->stutter_count,
                summary->mean_triangle_count, report->results[i].run_count);
    }
    fputs("</table>", stream);
    end_section(stream);
}

static bool write_charts(FILE *stream, const Report *report) {
    begin_section(stream, "", "Frame times over the path",
                  "The line is each frame's median over the runs, and the band is its range.");
    if (!write_timeline_chart(stream, report))
        return false;
    end_section(stream);
    begin_section(stream, HALF_WIDTH_CLASS, "Distribution",
                  "All frames of all runs. The last bin also counts all slower frames.");
    write_distribution_chart(stream, report);
    end_section(stream);
    begin_section(stream, HALF_WIDTH_CLASS, "Runs",
                  "Each run's mean frame time. A slope means that the machine drifted.");
    write_run_chart(stream, report);
    end_section(stream);
    return true;
}

// ---- CPU phases and GPU passes ----

static double get_total_phase_ms(const BenchResult *result) {
    return result->summary.cpu_ms.mean + result->summary.phase_ms[PHASE_WAITING].mean;
}

static void write_stacked_bars(FILE *stream, const Report *report) {
    double max_ms = 1e-9;
    for (size_t i = 0; i < report->result_count; i++)
        max_ms = fmax(max_ms, get_total_phase_ms(&report->results[i]));
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        if (report->result_count > 1)
            html_printf(stream, "<small>%s</small>", result->label);
        fprintf(stream, "<div class=\"stacked-bar\" style=\"width:%.1f%%\">",
                get_total_phase_ms(result) * 100 / max_ms);
        for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++)
            fprintf(stream, "<i class=\"color-%u\" style=\"flex:%.3f\" title=\"%s\"></i>", phase,
                    result->summary.phase_ms[phase].mean * 1000 / max_ms, cpu_phase_names[phase]);
        fputs("</div>\n", stream);
    }
}

// A single result shows its mean, median and p99, and several show their means. `placeholder` is shown if
// `statistics` is nullptr.
static void write_statistics_cells(FILE *stream, const Report *report, const SummaryStatistics *statistics,
                                   const char *placeholder) {
    size_t cell_count = report->result_count == 1 ? 3 : 1;
    if (statistics)
        write_number_cells(stream, (double[]){statistics->mean, statistics->median, statistics->p99},
                           cell_count);
    else
        fprintf(stream, "<td colspan=\"%zu\">%s</td>", cell_count, placeholder);
}

static void write_pass_row(FILE *stream, const Report *report, const char *name) {
    html_printf(stream, "<tr><td>GPU, %s pass</td>", name);
    for (size_t i = 0; i < report->result_count; i++) {
        const GpuPass *pass = bench_result_find_pass(&report->results[i], name);
        write_statistics_cells(stream, report, pass ? &pass->statistics : nullptr, "-");
    }
    fputs("</tr>\n", stream);
}

// The total, then a row for each pass that any result has.
static void write_gpu_rows(FILE *stream, const Report *report) {
    fputs("<tr><td>GPU, all passes</td>", stream);
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        write_statistics_cells(stream, report, result->has_gpu_times ? &result->summary.gpu_ms : nullptr,
                               "no timestamps");
    }
    fputs("</tr>\n", stream);
    g_autoptr(GHashTable) written_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        for (size_t pass = 0; pass < result->pass_count; pass++)
            if (g_hash_table_add(written_names, result->passes[pass].name))
                write_pass_row(stream, report, result->passes[pass].name);
    }
}

static void write_phase_table(FILE *stream, const Report *report, const char *css_class) {
    begin_section(stream, css_class, "Phases",
                  "Milliseconds per frame. The GPU's passes run concurrently with the CPU's phases.");
    write_stacked_bars(stream, report);
    if (report->result_count == 1) {
        fputs("<table><tr><th></th><th>mean</th><th>median</th><th>p99</th>", stream);
    } else {
        fputs("<table><tr><th>mean</th>", stream);
        for (size_t i = 0; i < report->result_count; i++)
            html_printf(stream, "<th>%s</th>", report->results[i].label);
    }
    fputs("</tr>\n", stream);
    for (CpuPhase phase = 0; phase < PHASE_COUNT; phase++) {
        begin_legend_row(stream, phase, cpu_phase_names[phase]);
        for (size_t i = 0; i < report->result_count; i++)
            write_statistics_cells(stream, report, &report->results[i].summary.phase_ms[phase], "");
        fputs("</tr>\n", stream);
    }
    write_gpu_rows(stream, report);
    fputs("</table>", stream);
    end_section(stream);
}

// ---- The slowest frame and the metadata ----

static void write_slowest_frame(FILE *stream, const Report *report, const char *css_class) {
    const BenchResult *result = report_get_primary_result(report);
    g_autofree char *title = report->result_count > 1
                                 ? g_strconcat("Slowest frame of ", result->label, nullptr)
                                 : g_strdup("Slowest frame");
    g_autofree char *caption = format_slowest_frame(result);
    g_autofree char *base64 = g_base64_encode(report->png, report->png_size);
    begin_section(stream, css_class, title, caption);
    fprintf(stream, "<img alt=\"The slowest frame\" src=\"data:image/png;base64,%s\">", base64);
    html_printf(stream, "<code>%s</code>", result->view_command);
    end_section(stream);
}

static void write_differences(FILE *stream, const Report *report, const char *css_class) {
    g_autoptr(GArray) differences = list_metadata_differences(&report->results[0], &report->results[1]);
    begin_section(stream, css_class, "What differs",
                  differences->len ? "All other settings are the same." : "The settings are the same.");
    fputs("<table class=\"text-table\">", stream);
    if (differences->len > 0)
        fputs("<tr><th></th><th>A</th><th>B</th></tr>\n", stream);
    for (guint i = 0; i < differences->len; i++) {
        const MetadataDifference *difference = &g_array_index(differences, MetadataDifference, i);
        html_printf(stream, "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n", difference->name,
                    difference->a_value, difference->b_value);
    }
    fputs("</table>", stream);
    end_section(stream);
}

static void write_metadata(FILE *stream, const Report *report) {
    const BenchResult *result = report->results;
    begin_section(stream, "", report->comparison ? "Set-up of A" : "Set-up", "The workload and the device.");
    fputs("<table class=\"text-table\">", stream);
    g_autoptr(GArray) rows = list_overview_rows(report);
    for (guint i = 0; i < rows->len; i++) {
        const OverviewRow *row = &g_array_index(rows, OverviewRow, i);
        html_printf(stream, "<tr><td>%s</td><td>%s</td></tr>\n", row->name, row->text);
    }
    html_printf(stream, "<tr><td>Driver</td><td>%s; Vulkan %s</td></tr>\n",
                bench_result_get_metadata(result, nullptr, "driver"),
                bench_result_get_metadata(result, nullptr, "vulkan"));
    html_printf(stream, "<tr><td>Hashes</td><td>model %.16s, path %.16s</td></tr>\n",
                bench_result_get_metadata(result, "model", "hash"),
                bench_result_get_metadata(result, "path", "hash"));
    html_printf(stream, "<tr><td>Version</td><td>tripod %s</td></tr></table>",
                bench_result_get_metadata(result, nullptr, "version"));
    end_section(stream);
}

bool report_write_html(FILE *stream, const Report *report) {
    write_header(stream, report);
    if (report->comparison)
        write_verdict(stream, report);
    if (report->result_count > 1)
        write_result_table(stream, report);
    else
        write_metrics(stream, &report->results->summary);
    if (!write_charts(stream, report))
        return false;

    // A table with a column for each controller needs the full width.
    const char *css_class = report->result_count > 2 ? "" : HALF_WIDTH_CLASS;
    write_phase_table(stream, report, css_class);
    if (report->png)
        write_slowest_frame(stream, report, css_class);
    if (report->comparison)
        write_differences(stream, report, report->png ? "" : css_class);
    write_metadata(stream, report);
    html_end_page(stream);
    return true;
}
