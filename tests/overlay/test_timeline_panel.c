#include "check.h"
#include "overlay_fixture.h"

static constexpr uint32_t CLIP_COUNT = 40;
static constexpr double PANEL_OFFSET = 76; // from the bottom of the window to the panel's centre, in points

static AnimationClip clips[CLIP_COUNT];
static char names[] = "\0A clip with a name that is far too long for its button, or for its row in the menu";
static const SceneAsset asset = {.names = names, .clips = clips, .clip_count = CLIP_COUNT};

static OverlayFixture *create_animated_fixture(float scale) {
    for (uint32_t i = 0; i < CLIP_COUNT; i++)
        clips[i] = (AnimationClip){.name_offset = i % 2, .duration = 3};
    OverlayFixture *fixture = overlay_fixture_create();
    fixture->desc.width = 640;
    fixture->desc.height = 480;
    fixture->desc.scale = scale;
    fixture->desc.playback = (PlaybackDesc){.asset = &asset, .clip = 1, .speed = 1};
    return fixture;
}

static OverlayResult send_event(OverlayFixture *fixture, Event event, Event *replacement) {
    update_layout(fixture);
    return overlay_handle_event(fixture->overlay, &event, replacement);
}

// Returns the result of the press.
static OverlayResult click_at(OverlayFixture *fixture, double x, double y, Event *replacement) {
    send_event(fixture, (Event){.kind = EVENT_CURSOR, .point = {x, y}}, replacement);
    OverlayResult result = send_event(fixture, (Event){.kind = EVENT_PRESS, .code = MOUSE_LEFT}, replacement);
    assert_int_equal(overlay_is_scrubbing(fixture->overlay),
                     result == OVERLAY_REPLACED && replacement->kind == EVENT_TIME);
    send_event(fixture, (Event){.kind = EVENT_RELEASE, .code = MOUSE_LEFT}, replacement);
    assert_false(overlay_is_scrubbing(fixture->overlay));
    return result;
}

TEST(all_controls_fit_small_window_at_each_scale) {
    for (int scale = 1; scale <= 2; scale++) {
        OverlayFixture *fixture = create_animated_fixture((float)scale);
        g_autoptr(GString) controls = g_string_new(nullptr);
        double min_time = INFINITY, max_time = 0;
        for (int x = 0; x < 640; x += 2) {
            Event event;
            if (click_at(fixture, x, 480 - PANEL_OFFSET * scale, &event) != OVERLAY_REPLACED)
                continue;
            const char *name = event.kind == EVENT_TIME    ? "time"
                               : event.kind == EVENT_SPEED ? "speed"
                                                           : event.text;
            if (!g_str_has_suffix(controls->str, name))
                g_string_append_printf(controls, " %s", name);
            if (event.kind == EVENT_TIME) {
                min_time = fmin(min_time, event.value);
                max_time = fmax(max_time, event.value);
            }
        }
        assert_string_equal(controls->str, " pause time slower speed faster");
        assert_true(min_time == 0 && max_time == 3);
        overlay_fixture_destroy(fixture);
    }
}

TEST(panel_is_absent_without_clips) {
    OverlayFixture *fixture = create_animated_fixture(1);
    fixture->desc.playback.asset = &(SceneAsset){};
    assert_int_equal(click_at(fixture, 320, 480 - PANEL_OFFSET, &(Event){}), OVERLAY_IGNORED);
    overlay_fixture_destroy(fixture);
}

TEST(menu_scrolls_to_last_clip_and_closes_on_choice) {
    OverlayFixture *fixture = create_animated_fixture(1);
    Event event;
    assert_int_equal(click_at(fixture, 80, 480 - PANEL_OFFSET, &event), OVERLAY_CONSUMED);
    send_event(fixture, (Event){.kind = EVENT_CURSOR, .point = {80, 360}}, &event);
    assert_int_equal(send_event(fixture, (Event){.kind = EVENT_SCROLL, .value = -100}, &event),
                     OVERLAY_CONSUMED);
    assert_int_equal(click_at(fixture, 80, 360, &event), OVERLAY_REPLACED);
    assert_int_equal(event.kind, EVENT_ANIMATION);
    assert_string_equal(event.text, "#39");
    assert_int_equal(click_at(fixture, 80, 360, &event), OVERLAY_IGNORED);
    overlay_fixture_destroy(fixture);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_controls_fit_small_window_at_each_scale),
        cmocka_unit_test(panel_is_absent_without_clips),
        cmocka_unit_test(menu_scrolls_to_last_clip_and_closes_on_choice),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
