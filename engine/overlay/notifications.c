#include "overlay/notifications.h"

#include "base/text.h"

#include <math.h>

static constexpr double INFO_DURATION_SECONDS = 2.5;
static constexpr double ERROR_DURATION_SECONDS = 10;
static constexpr float MAX_WIDTH = 520;
static constexpr float PADDING_Y = 8;
static constexpr float SPACING = 6;
static constexpr float ERROR_ICON_WIDTH = 16;
static constexpr unsigned MAX_LINE_COUNT = 4;

static void remove_notification(NotificationList *list, unsigned index) {
    list->count--;
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof(Notification));
}

void notifications_add(NotificationList *list, bool is_error, const char *text) {
    Notification notification = {.is_error = is_error};
    g_autofree char *sanitized = text_sanitize(text, true);
    g_strlcpy(notification.text, sanitized, sizeof notification.text);
    const char *valid_end; // truncation may have split a UTF-8 sequence
    g_utf8_validate(notification.text, -1, &valid_end);
    notification.text[valid_end - notification.text] = '\0';

    for (unsigned i = list->count; i-- > 0;) {
        const Notification *old = &list->items[i];
        if (!old->is_error || (!is_error && old->expiry_time > 0) ||
            strcmp(old->text, notification.text) == 0)
            remove_notification(list, i);
    }
    if (list->count == MAX_NOTIFICATIONS)
        remove_notification(list, 0);
    list->items[list->count++] = notification;
}

void notifications_update(NotificationList *list, double time) {
    for (unsigned i = list->count; i-- > 0;) {
        Notification *notification = &list->items[i];
        if (notification->expiry_time == 0)
            notification->expiry_time =
                time + (notification->is_error ? ERROR_DURATION_SECONDS : INFO_DURATION_SECONDS);
        if (notification->expiry_time <= time)
            remove_notification(list, i);
    }
}

double notifications_get_next_expiry_time(const NotificationList *list) {
    double time = INFINITY;
    for (unsigned i = 0; i < list->count; i++)
        time = fmin(time, list->items[i].expiry_time);
    return time;
}

// Elides the start of the first line until that fits, since a long path precedes the cause of an error. Free
// the result with g_free.
static char *elide_first_line(const Ui *ui, float width, const char *text) {
    constexpr long STEP_LENGTH = 16; // in characters
    const char *end = strchrnul(text, '\n');
    for (const char *start = text;; start = g_utf8_offset_to_pointer(start, STEP_LENGTH)) {
        g_autofree char *line =
            g_strdup_printf("%s%.*s", start > text ? "\u2026" : "", (int)(end - start), start);
        if (g_utf8_strlen(start, end - start) <= STEP_LENGTH ||
            ui_count_wrapped_lines(ui, width, TEXT_BODY, line, MAX_LINE_COUNT + 1) <= MAX_LINE_COUNT)
            return g_strconcat(line, end, nullptr);
    }
}

// At the top centre of `*bounds`, from which it cuts its height.
static void draw_notification(Ui *ui, Rect *bounds, const Notification *notification) {
    float indent = notification->is_error ? ERROR_ICON_WIDTH : 0;
    float width = fminf(MAX_WIDTH, bounds->width) - 2 * PANEL_PADDING_X - indent;
    g_autofree char *text = elide_first_line(ui, width, notification->text);
    unsigned line_count = ui_count_wrapped_lines(ui, width, TEXT_BODY, text, MAX_LINE_COUNT);
    if (line_count == 1)
        width = fminf(width, canvas_get_text_width(ui->canvas, TEXT_BODY, text) + 1);
    Rect body = {floorf(rect_get_center(*bounds).x - (width + indent) / 2), bounds->y + PADDING_Y,
                 width + indent, (float)line_count * LINE_HEIGHT};

    Rect panel = rect_inset(body, -PANEL_PADDING_X, -PADDING_Y);
    ui_begin_panel(ui, panel, line_count == 1 ? panel.height / 2 : PANEL_CORNER_RADIUS, nullptr);
    ui_add_hit_region(ui, (HitRegion){.kind = HIT_NOTIFICATION, .rect = panel});
    if (notification->is_error)
        canvas_draw_disc(ui->canvas, (Point){body.x + 4, body.y + LINE_HEIGHT / 2}, 4, COLOR_ERROR);
    ui_draw_wrapped_text(ui, rect_cut_right(&body, width), TEXT_BODY, text, MAX_LINE_COUNT);
    rect_cut_top(bounds, panel.height + SPACING);
}

void notifications_draw(Ui *ui, Rect bounds, float preferred_min_x, const NotificationList *list,
                        bool errors_only) {
    float centered_min_x = fmaxf(rect_get_center(bounds).x - MAX_WIDTH / 2, bounds.x);
    float remaining_width = bounds.x + bounds.width - preferred_min_x;
    if (preferred_min_x > centered_min_x && remaining_width > MAX_WIDTH / 2)
        bounds = (Rect){preferred_min_x, bounds.y, fminf(remaining_width, MAX_WIDTH), bounds.height};
    for (unsigned i = 0; i < list->count; i++)
        if (list->items[i].is_error || !errors_only)
            draw_notification(ui, &bounds, &list->items[i]);
}
