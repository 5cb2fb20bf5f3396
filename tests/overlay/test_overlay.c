#include "check.h"
#include "overlay/canvas.h"
#include "overlay/frame_time_panel.h"
#include "overlay_fixture.h"

static int set_up(void **state) {
    *state = overlay_fixture_create();
    return 0;
}

static int tear_down(void **state) {
    overlay_fixture_destroy(*state);
    return 0;
}

static OverlayResult move_pointer(OverlayFixture *fixture, double x, double y, Event *replacement) {
    return overlay_handle_event(fixture->overlay, &(Event){.kind = EVENT_CURSOR, .point = {x, y}},
                                replacement);
}

static OverlayResult send_left_button(OverlayFixture *fixture, EventKind kind, Event *replacement) {
    return overlay_handle_event(fixture->overlay, &(Event){.kind = kind, .code = MOUSE_LEFT}, replacement);
}

// Returns the result of the press.
static OverlayResult click_at(OverlayFixture *fixture, double x, double y) {
    Event replacement;
    update_layout(fixture);
    move_pointer(fixture, x, y, &replacement);
    OverlayResult result = send_left_button(fixture, EVENT_PRESS, &replacement);
    send_left_button(fixture, EVENT_RELEASE, &replacement);
    return result;
}

static bool is_glyph(const OverlayShape *shape) {
    return shape->texel[0] >= 0;
}

static unsigned count_glyphs(const OverlayBatch *batch) {
    unsigned count = 0;
    for (uint32_t i = 0; i < batch->shape_count; i++)
        count += is_glyph(&batch->shapes[i]);
    return count;
}

// ---- Input ----

static void toolbar_emits_controllers_and_panels_at_each_scale(void **state) {
    OverlayFixture *fixture = *state;
    for (int scale = 1; scale <= 2; scale++) {
        fixture->desc.scale = (float)scale;
        update_layout(fixture);
        g_autoptr(GString) names = g_string_new(nullptr);
        for (int x = 0; x < 1280; x++) {
            Event replacement;
            move_pointer(fixture, x, 720 - 30 * scale, &replacement);
            OverlayResult result = send_left_button(fixture, EVENT_PRESS, &replacement);
            if (result == OVERLAY_REPLACED && !g_str_has_suffix(names->str, replacement.text))
                g_string_append_printf(names, " %s", replacement.text);
            assert_int_equal(send_left_button(fixture, EVENT_RELEASE, &replacement) == OVERLAY_IGNORED,
                             result == OVERLAY_IGNORED);
        }
        assert_string_equal(names->str, " orbit fps focus help parameters frame-times");
    }
}

static void drag_goes_to_receiver_of_press(void **state) {
    OverlayFixture *fixture = *state;
    Event replacement;
    open_all_panels(fixture);
    move_pointer(fixture, 640, 300, &replacement);
    assert_int_equal(send_left_button(fixture, EVENT_PRESS, &replacement), OVERLAY_IGNORED);
    assert_int_equal(move_pointer(fixture, 1100, 171, &replacement), OVERLAY_IGNORED);
    assert_int_equal(send_left_button(fixture, EVENT_RELEASE, &replacement), OVERLAY_IGNORED);

    assert_int_equal(send_left_button(fixture, EVENT_PRESS, &replacement), OVERLAY_REPLACED);
    assert_string_equal(replacement.text, "orbit.sensitivity");
    assert_between(replacement.value, 0.02, 0.2);
    assert_int_equal(move_pointer(fixture, 640, 300, &replacement), OVERLAY_REPLACED);
    assert_true(replacement.kind == EVENT_SET && replacement.value == 0.01);
    assert_int_equal(send_left_button(fixture, EVENT_RELEASE, &replacement), OVERLAY_CONSUMED);
    assert_int_equal(move_pointer(fixture, 641, 300, &replacement), OVERLAY_IGNORED);
}

static void events_are_ignored_while_hidden_or_pointer_is_captured(void **state) {
    OverlayFixture *fixture = *state;
    Event replacement, scroll = {.kind = EVENT_SCROLL, .value = 1};
    open_all_panels(fixture);
    move_pointer(fixture, 100, 100, &replacement);
    assert_int_equal(overlay_handle_event(fixture->overlay, &scroll, &replacement), OVERLAY_CONSUMED);
    fixture->desc.is_pointer_captured = true;
    update_layout(fixture);
    assert_int_equal(overlay_handle_event(fixture->overlay, &scroll, &replacement), OVERLAY_IGNORED);
    fixture->desc.is_pointer_captured = false;
    overlay_handle_action(fixture->overlay, ACTION_HIDE_OVERLAY);
    update_layout(fixture);
    assert_int_equal(fixture->batch.shape_count, 0);
    assert_int_equal(overlay_handle_event(fixture->overlay, &scroll, &replacement), OVERLAY_IGNORED);
}

static void clicks_are_consumed_and_dismiss_notifications(void **state) {
    OverlayFixture *fixture = *state;
    overlay_add_notification(fixture->overlay, true, "Error");
    fixture->desc.loading_name = "model.obj";
    assert_int_equal(click_at(fixture, 640, 630), OVERLAY_CONSUMED); // the progress bar
    assert_int_equal(click_at(fixture, 1224, 56), OVERLAY_CONSUMED); // the gizmo's origin
    assert_int_equal(click_at(fixture, 640, 30), OVERLAY_CONSUMED);
    assert_int_equal(click_at(fixture, 640, 30), OVERLAY_IGNORED);
}

// ---- Layout ----

static void layout_changes_only_with_its_inputs(void **state) {
    OverlayFixture *fixture = *state;
    Event replacement;
    open_all_panels(fixture);
    move_pointer(fixture, 640, 300, &replacement);
    assert_false(update_layout(fixture));
    assert_true(isinf(overlay_get_next_change_time(fixture->overlay)));

    bindings_set(fixture->bindings, "grid", (ChordList){{{KEY_N, 0}}, 1});
    assert_true(update_layout(fixture));
    g_strlcpy(fixture->key_layout.labels[KEY_W], "z", sizeof fixture->key_layout.labels[KEY_W]);
    assert_true(update_layout(fixture));
}

static void notifications_expire_and_success_replaces_displayed_errors(void **state) {
    OverlayFixture *fixture = *state;
    uint32_t shape_count = fixture->batch.shape_count;
    unsigned glyph_count = count_glyphs(&fixture->batch);
    overlay_add_notification(fixture->overlay, true, "Error");
    assert_true(update_layout(fixture));
    fixture->desc.time = overlay_get_next_change_time(fixture->overlay);
    assert_true(update_layout(fixture));
    assert_int_equal(fixture->batch.shape_count, shape_count);
    assert_true(isinf(overlay_get_next_change_time(fixture->overlay)));

    overlay_add_notification(fixture->overlay, true, "Error");
    update_layout(fixture);
    overlay_add_notification(fixture->overlay, false, "OK");
    update_layout(fixture);
    assert_int_equal(count_glyphs(&fixture->batch), glyph_count + strlen("OK"));
}

static void narrow_window_shows_most_recently_opened_panel(void **state) {
    OverlayFixture *fixture = *state;
    fixture->desc.width = 560;
    open_all_panels(fixture);
    assert_int_equal(click_at(fixture, 30, 300), OVERLAY_IGNORED);
    assert_int_equal(click_at(fixture, 540, 300), OVERLAY_CONSUMED);
    overlay_handle_action(fixture->overlay, ACTION_HELP);
    assert_int_equal(click_at(fixture, 30, 300), OVERLAY_CONSUMED);
    assert_int_equal(click_at(fixture, 540, 300), OVERLAY_IGNORED);
    fixture->desc.width = 800;
    assert_int_equal(click_at(fixture, 30, 300), OVERLAY_CONSUMED);
    assert_int_equal(click_at(fixture, 780, 300), OVERLAY_CONSUMED);
}

static void long_error_is_centered_and_elided_at_start(void **state) {
    OverlayFixture *fixture = *state;
    g_autofree char *path = g_strnfill(1500, 'x'), *text = g_strconcat(path, ": line 1", nullptr);
    fixture->desc.width = 400;
    fixture->desc.has_scene = false;
    overlay_add_notification(fixture->overlay, true, text);
    update_layout(fixture);
    const OverlayShape *shapes = fixture->batch.shapes, *widest = shapes;
    for (uint32_t i = 0; i < fixture->batch.shape_count; i++)
        widest = shapes[i].half_size[0] > widest->half_size[0] ? &shapes[i] : widest;
    assert_between(widest->center[0], 199, 201);
    // A digit is taller than an x or an ellipsis.
    assert_between(2 * shapes[fixture->batch.shape_count - 1].half_size[1], 9, 13);
}

static void assert_glyph_is_pixel_aligned(const OverlayBatch *batch, const OverlayShape *glyph) {
    for (int axis = 0; axis < 2; axis++) {
        float edge = glyph->center[axis] - glyph->half_size[axis];
        assert_true(edge == floorf(edge));
        assert_between(glyph->texel[axis] + 2 * glyph->half_size[axis], 1, batch->atlas_width);
    }
}

static void glyphs_are_pixel_aligned_for_random_text_size_and_scale(void **state) {
    OverlayFixture *fixture = *state;
    g_autoptr(GRand) generator = g_rand_new_with_seed(1);
    open_all_panels(fixture);
    for (int iteration = 0; iteration < 40; iteration++) {
        char bytes[700] = {};
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)g_rand_int_range(generator, 1, 256);
        overlay_add_notification(fixture->overlay, true, bytes);
        overlay_add_frame_stats(
            fixture->overlay, &(FrameStats){.completion_time = iteration * iteration, .has_gpu_times = true});
        fixture->desc.loading_name = bytes;
        fixture->desc.width = (uint32_t)g_rand_int_range(generator, 0, 50 * iteration + 1);
        fixture->desc.height = (uint32_t)g_rand_int_range(generator, 0, 1500);
        fixture->desc.scale = (float)g_rand_int_range(generator, 2, 13) / 4;
        update_layout(fixture);
        for (uint32_t i = 0; i < fixture->batch.shape_count; i++) {
            const OverlayShape *shape = &fixture->batch.shapes[i];
            assert_true(
                isfinite(shape->center[0] + shape->center[1] + shape->half_size[0] + shape->half_size[1]));
            if (is_glyph(shape))
                assert_glyph_is_pixel_aligned(&fixture->batch, shape);
        }
    }
}

TEST(long_text_is_truncated_with_ellipsis) {
    Error error;
    Canvas *canvas = canvas_create(&error);
    require(canvas);
    canvas_begin(canvas, 1);
    canvas_draw_text(canvas, (Rect){0, 0, 60, 20}, (TextStyle){.size = 13, .color = 0xFF},
                     "much too long for this rectangle");
    OverlayBatch batch = canvas_get_batch(canvas);
    const OverlayShape *last = &batch.shapes[batch.shape_count - 1];
    assert_between(last->center[0] + last->half_size[0], 45, 61);
    assert_between(2 * last->half_size[1], 1, 4); // the height of an ellipsis
    canvas_destroy(canvas);
}

// ---- Frame times ----

TEST(frame_history_matches_gpu_scopes_by_name) {
    FrameHistory history = {};
    frame_history_add(
        &history, &(FrameStats){.gpu_scope_count = 2, .gpu_scopes = {{"scene", 0.004}, {"overlay", 0.001}}});
    frame_history_add(&history,
                      &(FrameStats){.gpu_scope_count = 2, .gpu_scopes = {{"cull", 0.002}, {"scene", 0.003}}});
    assert_int_equal(history.scope_count, 3);
    assert_string_equal(history.scope_names[2], "cull");
    const float expected_ms[] = {3, 0, 2};
    for (unsigned i = 0; i < history.scope_count; i++)
        assert_near(history.samples[1].scope_ms[i], expected_ms[i], 1e-5);
}

static void frame_time_panel_lists_gpu_scopes(void **state) {
    OverlayFixture *fixture = *state;
    overlay_handle_action(fixture->overlay, ACTION_FRAME_TIMES);
    FrameStats stats = {.has_gpu_times = true};
    overlay_add_frame_stats(fixture->overlay, &stats);
    update_layout(fixture);
    unsigned glyph_count = count_glyphs(&fixture->batch);
    stats.gpu_scopes[stats.gpu_scope_count++] = (GpuScopeTime){"scene", 0.004};
    overlay_add_frame_stats(fixture->overlay, &stats);
    update_layout(fixture);
    assert_int_equal(count_glyphs(&fixture->batch), glyph_count + strlen("scene2.0ms"));
}

// ---- Contrast ----

static double get_luminance(const uint8_t color[4]) {
    return 0.2126 * pow(color[0] / 255.0, 2.2) + 0.7152 * pow(color[1] / 255.0, 2.2) +
           0.0722 * pow(color[2] / 255.0, 2.2);
}

static double get_contrast_ratio(double a, double b) {
    return (fmax(a, b) + 0.05) / (fmin(a, b) + 0.05);
}

// Blends the filled, axis-aligned shapes among the first `shape_count` that cover `point`, ignoring corner
// radii.
static double composite_luminance(const OverlayBatch *batch, uint32_t shape_count, const float point[2],
                                  double background) {
    double luminance = background;
    for (const OverlayShape *shape = batch->shapes; shape < batch->shapes + shape_count; shape++)
        if (!is_glyph(shape) && shape->outline == 0 && shape->axis[0] == 1 &&
            fabsf(point[0] - shape->center[0]) < shape->half_size[0] &&
            fabsf(point[1] - shape->center[1]) < shape->half_size[1])
            luminance += (get_luminance(shape->color) - luminance) * shape->color[3] / 255;
    return luminance;
}

static void text_and_axes_contrast_on_black_and_white(void **state) {
    OverlayFixture *fixture = *state;
    open_all_panels(fixture);
    const OverlayBatch *batch = &fixture->batch;
    for (int background = 0; background <= 1; background++) {
        for (uint32_t i = 0; i < batch->shape_count; i++) {
            const OverlayShape *shape = &batch->shapes[i];
            bool is_axis_ring = shape->outline > 0;
            double backdrop = composite_luminance(batch, i, shape->center, background);
            if (is_glyph(shape) || is_axis_ring) // WCAG's minimums for text and for graphics
                assert_between(get_contrast_ratio(get_luminance(shape->color), backdrop),
                               is_axis_ring ? 3 : 4.5, 21);
        }
    }
}

static void panel_border_contrasts_with_background_of_panel_color(void **state) {
    OverlayFixture *fixture = *state;
    open_all_panels(fixture);
    const OverlayBatch *batch = &fixture->batch;
    double fill = composite_luminance(batch, batch->shape_count, (float[]){PANEL_MARGIN + 2, 100}, 1);
    double border = composite_luminance(batch, batch->shape_count, (float[]){PANEL_MARGIN - 0.5f, 100}, fill);
    assert_between(get_contrast_ratio(border, fill), 2, 21);
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main() {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(toolbar_emits_controllers_and_panels_at_each_scale),
        FIXTURE_TEST(drag_goes_to_receiver_of_press),
        FIXTURE_TEST(events_are_ignored_while_hidden_or_pointer_is_captured),
        FIXTURE_TEST(clicks_are_consumed_and_dismiss_notifications),
        FIXTURE_TEST(layout_changes_only_with_its_inputs),
        FIXTURE_TEST(notifications_expire_and_success_replaces_displayed_errors),
        FIXTURE_TEST(narrow_window_shows_most_recently_opened_panel),
        FIXTURE_TEST(long_error_is_centered_and_elided_at_start),
        FIXTURE_TEST(glyphs_are_pixel_aligned_for_random_text_size_and_scale),
        cmocka_unit_test(long_text_is_truncated_with_ellipsis),
        cmocka_unit_test(frame_history_matches_gpu_scopes_by_name),
        FIXTURE_TEST(frame_time_panel_lists_gpu_scopes),
        FIXTURE_TEST(text_and_axes_contrast_on_black_and_white),
        FIXTURE_TEST(panel_border_contrasts_with_background_of_panel_color),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
