#include "overlay/progress_bar.h"

#include <math.h>

static constexpr float MAX_WIDTH = 320;
static constexpr float HEIGHT = 58;
static constexpr float PERCENTAGE_WIDTH = 44;

void progress_bar_draw(Ui *ui, Rect bounds) {
    float width = fminf(MAX_WIDTH, bounds.width);
    float y = ui->desc->has_scene ? bounds.y + bounds.height - HEIGHT
                                  : rect_get_center(ui->window_rect).y - HEIGHT / 2;
    Rect panel = {floorf(rect_get_center(bounds).x - width / 2), floorf(y), width, HEIGHT};
    ui_begin_panel(ui, panel, PANEL_CORNER_RADIUS, nullptr);

    Rect body = rect_inset(panel, PANEL_PADDING_X, PANEL_PADDING_Y), line = rect_cut_top(&body, LINE_HEIGHT);
    char percentage[16];
    g_snprintf(percentage, sizeof percentage, "%.0f%%", ui->desc->load_progress * 100);
    canvas_draw_text(ui->canvas, rect_cut_right(&line, PERCENTAGE_WIDTH),
                     text_style_with_alignment(TEXT_CAPTION, ALIGN_RIGHT), percentage);
    ui_draw_untrusted_text(ui, line, TEXT_BODY, ui->desc->loading_name);
    Rect track = {body.x, body.y + 8, body.width, 4};
    canvas_draw_rect(ui->canvas, track, 2, COLOR_SEPARATOR);
    track.width *= (float)ui->desc->load_progress;
    canvas_draw_rect(ui->canvas, track, 2, COLOR_ACCENT);
}
