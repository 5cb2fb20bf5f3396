#include "overlay/frame_time_panel.h"

#include <math.h>

static constexpr float HEADER_HEIGHT = 22;
static constexpr float PLOT_HEIGHT = 52;
static constexpr float PLOT_MARGIN = 6;
static constexpr float LEGEND_INDENT = 11;
static constexpr float MIN_PANEL_HEIGHT =
    2 * PANEL_PADDING_Y + HEADER_HEIGHT + PLOT_HEIGHT + 2 * PLOT_MARGIN + LINE_HEIGHT;
static constexpr unsigned MEAN_SAMPLE_COUNT = 20;
static constexpr Color CPU_COLOR = COLOR_SECONDARY_ACCENT;
static constexpr Color GPU_COLOR = COLOR_ACCENT;

// ---- History ----

// Returns MAX_GPU_SCOPES if the table is full.
static unsigned find_or_add_scope(FrameHistory *history, const char *name) {
    unsigned index = 0;
    while (index < history->scope_count && strcmp(history->scope_names[index], name) != 0)
        index++;
    if (index == history->scope_count && index < MAX_GPU_SCOPES)
        history->scope_names[history->scope_count++] = name;
    return index;
}

void frame_history_add(FrameHistory *history, const FrameStats *stats) {
    if (history->sample_count == FRAME_HISTORY_CAPACITY)
        memmove(history->samples, history->samples + 1, --history->sample_count * sizeof(FrameSample));
    // This excludes idle time before the frame, and overlap with the previous frame.
    double start_time = fmax(stats->start_time, history->last_stats.completion_time);
    FrameSample sample = {.frame_ms = (float)(stats->completion_time - start_time) * 1000,
                          .cpu_ms = (float)(stats->cull_seconds + stats->record_seconds) * 1000,
                          .gpu_ms = (float)stats->gpu_seconds * 1000};
    for (uint32_t i = 0; i < stats->gpu_scope_count; i++) {
        unsigned index = find_or_add_scope(history, stats->gpu_scopes[i].name);
        if (index < MAX_GPU_SCOPES)
            sample.scope_ms[index] = (float)stats->gpu_scopes[i].seconds * 1000;
    }
    history->samples[history->sample_count++] = sample;
    history->last_stats = *stats;
}

static FrameSample compute_recent_mean(const FrameHistory *history) {
    FrameSample mean = {};
    unsigned count = MIN(history->sample_count, MEAN_SAMPLE_COUNT);
    for (unsigned i = history->sample_count - count; i < history->sample_count; i++) {
        const FrameSample *sample = &history->samples[i];
        mean.frame_ms += sample->frame_ms / (float)count;
        mean.cpu_ms += sample->cpu_ms / (float)count;
        mean.gpu_ms += sample->gpu_ms / (float)count;
        for (unsigned scope = 0; scope < history->scope_count; scope++)
            mean.scope_ms[scope] += sample->scope_ms[scope] / (float)count;
    }
    return mean;
}

// ---- Drawing ----

// The smallest of 1, 2, 5, 10, 20 ... milliseconds that is at least the 95th percentile of the frame times.
static float compute_axis_max_ms(const FrameHistory *history) {
    static constexpr float factors[] = {2, 2.5f, 2};
    float max_ms = 1;
    for (unsigned step = 0;; step++) {
        unsigned clipped_count = 0;
        for (unsigned i = 0; i < history->sample_count; i++)
            clipped_count += history->samples[i].frame_ms > max_ms;
        if (clipped_count <= history->sample_count / 20)
            return max_ms;
        max_ms *= factors[step % G_N_ELEMENTS(factors)];
    }
}

static float get_plot_y(Rect plot, float max_ms, float ms) {
    return plot.y + plot.height * (1 - CLAMP(ms / max_ms, 0, 1));
}

static void draw_plot(Ui *ui, Rect plot, const FrameHistory *history) {
    float max_ms = compute_axis_max_ms(history), bottom = plot.y + plot.height;
    float column_width = plot.width / FRAME_HISTORY_CAPACITY;
    float left = plot.x + (float)(FRAME_HISTORY_CAPACITY - history->sample_count) * column_width;
    for (unsigned i = 0; i < history->sample_count; i++) {
        float top = get_plot_y(plot, max_ms, history->samples[i].frame_ms);
        canvas_draw_rect(ui->canvas, (Rect){left + (float)i * column_width, top, column_width, bottom - top},
                         0, COLOR_SEPARATOR);
    }
    canvas_draw_rect(ui->canvas, (Rect){plot.x, plot.y, plot.width, 1}, 0, COLOR_CONTROL);
    canvas_draw_rect(ui->canvas, (Rect){plot.x, bottom, plot.width, 1}, 0, COLOR_SEPARATOR);
    for (unsigned i = 1; i < history->sample_count; i++) {
        const FrameSample *previous = &history->samples[i - 1], *sample = &history->samples[i];
        float x = left + ((float)i + 0.5f) * column_width, previous_x = x - column_width;
        if (history->last_stats.has_gpu_times)
            canvas_draw_line(ui->canvas, (Point){previous_x, get_plot_y(plot, max_ms, previous->gpu_ms)},
                             (Point){x, get_plot_y(plot, max_ms, sample->gpu_ms)}, 1.25f, GPU_COLOR);
        canvas_draw_line(ui->canvas, (Point){previous_x, get_plot_y(plot, max_ms, previous->cpu_ms)},
                         (Point){x, get_plot_y(plot, max_ms, sample->cpu_ms)}, 1.25f, CPU_COLOR);
    }
    char label[32];
    g_snprintf(label, sizeof label, "%.0f ms", max_ms);
    canvas_draw_text(ui->canvas, (Rect){plot.x, plot.y + 2, plot.width, 14},
                     (TextStyle){.size = 10, .color = COLOR_SECONDARY_TEXT}, label);
}

static void draw_header(Ui *ui, Rect rect, float frame_ms, double triangle_count) {
    char label[48];
    g_snprintf(label, sizeof label, "%.1f ms", frame_ms);
    canvas_draw_text(ui->canvas, rect, TEXT_TITLE, label);
    if (triangle_count >= 1e6)
        g_snprintf(label, sizeof label, "%.2f M triangles", triangle_count / 1e6);
    else if (triangle_count >= 1e4)
        g_snprintf(label, sizeof label, "%.0f k triangles", triangle_count / 1e3);
    else
        g_snprintf(label, sizeof label, "%.0f triangles", triangle_count);
    canvas_draw_text(ui->canvas, rect, text_style_with_alignment(TEXT_CAPTION, ALIGN_RIGHT), label);
}

static void draw_time_label(Ui *ui, Rect rect, Color text_color, const char *name, float ms) {
    char label[64];
    g_snprintf(label, sizeof label, "%s %.1f ms", name, ms);
    canvas_draw_text(ui->canvas, rect_cut_right(&rect, rect.width - LEGEND_INDENT),
                     text_style_with_color(TEXT_CAPTION, text_color), label);
}

static void draw_legend_entry(Ui *ui, Rect rect, Color line_color, const char *name, float ms) {
    canvas_draw_disc(ui->canvas, (Point){rect.x + 3, rect_get_center(rect).y}, 3, line_color);
    draw_time_label(ui, rect, COLOR_SECONDARY_TEXT, name, ms);
}

void frame_time_panel_draw(Ui *ui, Rect *bounds, const FrameHistory *history) {
    if (bounds->width < SIDE_PANEL_WIDTH || bounds->height < MIN_PANEL_HEIGHT)
        return;
    // The scopes get at most half of the spare height, which leaves some for the parameter panel.
    unsigned scope_count =
        MIN(history->scope_count, (unsigned)((bounds->height - MIN_PANEL_HEIGHT) / 2 / LINE_HEIGHT));
    Rect strip = rect_cut_bottom(bounds, MIN_PANEL_HEIGHT + (float)scope_count * LINE_HEIGHT);
    rect_cut_bottom(bounds, PANEL_MARGIN / 2);
    Rect panel = rect_cut_right(&strip, SIDE_PANEL_WIDTH);
    ui_begin_panel(ui, panel, PANEL_CORNER_RADIUS, nullptr);

    FrameSample mean = compute_recent_mean(history);
    Rect body = rect_inset(panel, PANEL_PADDING_X, PANEL_PADDING_Y);
    draw_header(ui, rect_cut_top(&body, HEADER_HEIGHT), mean.frame_ms,
                (double)history->last_stats.triangle_count);
    draw_plot(ui, rect_inset(rect_cut_top(&body, PLOT_HEIGHT + 2 * PLOT_MARGIN), 0, PLOT_MARGIN), history);
    Rect gpu_column = rect_cut_right(&body, body.width / 2);
    draw_legend_entry(ui, rect_cut_top(&body, LINE_HEIGHT), CPU_COLOR, "CPU", mean.cpu_ms);
    if (history->last_stats.has_gpu_times)
        draw_legend_entry(ui, rect_cut_top(&gpu_column, LINE_HEIGHT), GPU_COLOR, "GPU", mean.gpu_ms);
    for (unsigned i = 0; i < scope_count; i++)
        draw_time_label(ui, rect_cut_top(&gpu_column, LINE_HEIGHT), COLOR_TERTIARY_TEXT,
                        history->scope_names[i], mean.scope_ms[i]);
}
