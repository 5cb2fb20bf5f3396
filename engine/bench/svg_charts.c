#include "bench/svg_charts.h"

#include "bench/html_writer.h"
#include "bench/report_text.h"

#include <math.h>
#include <stdlib.h>

// In SVG user units.
static constexpr int FULL_WIDTH = 1020;
static constexpr int HALF_WIDTH = 480;
static constexpr int MARGIN_LEFT = 46;
static constexpr int MARGIN_RIGHT = 18;
static constexpr int MARGIN_TOP = 26;
static constexpr int MARGIN_BOTTOM = 42;

static constexpr size_t MAX_TIMELINE_BUCKETS = 480;
static constexpr size_t DISTRIBUTION_BIN_COUNT = 40;

// ---- Axes and shapes ----

typedef struct Axis {
    double min, max;
    const char *title; // nullptr hides the axis
    double min_tick_step;
} Axis;

typedef struct Plot {
    FILE *stream;
    const char *description;
    int width, height;
    Axis x, y;
} Plot;

// These two map data coordinates to SVG coordinates.
static double map_x(const Plot *plot, double value) {
    double fraction = (value - plot->x.min) / (plot->x.max - plot->x.min);
    return MARGIN_LEFT + fraction * (plot->width - MARGIN_LEFT - MARGIN_RIGHT);
}

static double map_y(const Plot *plot, double value) {
    double fraction = (plot->y.max - value) / (plot->y.max - plot->y.min);
    return MARGIN_TOP + fraction * (plot->height - MARGIN_TOP - MARGIN_BOTTOM);
}

static void draw_text(const Plot *plot, double svg_x, double svg_y, const char *anchor, const char *text) {
    html_printf(plot->stream, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", svg_x, svg_y,
                anchor, text);
}

static void draw_line(const Plot *plot, const char *css_class, double x1, double y1, double x2, double y2) {
    html_printf(plot->stream, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", css_class, map_x(plot, x1),
                map_y(plot, y1), map_x(plot, x2), map_y(plot, y2));
}

static void draw_marker(const Plot *plot, double x, double y) {
    fprintf(plot->stream, "<circle class=\"marker\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>", map_x(plot, x),
            map_y(plot, y));
}

// One element of a `points` attribute.
static void write_vertex(const Plot *plot, double x, double y) {
    fprintf(plot->stream, "%.1f,%.1f ", map_x(plot, x), map_y(plot, y));
}

static void draw_ticks(const Plot *plot, const Axis *axis, int max_interval_count) {
    double step =
        round_up_to_nice_number(fmax((axis->max - axis->min) / max_interval_count, axis->min_tick_step));
    for (int i = 0; i <= max_interval_count; i++) {
        double value = (ceil(axis->min / step - 1e-9) + i) * step;
        if (value > axis->max + step * 1e-9)
            break;
        g_autofree char *label = g_strdup_printf("%.*f", count_decimal_places(step), value);
        if (axis == &plot->x) {
            draw_text(plot, map_x(plot, value), plot->height - MARGIN_BOTTOM + 18, "middle", label);
        } else {
            draw_line(plot, "grid-line", plot->x.min, value, plot->x.max, value);
            draw_text(plot, MARGIN_LEFT - 8, map_y(plot, value) + 4, "end", label);
        }
    }
}

static void begin_plot(const Plot *plot) {
    html_printf(plot->stream,
                "<svg viewBox=\"0 0 %d %d\" style=\"min-width:%dpx\" role=\"img\" aria-label=\"%s\">\n",
                plot->width, plot->height, plot->width * 2 / 3, plot->description);
    draw_line(plot, "grid-line", plot->x.min, plot->y.min, plot->x.max, plot->y.min);
    draw_ticks(plot, &plot->x, plot->width / 60);
    draw_text(plot, (plot->width + MARGIN_LEFT - MARGIN_RIGHT) / 2.0, plot->height - 4, "middle",
              plot->x.title);
    if (plot->y.title) {
        draw_ticks(plot, &plot->y, 6);
        draw_text(plot, 0, 12, "start", plot->y.title);
    }
}

static void end_plot(const Plot *plot) {
    fputs("</svg>\n", plot->stream);
}

static void begin_series(const Plot *plot, size_t result_index) {
    fprintf(plot->stream, "\n<g class=\"color-%zu\">", result_index % HTML_COLOR_COUNT);
}

static void end_series(const Plot *plot) {
    fputs("</g>", plot->stream);
}

// ---- Timeline ----

// Consecutive frames of the path. A long path is downsampled, and keeps its extremes.
typedef struct TimelineBucket {
    double center_frame, min_ms, median_ms, max_ms;
} TimelineBucket;

// Returns the bucket count. `scratch` has `run_count` elements.
static size_t downsample_timeline(const BenchResult *result, double *scratch,
                                  TimelineBucket buckets[MAX_TIMELINE_BUCKETS]) {
    size_t bucket_count = MIN(result->frame_count, MAX_TIMELINE_BUCKETS);
    for (size_t i = 0; i < bucket_count; i++) {
        size_t first = i * result->frame_count / bucket_count,
               end = (i + 1) * result->frame_count / bucket_count;
        TimelineBucket bucket = {.center_frame = (double)(first + end - 1) / 2, .min_ms = INFINITY};
        for (size_t frame = first; frame < end; frame++) {
            SummaryStatistics frame_ms = bench_result_summarize_frame(result, frame, scratch);
            bucket.min_ms = fmin(bucket.min_ms, frame_ms.min);
            bucket.median_ms += frame_ms.median / (double)(end - first);
            bucket.max_ms = fmax(bucket.max_ms, frame_ms.max);
        }
        buckets[i] = bucket;
    }
    return bucket_count;
}

static void draw_buckets(const Plot *plot, const TimelineBucket *buckets, size_t bucket_count) {
    fputs("<polygon class=\"band\" points=\"", plot->stream);
    for (size_t i = 0; i < bucket_count; i++)
        write_vertex(plot, buckets[i].center_frame, buckets[i].max_ms);
    for (size_t i = bucket_count; i-- > 0;)
        write_vertex(plot, buckets[i].center_frame, buckets[i].min_ms);
    fputs("\"/><polyline class=\"line\" points=\"", plot->stream);
    for (size_t i = 0; i < bucket_count; i++)
        write_vertex(plot, buckets[i].center_frame, buckets[i].median_ms);
    fputs("\"/>", plot->stream);
}

static void annotate_slowest_frame(const Plot *plot, const BenchResult *result) {
    double frame = (double)(result->summary.slowest_sample_index % result->frame_count);
    double frame_ms = result->summary.frame_ms.max;
    bool is_in_right_half = frame > plot->x.max / 2;
    g_autofree char *label = g_strdup_printf("slowest, %s ms", format_number(frame_ms).text);
    draw_marker(plot, frame, frame_ms);
    draw_text(plot, map_x(plot, frame) + (is_in_right_half ? -9 : 9), map_y(plot, frame_ms) + 4,
              is_in_right_half ? "end" : "start", label);
}

bool write_timeline_chart(FILE *stream, const Report *report) {
    Plot plot = {.stream = stream,
                 .description = "Frame times along the path",
                 .width = FULL_WIDTH,
                 .height = 300,
                 .x = {.max = 1, .title = "frame of the path", .min_tick_step = 1},
                 .y = {.max = 1e-6, .title = "ms"}};
    for (size_t i = 0; i < report->result_count; i++) {
        plot.x.max = fmax(plot.x.max, (double)report->results[i].frame_count - 1);
        plot.y.max = fmax(plot.y.max, report->results[i].summary.frame_ms.max * 1.05);
    }
    begin_plot(&plot);
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        double *scratch = calloc(result->run_count, sizeof *scratch);
        if (!scratch)
            return false;
        TimelineBucket buckets[MAX_TIMELINE_BUCKETS];
        begin_series(&plot, i);
        draw_buckets(&plot, buckets, downsample_timeline(result, scratch, buckets));
        if (result == report_get_primary_result(report))
            annotate_slowest_frame(&plot, result);
        end_series(&plot);
        free(scratch);
    }
    end_plot(&plot);
    return true;
}

// ---- Distribution ----

static double get_percent_of_samples(const BenchResult *result, size_t count) {
    return 100.0 * (double)count / (double)bench_result_get_sample_count(result);
}

static void draw_bars(const Plot *plot, const BenchResult *result, const Histogram *histogram) {
    for (size_t bin = 0; bin <= histogram->bin_count; bin++) {
        if (histogram->counts[bin] == 0)
            continue;
        double start = histogram_get_bin_start(histogram, bin);
        double left = map_x(plot, start), right = map_x(plot, start + histogram->bin_width);
        double bottom = map_y(plot, 0);
        double height = fmax(bottom - map_y(plot, get_percent_of_samples(result, histogram->counts[bin])), 1);
        fprintf(plot->stream,
                "<rect class=\"bar\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"1.5\">"
                "<title>%zu frames from %.*f ms</title></rect>",
                left + 0.5, bottom - height, right - left - 1, height, histogram->counts[bin],
                count_decimal_places(histogram->bin_width), start);
    }
}

static void draw_frequency_polygon(const Plot *plot, const BenchResult *result, const Histogram *histogram) {
    fputs("<polyline class=\"line\" points=\"", plot->stream);
    for (size_t bin = 0; bin <= histogram->bin_count; bin++)
        write_vertex(plot, histogram_get_bin_start(histogram, bin) + histogram->bin_width / 2,
                     get_percent_of_samples(result, histogram->counts[bin]));
    fputs("\"/>", plot->stream);
}

void write_distribution_chart(FILE *stream, const Report *report) {
    double min_ms = INFINITY, max_ms = 0, max_percent = 0;
    for (size_t i = 0; i < report->result_count; i++) {
        min_ms = fmin(min_ms, report->results[i].summary.frame_ms.min);
        max_ms = fmax(max_ms, report->results[i].summary.frame_ms.p99);
    }
    Histogram bins = histogram_make(min_ms, max_ms, DISTRIBUTION_BIN_COUNT);
    for (size_t i = 0; i < report->result_count; i++) {
        Histogram histogram = bench_result_fill_histogram(&report->results[i], bins);
        max_percent = fmax(max_percent,
                           get_percent_of_samples(&report->results[i], histogram_get_max_count(&histogram)));
    }
    Plot plot = {.stream = stream,
                 .description = "The distribution of frame times",
                 .width = HALF_WIDTH,
                 .height = 250,
                 .x = {.min = bins.start,
                       .max = histogram_get_bin_start(&bins, bins.bin_count + 1),
                       .title = "frame time, ms"},
                 .y = {.max = max_percent * 1.05, .title = "% of frames"}};
    begin_plot(&plot);
    for (size_t i = 0; i < report->result_count; i++) {
        Histogram histogram = bench_result_fill_histogram(&report->results[i], bins);
        begin_series(&plot, i);
        if (report->result_count <= 2) // more than two overlapping bars are illegible
            draw_bars(&plot, &report->results[i], &histogram);
        else
            draw_frequency_polygon(&plot, &report->results[i], &histogram);
        end_series(&plot);
    }
    end_plot(&plot);
}

// ---- Runs and the confidence interval ----

void write_run_chart(FILE *stream, const Report *report) {
    Plot plot = {.stream = stream,
                 .description = "The mean frame time of each run",
                 .width = HALF_WIDTH,
                 .height = 250,
                 .x = {.min = 0.5, .max = 1.5, .title = "run", .min_tick_step = 1},
                 .y = {.max = 1e-6, .title = "ms"}};
    for (size_t i = 0; i < report->result_count; i++) {
        const BenchResult *result = &report->results[i];
        plot.x.max = fmax(plot.x.max, (double)result->run_count + 0.5);
        for (size_t run = 0; run < result->run_count; run++)
            plot.y.max = fmax(plot.y.max, result->run_mean_ms[run] * 1.15);
    }
    begin_plot(&plot);
    for (size_t i = 0; i < report->result_count; i++) {
        const double *mean_ms = report->results[i].run_mean_ms;
        begin_series(&plot, i);
        for (size_t run = 0; run < report->results[i].run_count; run++) {
            if (run > 0)
                draw_line(&plot, "line", (double)run, mean_ms[run - 1], (double)run + 1, mean_ms[run]);
            draw_marker(&plot, (double)run + 1, mean_ms[run]);
        }
        end_series(&plot);
    }
    end_plot(&plot);
}

void write_interval_chart(FILE *stream, const Comparison *comparison) {
    double lower = comparison->lower_bound, upper = comparison->upper_bound;
    double threshold = 1 + comparison->threshold;
    double min = fmin(lower, 1), max = fmax(upper, threshold);
    double padding = fmax(max - min, NOISE_FLOOR) * 0.12;
    Plot plot = {
        .stream = stream,
        .description = "The ratio and its confidence interval",
        .width = FULL_WIDTH,
        .height = 110,
        .x = {.min = fmax(min - padding, 0), .max = max + padding, .title = "frame time of B over A"},
        .y = {.max = 1}};
    begin_plot(&plot);
    draw_line(&plot, "reference-line", 1, 0, 1, 1.4);
    draw_text(&plot, map_x(&plot, 1) - 6, MARGIN_TOP - 6, "end", "no change");
    draw_line(&plot, "reference-line", threshold, 0, threshold, 1.4);
    draw_text(&plot, map_x(&plot, threshold) + 6, MARGIN_TOP - 6, "start", "threshold");
    draw_line(&plot, "line", lower, 0.5, upper, 0.5);
    draw_line(&plot, "line", lower, 0.35, lower, 0.65);
    draw_line(&plot, "line", upper, 0.35, upper, 0.65);
    draw_marker(&plot, comparison->ratio, 0.5);
    end_plot(&plot);
}
