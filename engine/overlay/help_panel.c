#include "overlay/help_panel.h"

#include "base/text.h"

#include <math.h>

static constexpr float ROW_HEIGHT = 23;
static constexpr unsigned MAX_ROW_KEYS = 12;
static constexpr unsigned MAX_ENTRY_ACTIONS = 4;
static constexpr unsigned MAX_SUMMARY_LINES = 2;

typedef struct HelpRow {
    const char *label;
    bool is_heading;
    char key_labels[MAX_ROW_KEYS][48];
    unsigned key_count;
    unsigned gesture_count; // the leading keys that describe pointer input
} HelpRow;

typedef struct ActionList {
    unsigned count;
    Action items[MAX_ENTRY_ACTIONS];
} ActionList;

// An entry without actions is a heading.
typedef struct HelpEntry {
    const char *label;
    ActionList actions;
} HelpEntry;

static const HelpEntry animation_entries[] = {
    {"ANIMATION", {}},
    {"Pause, play", {1, {ACTION_PAUSE}}},
    {"Step back, forward", {2, {ACTION_STEP_BACK, ACTION_STEP_FORWARD}}},
    {"Slower, faster", {2, {ACTION_SLOWER, ACTION_FASTER}}},
    {"Next, previous clip", {2, {ACTION_NEXT_CLIP, ACTION_PREVIOUS_CLIP}}},
};

static const HelpEntry variant_entries[] = {{"MATERIALS", {}}, {"Next variant", {1, {ACTION_NEXT_VARIANT}}}};

static const HelpEntry common_entries[] = {
    {"CAMERA", {}},
    {"Next, previous controller", {2, {ACTION_NEXT_CONTROLLER, ACTION_PREVIOUS_CONTROLLER}}},
    {"Home, fit", {2, {ACTION_HOME, ACTION_FIT}}},
    {"View along an axis", {3, {ACTION_VIEW_X, ACTION_VIEW_Y, ACTION_VIEW_Z}}},
    {"From the far side", {3, {ACTION_VIEW_MINUS_X, ACTION_VIEW_MINUS_Y, ACTION_VIEW_MINUS_Z}}},
    {"Isometric, orthographic", {2, {ACTION_ISOMETRIC, ACTION_ORTHOGRAPHIC}}},
    {"Y up, Z up", {1, {ACTION_UP_AXIS}}},
    {"Add, remove bookmark", {2, {ACTION_ADD_BOOKMARK, ACTION_REMOVE_BOOKMARK}}},
    {"Previous, next bookmark", {2, {ACTION_PREVIOUS_BOOKMARK, ACTION_NEXT_BOOKMARK}}},
    {"Capture, release pointer", {2, {ACTION_CAPTURE_POINTER, ACTION_RELEASE_POINTER}}},
    {"VIEWER", {}},
    {"Grid", {1, {ACTION_GRID}}},
    {"Edges, wireframe", {1, {ACTION_STYLE}}},
    {"Help, parameters, frame times", {3, {ACTION_HELP, ACTION_PARAMETERS, ACTION_FRAME_TIMES}}},
    {"Hide the overlay", {1, {ACTION_HIDE_OVERLAY}}},
    {"Previous, next file", {2, {ACTION_PREVIOUS_FILE, ACTION_NEXT_FILE}}},
    {"Copy the view", {1, {ACTION_COPY_VIEW}}},
    {"Screenshot", {1, {ACTION_SCREENSHOT}}},
    {"Quit", {1, {ACTION_QUIT}}},
};

// The actions that produce each axis input of a tripod_hint.
static const struct {
    uint32_t input;
    ActionList actions;
} axis_inputs[] = {
    {TRIPOD_USES_MOVE_Z, {2, {ACTION_MOVE_FORWARD, ACTION_MOVE_BACK}}},
    {TRIPOD_USES_MOVE_X, {2, {ACTION_MOVE_LEFT, ACTION_MOVE_RIGHT}}},
    {TRIPOD_USES_MOVE_Y, {2, {ACTION_MOVE_DOWN, ACTION_MOVE_UP}}},
    {TRIPOD_USES_LOOK, {4, {ACTION_LOOK_LEFT, ACTION_LOOK_UP, ACTION_LOOK_DOWN, ACTION_LOOK_RIGHT}}},
};

// ---- Building the rows ----

// Ignores nullptr.
static void add_key(HelpRow *row, const char *label) {
    if (label && row->key_count < MAX_ROW_KEYS)
        g_utf8_strncpy(row->key_labels[row->key_count++], label, 32);
}

static void add_action_keys(const Ui *ui, HelpRow *row, ActionList actions) {
    for (unsigned i = 0; i < actions.count; i++) {
        g_autofree char *label = ui_get_action_key_label(ui, actions.items[i]);
        add_key(row, label);
    }
}

// An action that is bound to "Mouse Left", with the gesture "drag", adds "Left drag".
static void add_gesture(const Ui *ui, HelpRow *row, Action action, const char *gesture) {
    g_autofree char *key_label = ui_get_action_key_label(ui, action);
    if (!key_label)
        return;
    g_autoptr(GString) label = g_string_new(key_label);
    g_string_replace(label, "Mouse ", "", 1);
    g_string_append_printf(label, " %s", gesture);
    add_key(row, label->str);
}

static HelpRow make_hint_row(const Ui *ui, const tripod_hint *hint) {
    HelpRow row = {.label = hint->effect};
    add_key(&row, hint->modifiers & TRIPOD_CONTROL ? "Ctrl" : nullptr);
    add_key(&row, hint->modifiers & TRIPOD_ALT ? "Alt" : nullptr);
    add_key(&row, hint->modifiers & TRIPOD_SHIFT ? "Shift" : nullptr);
    for (unsigned button = 0; button <= ACTION_DRAG_RIGHT - ACTION_DRAG_LEFT; button++)
        if (hint->inputs & TRIPOD_USES_LEFT_DRAG << button)
            add_gesture(ui, &row, ACTION_DRAG_LEFT + button, "drag");
    add_key(&row, hint->inputs & TRIPOD_USES_WHEEL ? "Wheel" : nullptr);
    if (hint->inputs & TRIPOD_USES_CAPTURE)
        add_gesture(ui, &row, ACTION_CAPTURE_POINTER, "and move");
    row.gesture_count = row.key_count;
    for (size_t i = 0; i < G_N_ELEMENTS(axis_inputs); i++)
        if (hint->inputs & axis_inputs[i].input)
            add_action_keys(ui, &row, axis_inputs[i].actions);
    return row;
}

static float get_keys_width(const Ui *ui, const HelpRow *row, unsigned begin, unsigned end) {
    float width = 0;
    for (unsigned i = begin; i < end; i++)
        width += ui_get_key_cap_width(ui, row->key_labels[i]);
    return width;
}

// Keys that do not fit beside the label wrap to further rows; those after the gestures wrap as a group. A row
// with no bound key is omitted.
static void append_wrapped_row(const Ui *ui, GArray *rows, const HelpRow *row, float width) {
    g_autofree char *label = text_sanitize(row->label, false);
    HelpRow line = {.label = row->label, .is_heading = row->is_heading};
    float free_width = width - fminf(canvas_get_text_width(ui->canvas, TEXT_BODY, label) + 12, width * 0.7f);
    for (unsigned i = 0; i < row->key_count; i++) {
        unsigned group_end = i == row->gesture_count ? row->key_count : i + 1;
        if (line.key_count && get_keys_width(ui, row, i, group_end) > free_width) {
            g_array_append_val(rows, line);
            line = (HelpRow){.label = ""};
            free_width = width;
        }
        free_width -= ui_get_key_cap_width(ui, row->key_labels[i]);
        add_key(&line, row->key_labels[i]);
    }
    if (line.key_count || line.is_heading)
        g_array_append_val(rows, line);
}

static void append_entries(const Ui *ui, GArray *rows, const HelpEntry *entries, size_t entry_count,
                           float width) {
    for (size_t i = 0; i < entry_count; i++) {
        HelpRow row = {.label = entries[i].label, .is_heading = entries[i].actions.count == 0};
        add_action_keys(ui, &row, entries[i].actions);
        append_wrapped_row(ui, rows, &row, width);
    }
}

static GArray *build_rows(const Ui *ui, float width) {
    GArray *rows = g_array_new(false, false, sizeof(HelpRow));
    for (const tripod_hint *hint = ui->controller->hints; hint->effect; hint++) {
        HelpRow row = make_hint_row(ui, hint);
        append_wrapped_row(ui, rows, &row, width);
    }
    for (Action action = ACTION_COUNT; action < action_get_count(ui->controller); action++) {
        HelpRow row = {.label = ui->controller->actions[action - ACTION_COUNT].label};
        add_action_keys(ui, &row, (ActionList){1, {action}});
        append_wrapped_row(ui, rows, &row, width);
    }
    if (!(ui->controller->traits & TRIPOD_FIRST_PERSON)) {
        HelpRow row = {.label = "Pick the pivot"};
        add_gesture(ui, &row, ACTION_DRAG_LEFT, "double click");
        append_wrapped_row(ui, rows, &row, width);
    }
    const PlaybackDesc *playback = &ui->desc->playback;
    if (playback_desc_has_clips(playback))
        append_entries(ui, rows, animation_entries, G_N_ELEMENTS(animation_entries), width);
    if (playback->asset && playback->asset->variant_count > 0)
        append_entries(ui, rows, variant_entries, G_N_ELEMENTS(variant_entries), width);
    append_entries(ui, rows, common_entries, G_N_ELEMENTS(common_entries), width);
    return rows;
}

// ---- Drawing ----

static void draw_heading(Ui *ui, Rect rect, const char *label) {
    rect.y += 3;
    float text_width = canvas_get_text_width(ui->canvas, TEXT_HEADING, label) + 8;
    canvas_draw_text(ui->canvas, rect, TEXT_HEADING, label);
    canvas_draw_rect(ui->canvas,
                     (Rect){rect.x + text_width, rect_get_center(rect).y, rect.width - text_width, 1}, 0,
                     COLOR_CONTROL);
}

static void draw_row(Ui *ui, Rect rect, const HelpRow *row) {
    if (row->is_heading) {
        draw_heading(ui, rect, row->label);
        return;
    }
    for (unsigned i = row->key_count; i-- > 0;)
        ui_draw_key_cap(ui, &rect, row->key_labels[i]);
    ui_draw_untrusted_text(ui, rect, text_style_with_color(TEXT_BODY, COLOR_LABEL), row->label);
}

float help_panel_draw(Ui *ui, Rect bounds, float *scroll_offset) {
    float width = fminf(HELP_PANEL_WIDTH, bounds.width), body_width = width - 2 * PANEL_PADDING_X;
    g_autofree char *summary = text_sanitize(ui->controller->summary, false);
    unsigned summary_line_count =
        ui_count_wrapped_lines(ui, body_width, TEXT_CAPTION, summary, MAX_SUMMARY_LINES);
    float summary_height = (float)summary_line_count * LINE_HEIGHT + 6;
    float fixed_height = 2 * PANEL_PADDING_Y + ROW_HEIGHT + summary_height;
    if (bounds.height < fixed_height + ROW_HEIGHT || body_width < HELP_PANEL_WIDTH / 2)
        return 0;

    g_autoptr(GArray) rows = build_rows(ui, body_width);
    size_t visible_count = MIN(rows->len, (size_t)((bounds.height - fixed_height) / ROW_HEIGHT));
    Rect panel = {bounds.x, bounds.y, width, fixed_height + (float)visible_count * ROW_HEIGHT};
    ui_begin_panel(ui, panel, PANEL_CORNER_RADIUS, scroll_offset);
    Rect body = rect_inset(panel, PANEL_PADDING_X, PANEL_PADDING_Y);
    canvas_draw_text(ui->canvas, rect_cut_top(&body, ROW_HEIGHT), TEXT_TITLE, ui->controller->name);
    ui_draw_wrapped_text(ui, rect_cut_top(&body, summary_height), TEXT_CAPTION, summary, MAX_SUMMARY_LINES);
    size_t first = ui_scroll_rows(ui, body, rows->len, visible_count);
    for (size_t i = first; i < first + visible_count; i++)
        draw_row(ui, rect_cut_top(&body, ROW_HEIGHT), &g_array_index(rows, HelpRow, i));
    return width;
}
