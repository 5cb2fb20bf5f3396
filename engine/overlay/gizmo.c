#include "overlay/gizmo.h"

#include <stdlib.h>
#include <tripod/helpers.h>

static constexpr float GIZMO_SIZE = 84;
static constexpr float AXIS_LENGTH = 30;
static constexpr float HANDLE_RADIUS = 9;
static constexpr float UP_BUTTON_WIDTH = 42;
static constexpr float UP_BUTTON_HEIGHT = 20;
static constexpr unsigned HANDLE_COUNT = 6;

// Enough for the axis colours to contrast with the backdrop on a white background.
static constexpr float BACKDROP_OPACITY = 0.9f;

typedef struct AxisHandle {
    unsigned axis;
    bool is_negative;
    tripod_vec3 view_direction;
} AxisHandle;

static int compare_back_to_front(const void *left, const void *right) {
    const AxisHandle *a = left, *b = right;
    return (a->view_direction.z > b->view_direction.z) - (a->view_direction.z < b->view_direction.z);
}

static void draw_handle(Ui *ui, Point origin, const AxisHandle *handle) {
    static constexpr Color axis_colors[] = {0xFF7B72FF, 0x8FDB6EFF, 0x6CB6FFFF};
    static const char *const labels[][2] = {{"X", "-X"}, {"Y", "-Y"}, {"Z", "-Z"}};
    Color color = axis_colors[handle->axis];
    Point center = {origin.x + (float)handle->view_direction.x * AXIS_LENGTH,
                    origin.y - (float)handle->view_direction.y * AXIS_LENGTH};
    Rect rect = rect_from_circle(center, HANDLE_RADIUS);
    // A handle that points at the eye occludes its opposite, so a click on it selects the opposite.
    bool selects_negative = handle->is_negative != (handle->view_direction.z > 0.9999);
    bool is_hovered = ui_add_action_region(ui, rect, ACTION_VIEW_X + 2 * handle->axis + selects_negative);

    if (!handle->is_negative)
        canvas_draw_line(ui->canvas, origin, center, 2, color);
    if (handle->is_negative && !is_hovered) {
        canvas_draw_disc(ui->canvas, center, HANDLE_RADIUS - 3.5f, color_multiply_alpha(COLOR_PANEL, 0.45f));
        canvas_draw_ring(ui->canvas, center, HANDLE_RADIUS - 3, 1.5f, color);
        return;
    }
    canvas_draw_disc(ui->canvas, center, HANDLE_RADIUS, is_hovered ? COLOR_TEXT : color);
    TextStyle style = text_style_with_color(TEXT_HEADING, COLOR_INVERSE_TEXT);
    canvas_draw_text(ui->canvas, rect, text_style_with_alignment(style, ALIGN_CENTER),
                     labels[handle->axis][handle->is_negative]);
}

static void draw_up_axis_button(Ui *ui, Rect rect) {
    bool is_hovered = ui_add_action_region(ui, rect, ACTION_UP_AXIS);
    canvas_draw_rect(ui->canvas, rect, rect.height / 2, is_hovered ? COLOR_CONTROL : COLOR_PANEL);
    TextStyle style = text_style_with_color(TEXT_HEADING, is_hovered ? COLOR_TEXT : COLOR_LABEL);
    canvas_draw_text(ui->canvas, rect, text_style_with_alignment(style, ALIGN_CENTER),
                     ui->desc->z_up ? "Z up" : "Y up");
    if (is_hovered)
        ui_draw_tooltip(ui, rect, "Change this model's up axis", ACTION_UP_AXIS);
}

void gizmo_draw_axes(Ui *ui, Rect *bounds) {
    if (bounds->width < 3 * GIZMO_SIZE || bounds->height < 2 * GIZMO_SIZE)
        return;
    Rect strip = rect_cut_top(bounds, GIZMO_SIZE + PANEL_MARGIN / 2);
    Point origin = {strip.x + strip.width - GIZMO_SIZE / 2, strip.y + GIZMO_SIZE / 2};
    tripod_quat world_to_view = tripod_quat_inverse(tripod_rig_pose(ui->desc->rig).orientation);
    AxisHandle handles[HANDLE_COUNT];
    for (unsigned i = 0; i < HANDLE_COUNT; i++) {
        unsigned axis = i / 2;
        bool is_negative = i % 2;
        tripod_vec3 direction =
            tripod_vec3_scale(tripod_vec3_make(axis == 0, axis == 1, axis == 2), is_negative ? -1 : 1);
        handles[i] = (AxisHandle){axis, is_negative, tripod_quat_rotate(world_to_view, direction)};
    }
    qsort(handles, HANDLE_COUNT, sizeof *handles, compare_back_to_front);
    canvas_draw_disc(ui->canvas, origin, GIZMO_SIZE / 2, color_multiply_alpha(COLOR_PANEL, BACKDROP_OPACITY));
    ui_add_hit_region(ui, (HitRegion){.kind = HIT_PANEL, .rect = rect_from_circle(origin, GIZMO_SIZE / 2)});
    for (unsigned i = 0; i < HANDLE_COUNT; i++)
        draw_handle(ui, origin, &handles[i]);
    draw_up_axis_button(ui,
                        (Rect){origin.x - GIZMO_SIZE / 2 - UP_BUTTON_WIDTH + 4,
                               strip.y + GIZMO_SIZE - UP_BUTTON_HEIGHT, UP_BUTTON_WIDTH, UP_BUTTON_HEIGHT});
}

void gizmo_draw_pivot(Ui *ui) {
    tripod_pose pose = tripod_rig_pose(ui->desc->rig);
    tripod_vec2 viewport = {ui->window_rect.width, ui->window_rect.height}, projected;
    tripod_vec3 pivot;
    if (!tripod_rig_turning(ui->desc->rig, &pivot) ||
        !tripod_pose_project(&pose, viewport, pivot, &projected))
        return;
    Point center = {(float)projected.x, (float)projected.y};
    if (!rect_contains_point(ui->window_rect, center))
        return;
    // A light marker with a dark outline is visible on any colour.
    Color outline_color = color_multiply_alpha(COLOR_PANEL, 0.7f);
    canvas_draw_ring(ui->canvas, center, 9, 3.5f, outline_color);
    canvas_draw_ring(ui->canvas, center, 8, 1.5f, COLOR_TEXT);
    canvas_draw_disc(ui->canvas, center, 2.5f, outline_color);
    canvas_draw_disc(ui->canvas, center, 1.5f, COLOR_TEXT);
}
