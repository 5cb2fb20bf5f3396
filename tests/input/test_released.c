// The config file and the bookmarks that release 1.0.0 wrote load completely.
#include "check.h"
#include "input/bookmarks.h"
#include "input/config.h"

#define RELEASED_DIRECTORY TESTS_DIR "/released/session/"

TEST(config_loads_every_line) {
    Config *config = config_read(RELEASED_DIRECTORY "config.ini");
    assert_int_equal(config->errors->len, 0);
    assert_string_equal(config->controller.name, "orbit");
    assert_true(config->grid && !config->overlay && config->scale == 1.5 && config->dead_zone == 0.2);

    const struct {
        const char *name;
        double value;
    } expected[] = {{"all.flight_time", 0.15}, {"orbit.sensitivity", 0.45},
                    {"orbit.damping", 0.015},  {"fps.speed", 0.30000000000000004},
                    {"fps.damping", 0.015},    {"walk.jump_height", 0.2},
                    {"walk.damping", 0.015}};
    require(config->parameters->len == G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const ConfigEntry *entry = &g_array_index(config->parameters, ConfigEntry, i);
        assert_string_equal(entry->name, expected[i].name);
        assert_near(entry->value, expected[i].value, 0);
    }

    require(config->bindings->len == 4);
    const ConfigEntry *bindings = &g_array_index(config->bindings, ConfigEntry, 0);
    assert_true(bindings[0].chords.count == 3 && bindings[0].chords.items[2].key == PAD_Y);
    assert_int_equal(bindings[1].chords.items[0].modifiers, TRIPOD_CONTROL | TRIPOD_SHIFT);
    assert_int_equal(bindings[2].chords.count, 0);
    assert_string_equal(bindings[3].name, "walk.jump");
    config_destroy(config);
}

TEST(bookmarks_round_trip_byte_for_byte) {
    Error error;
    g_autofree char *expected = nullptr;
    Script *script = bookmarks_read(RELEASED_DIRECTORY "bookmarks.txt", &error);
    require(script && g_file_get_contents(RELEASED_DIRECTORY "bookmarks.txt", &expected, nullptr, nullptr));
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < script->event_count; i++) {
        g_autofree char *line = script_format_event(&script->events[i]);
        g_string_append(text, line);
    }
    assert_string_equal(text->str, expected);
    script_destroy(script);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(config_loads_every_line),
        cmocka_unit_test(bookmarks_round_trip_byte_for_byte),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
