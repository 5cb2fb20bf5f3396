// The timeline's arithmetic, and the selectors of clips.
#include "check.h"
#include "session/selector.h"
#include "session/timeline.h"

#include <glib.h>

static Timeline create_timeline(float duration) {
    Timeline timeline = TIMELINE_AT_REST;
    timeline_set_clip(&timeline, &(SceneAsset){.clips = &(AnimationClip){.duration = duration}}, 0, 10);
    return timeline;
}

TEST(clip_time_loops_in_both_directions) {
    Timeline timeline = create_timeline(2);
    assert_near(timeline_get_clip_time(&timeline, 11.5), 1.5, 0);
    assert_near(timeline_get_clip_time(&timeline, 1e7 + 0.25), 0.25, 0);
    timeline_set_speed(&timeline, -2, 11.5);
    assert_near(timeline_get_clip_time(&timeline, 11.5), 1.5, 0);
    assert_near(timeline_get_clip_time(&timeline, 12.5), 1.5, 0);
    assert_near(timeline_get_clip_time(&timeline, 13), 0.5, 0);
}

TEST(seek_to_duration_shows_last_key) {
    Timeline timeline = create_timeline(0.7f);
    timeline_set_paused(&timeline, true, 10);
    timeline_seek(&timeline, 0.7, 11);
    assert_near(timeline_get_clip_time(&timeline, 20), 0.7f, 0);
    timeline_set_paused(&timeline, false, 20);
    assert_near(timeline_get_clip_time(&timeline, 20.25), 0.25, 1e-12);
}

TEST(clip_without_duration_does_not_play) {
    Timeline timeline = create_timeline(0);
    timeline_seek(&timeline, 3, 10);
    assert_false(timeline_is_playing(&timeline));
    assert_near(timeline_get_clip_time(&timeline, 12), 0, 0);
}

TEST(selectors_round_trip_for_ambiguous_names) {
    char names[] = "\0Walk\0none\0"
                   "0\0#1";
    AnimationClip clips[] = {{},
                             {.name_offset = 1},
                             {.name_offset = 1},
                             {.name_offset = 6},
                             {.name_offset = 11},
                             {.name_offset = 13}};
    const SceneAsset asset = {.names = names, .clips = clips, .clip_count = G_N_ELEMENTS(clips)};
    const char *expected[] = {"#0", "Walk", "2", "none", "0", "5", "#none"};
    for (uint32_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        uint32_t clip = i < asset.clip_count ? i : NO_INDEX, resolved_clip;
        g_autofree char *selector = selector_format(&asset, SELECTOR_CLIP, clip);
        assert_string_equal(selector, expected[i]);
        Error error;
        require(selector_resolve(&asset, SELECTOR_CLIP, selector, &resolved_clip, &error));
        assert_int_equal(resolved_clip, clip);
    }
}

TEST(long_choice_list_is_truncated) {
    constexpr uint32_t CLIP_COUNT = 5000;
    g_autofree AnimationClip *clips = g_new0(AnimationClip, CLIP_COUNT);
    char names[] = "";
    Error error;
    assert_false(selector_resolve(&(SceneAsset){.names = names, .clips = clips, .clip_count = CLIP_COUNT},
                                  SELECTOR_CLIP, "", &(uint32_t){}, &error));
    assert_int_equal(error.code, ERROR_INVALID_ARGUMENT);
    assert_true(g_str_has_suffix(error.message, "more that tripod info lists, or none"));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clip_time_loops_in_both_directions),
        cmocka_unit_test(seek_to_duration_shows_last_key),
        cmocka_unit_test(clip_without_duration_does_not_play),
        cmocka_unit_test(selectors_round_trip_for_ambiguous_names),
        cmocka_unit_test(long_choice_list_is_truncated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
