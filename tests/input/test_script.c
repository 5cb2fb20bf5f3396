#include "check.h"
#include "input/keys.h"
#include "input/playback.h"

#include <glib.h>

static const char all_event_kinds[] = "0 format 1\n"
                                      "0 size 1000 800 2\n"
                                      "0 radius 1.7320508075688772\n"
                                      "0 up z\n"
                                      "0 home 1 2 3 0 0 0 1 5 45 perspective\n"
                                      "0 jump 500000.1 2 -3 0 0.6 0 0.8 1e-06 30 orthographic\n"
                                      "0 set orbit.damping 0.30000000000000004\n"
                                      "0 start\n"
                                      "0.1 cursor -5 400.5\n"
                                      "0.1 press mouse-left\n"
                                      "0.2 release left-bracket\n"
                                      "0.2 scroll -0.1\n"
                                      "0.2 focus 0\n"
                                      "0.2 axis right-trigger 0.5\n"
                                      "0.2 stick look-y -1\n"
                                      "0.2 modifiers ctrl+shift\n"
                                      "0.2 action walk.jump 0\n"
                                      "0.2 switch fps\n"
                                      "0.2 open /a%20b/%231.obj\n"
                                      "0.2 bookmark 1 2 3 0 0 0 1 5 45 perspective\n"
                                      "0.2 forget\n"
                                      "0.2 reload walk\n"
                                      "0.2 hide front%20wheel/bolt\n"
                                      "0.2 isolate %233\n"
                                      "0.2 fit 1 2 3 0 0 0 1 5 45 perspective\n"
                                      "0.2 animation Walk%20cycle\n"
                                      "0.2 time 1.5\n"
                                      "0.2 speed -0.5\n"
                                      "0.2 pause 1\n"
                                      "0.2 variant %232\n"
                                      "0.2 stall 5\n"
                                      "7 frame\n"
                                      "9 end\n";

static Script *parse_script(const char *text) {
    Error error;
    Script *script = script_parse("s", text, strlen(text), &error);
    if (!script)
        print_error("%s\n", error.message);
    require(script);
    return script;
}

static void assert_parses_as(const char *bytes, size_t size, const char *expected) {
    Error error;
    Script *script = script_parse("s", bytes, size, &error);
    require(script);
    g_autoptr(GString) formatted = g_string_new(nullptr);
    for (size_t i = 0; i < script->event_count; i++) {
        g_autofree char *line = script_format_event(&script->events[i]);
        g_string_append(formatted, line);
    }
    assert_string_equal(formatted->str, expected);
    script_destroy(script);
}

TEST(every_event_kind_round_trips) {
    assert_parses_as(all_event_kinds, strlen(all_event_kinds), all_event_kinds);
    Script *script = parse_script(all_event_kinds);
    assert_int_equal(script->event_count, EVENT_KIND_COUNT);
    assert_string_equal(script->events[18].text, "/a b/#1.obj");
    script_destroy(script);
}

TEST(encodings_and_whitespace_do_not_change_events) {
    const char *canonical = "0 size 10 20 1\n0.5 press left-bracket\n";
    const char *variants[] = {"\uFEFF0 size 10 20\r\n0.5 press left-bracket\r\n", "0 size 10 20\r.5 press [",
                              "# note\n\n  0\tSIZE\t10  20#c\n5e-1 Press Left-Bracket \n\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_parses_as(variants[i], strlen(variants[i]), canonical);
    gsize size;
    g_autofree char *utf16 = g_convert(canonical, -1, "UTF-16", "UTF-8", nullptr, &size, nullptr);
    assert_parses_as(utf16, size, canonical);
}

TEST(syntax_errors_name_line_and_cause) {
    const char *cases[][2] = {
        {"0 end_", "s:1: unknown event 'end_'; did you mean 'end'?"},
        {"\n0 press mouse-lft", "s:2: unknown key 'mouse-lft'; did you mean 'mouse-left'?"},
        {"0 cursor 5", "SECONDS cursor X Y"},
        {"0 scroll 1 2", "unexpected extra field '2'"},
        {"0,5 scroll 1", "write 0.5"},
        {"0 scroll nan", "'nan' is not a number"},
        {"-1 scroll 1", "-1 is below the minimum of 0"},
        {"2 scroll 1\n1 scroll 1", "s:2: the time 1 is before"},
        {"1e30 end", "exceeds the maximum of 10000000 seconds"},
        {"0 format 2\n0 novelty", "s:1: this is format 2"},
        {"0 jump 0 0 0 0 0 0 0 1 45 perspective", "invalid pose"},
        {"0 open 100%", "write '%' as %25"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Error error;
        assert_null(script_parse("s", cases[i][0], strlen(cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(every_prefix_parses_or_fails_with_location) {
    for (size_t size = 0; size < sizeof all_event_kinds - 1; size++) {
        g_autofree char *prefix = g_memdup2(all_event_kinds, MAX(size, 1));
        Error error;
        Script *script = script_parse("s", prefix, size, &error);
        assert_true(script || g_str_has_prefix(error.message, "s:"));
        script_destroy(script);
    }
}

// In `expected`, a frame is its time, and any other event is '@' and its time.
static void assert_plays_as(const char *text, double rate, const char *expected) {
    Script *script = parse_script(text);
    Playback playback = playback_start(script, rate);
    g_autoptr(GString) played = g_string_new(nullptr);
    for (Event event; playback_next(&playback, &event);)
        if (event.kind != EVENT_END)
            g_string_append_printf(played, "%s%g ", event.kind == EVENT_FRAME ? "" : "@", event.time);
    assert_string_equal(g_strchomp(played->str), expected);
    script_destroy(script);
}

TEST(frame_follows_events_up_to_its_time) {
    assert_plays_as("", 10, "0");
    assert_plays_as("0 scroll 1\n0.15 scroll 1\n0.30000000000000004 scroll 1\n0.45 end", 10,
                    "@0 0 0.1 @0.15 0.2 @0.3 0.3 0.4");
    assert_plays_as("0.15 scroll 1", 10, "0 0.1 @0.15 0.2");
}

TEST(stall_delays_next_frame_and_pending_events) {
    assert_plays_as("1 stall 2\n2.5 scroll 1\n5 end", 1, "0 1 @4 4 5");
    assert_plays_as("0.5 stall 2\n4 end", 1, "0 3 4");
    assert_plays_as("1 stall 5", 1, "0 1 7");
}

TEST(explicit_rate_replaces_recorded_frames) {
    const char *recording = "0.013 frame\n0.02 scroll 1\n0.7 frame\n1 end";
    assert_plays_as(recording, 0, "0.013 @0.02 0.7");
    assert_plays_as(recording, 2, "0 @0.02 0.5 1");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_kind_round_trips),
        cmocka_unit_test(encodings_and_whitespace_do_not_change_events),
        cmocka_unit_test(syntax_errors_name_line_and_cause),
        cmocka_unit_test(every_prefix_parses_or_fails_with_location),
        cmocka_unit_test(frame_follows_events_up_to_its_time),
        cmocka_unit_test(stall_delays_next_frame_and_pending_events),
        cmocka_unit_test(explicit_rate_replaces_recorded_frames),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
