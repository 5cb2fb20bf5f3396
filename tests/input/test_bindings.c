#include "check.h"
#include "input/input_translator.h"
#include "input/script.h"

#include <glib.h>

static const tripod_controller walk_controller = {
    .name = "walk", .actions = (const tripod_action[]){{"jump", "Jump", "j"}, {"dash", "Dash", "space"}, {}}};

static void rebind(Bindings *bindings, const char *action, const char *keys) {
    ChordList chords;
    Error error;
    require(chord_list_parse(keys, &chords, &error));
    bindings_set(bindings, action, chords);
}

// `input` and `expected` are script lines without times, separated by ", ". Destroys `bindings`.
static void assert_translates(Bindings *bindings, const char *input, const char *expected) {
    g_autoptr(GString) text = g_string_new(input);
    g_string_replace(g_string_prepend(text, "0 "), ", ", "\n0 ", 0);
    Error error;
    Script *script = script_parse("s", text->str, text->len, &error);
    require(script);

    InputTranslator translator = {.bindings = bindings, .dead_zone = 0.25};
    g_string_truncate(text, 0);
    for (size_t i = 0; i < script->event_count; i++) {
        TranslatedEvents translated;
        input_translator_translate(&translator, &walk_controller, &script->events[i], &translated);
        for (unsigned k = 0; k < translated.count; k++) {
            g_autofree char *line = script_format_event(&translated.items[k]);
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", g_strchomp(line + 2));
        }
    }
    assert_string_equal(text->str, expected);
    script_destroy(script);
    bindings_destroy(bindings);
}

TEST(modifiers_select_action) {
    assert_translates(bindings_create(), "press c, release c, press ctrl, press c, press q",
                      "action fit 1, modifiers ctrl, action copy-view 1, action quit 1");
    assert_translates(bindings_create(), "press right-shift, press x, press f",
                      "modifiers shift, action view-minus-x 1, action home 1");
    assert_translates(bindings_create(), "press alt, press tab, press w",
                      "modifiers alt, action move-forward 1");
}

TEST(release_ends_action_despite_modifier_change) {
    assert_translates(bindings_create(), "press s, press ctrl, release s",
                      "action move-back 1, modifiers ctrl, action move-back 0");
}

TEST(held_action_ends_on_last_key_release) {
    Bindings *bindings = bindings_create();
    rebind(bindings, "move-forward", "w, up");
    assert_translates(bindings, "press w, press up, release w, scroll 1, release up",
                      "action move-forward 1, action move-forward 1, scroll 1, action move-forward 0");
}

TEST(focus_loss_clears_keys_and_modifiers) {
    assert_translates(bindings_create(), "press ctrl, press w, focus 0, release w, focus 1, press c",
                      "modifiers ctrl, action move-forward 1, focus 0, focus 1, action fit 1");
}

TEST(controller_actions_get_unbound_and_user_bound_keys) {
    assert_translates(bindings_create(), "press j, press space",
                      "action walk.jump 1, action next-controller 1");
    Bindings *bindings = bindings_create();
    rebind(bindings, "Walk.Jump", "space");
    assert_int_equal(bindings_get_chords(bindings, &walk_controller, ACTION_NEXT_CONTROLLER).items[0].key,
                     PAD_RIGHT_BUMPER);
    assert_int_equal(bindings_get_chords(bindings, nullptr, ACTION_NEXT_CONTROLLER).items[0].key, KEY_SPACE);
    assert_translates(bindings, "press j, press space", "action walk.jump 1");
}

TEST(buttons_can_be_rebound_and_keys_unbound) {
    Bindings *bindings = bindings_create();
    rebind(bindings, "left-drag", "mouse-middle");
    rebind(bindings, "home", "none");
    assert_translates(bindings, "press mouse-left, press mouse-middle, press f", "action left-drag 1");
}

TEST(stick_value_starts_at_dead_zone_edge) {
    assert_translates(bindings_create(), "axis left-x 0.25, axis left-x 0.625, axis right-y 7",
                      "stick move-x 0, stick move-z -0, stick move-x 0.5, stick move-z -0, "
                      "stick look-x 0, stick look-y 1");
    assert_translates(bindings_create(), "axis left-trigger -1, axis left-trigger 1",
                      "stick move-y 0, stick move-y -1");
}

TEST(chord_labels_use_keyboard_layout) {
    KeyLayout french = {.labels = {[KEY_Q] = "a", [KEY_2] = "é"}};
    const struct {
        Chord chord;
        const char *label;
    } cases[] = {{{KEY_Q, TRIPOD_CONTROL}, "Ctrl+A"},
                 {{KEY_2, 0}, "É"},
                 {{KEY_CAPS_LOCK, 0}, "Caps Lock"},
                 {{KEY_F1, TRIPOD_SHIFT}, "Shift+F1"},
                 {{KEY_MINUS, 0}, "-"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *label = chord_get_label(cases[i].chord, &french);
        assert_string_equal(label, cases[i].label);
    }
}

TEST(default_bindings_do_not_conflict) {
    Bindings *bindings = bindings_create();
    for (Action action = 0; action < ACTION_COUNT; action++) {
        ChordList chords;
        Error error;
        require(chord_list_parse(action_get_default_keys(action, nullptr), &chords, &error));
        assert_int_equal(bindings_get_chords(bindings, nullptr, action).count, chords.count);
    }
    bindings_destroy(bindings);
}

TEST(controller_keeps_key_that_playback_also_uses) {
    const tripod_controller controller = {.name = "mine",
                                          .actions = (const tripod_action[]){{"mark", "", "m"}, {}}};
    Bindings *bindings = bindings_create();
    Error error;
    assert_int_equal(bindings_resolve(bindings, nullptr, (Chord){KEY_M, 0}), ACTION_PAUSE);
    assert_int_equal(bindings_resolve(bindings, &controller, (Chord){KEY_M, 0}), ACTION_COUNT);
    assert_true(bindings_check_default_keys(bindings, &controller, &error));
    rebind(bindings, "pause", "m");
    assert_int_equal(bindings_resolve(bindings, &controller, (Chord){KEY_M, 0}), ACTION_PAUSE);
    bindings_destroy(bindings);
}

TEST(unusable_default_keys_are_all_reported) {
    const tripod_controller controller = {
        .name = "mine",
        .actions = (const tripod_action[]){
            {"jump", "", "j"}, {"dash", "", "space"}, {"hop", "", "j"}, {"duck", "", "nokey"}, {}}};
    Bindings *bindings = bindings_create();
    Error error;
    assert_false(bindings_check_default_keys(bindings, &controller, &error));
    assert_contains(error.message, "'mine.dash' is taken by 'next-controller'");
    assert_contains(error.message, "'mine.hop' is taken by 'mine.jump'");
    assert_contains(error.message, "'mine.duck' is invalid");

    rebind(bindings, "mine.dash", "space");
    rebind(bindings, "mine.hop", "none");
    rebind(bindings, "mine.duck", "k");
    assert_true(bindings_check_default_keys(bindings, &controller, &error));
    bindings_destroy(bindings);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modifiers_select_action),
        cmocka_unit_test(release_ends_action_despite_modifier_change),
        cmocka_unit_test(held_action_ends_on_last_key_release),
        cmocka_unit_test(focus_loss_clears_keys_and_modifiers),
        cmocka_unit_test(controller_actions_get_unbound_and_user_bound_keys),
        cmocka_unit_test(buttons_can_be_rebound_and_keys_unbound),
        cmocka_unit_test(stick_value_starts_at_dead_zone_edge),
        cmocka_unit_test(chord_labels_use_keyboard_layout),
        cmocka_unit_test(default_bindings_do_not_conflict),
        cmocka_unit_test(controller_keeps_key_that_playback_also_uses),
        cmocka_unit_test(unusable_default_keys_are_all_reported),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
