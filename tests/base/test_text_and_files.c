#include "base/files.h"
#include "base/text.h"

#include "check.h"

#include <glib.h>
#include <unistd.h>

TEST(sanitize_replaces_control_characters_and_invalid_utf8) {
    g_autofree char *sanitized = text_sanitize("a\x1b[2J\n\xff\xc2\x9b é", false);
    assert_string_equal(sanitized, "a\uFFFD[2J\uFFFD\uFFFD\uFFFD é");
}

TEST(parse_number_requires_one_finite_number) {
    double number;
    assert_true(text_parse_number("-1.5e2", &number));
    assert_near(number, -150, 0);
    const char *invalid[] = {"", "1,5", "2x", "nan", "inf", "1e999"};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        assert_false(text_parse_number(invalid[i], &number));
}

TEST(closest_match_is_limited_by_edit_distance) {
    const char *names[] = {"orbit", "fps", "focus"};
    assert_string_equal(text_find_closest_match("Orbti", names, 3), "orbit");
    assert_null(text_find_closest_match("helicopter", names, 3));
}

TEST(file_write_preserves_a_symlink) {
    g_autofree char *directory = g_dir_make_tmp(nullptr, nullptr);
    g_autofree char *file = g_build_filename(directory, "file", nullptr);
    g_autofree char *link = g_build_filename(directory, "link", nullptr);
    Error error;
    assert_true(file_write(file, "old", 3, &error));
    assert_int_equal(symlink(file, link), 0);
    assert_true(file_write(link, "new", 3, &error));

    g_autofree char *content = nullptr;
    assert_true(g_file_get_contents(file, &content, nullptr, nullptr));
    assert_string_equal(content, "new");
    assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    assert_true(unlink(link) == 0 && unlink(file) == 0 && rmdir(directory) == 0);
}

TEST(file_write_error_names_the_path_and_the_cause) {
    Error error;
    assert_false(file_write("/dev/full", "x", 1, &error));
    assert_string_equal(error.message, "cannot write /dev/full: No space left on device");
    assert_false(file_write("/no/such/directory/x", "x", 1, &error));
    assert_string_equal(error.message, "cannot write /no/such/directory/x: No such file or directory");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sanitize_replaces_control_characters_and_invalid_utf8),
        cmocka_unit_test(parse_number_requires_one_finite_number),
        cmocka_unit_test(closest_match_is_limited_by_edit_distance),
        cmocka_unit_test(file_write_preserves_a_symlink),
        cmocka_unit_test(file_write_error_names_the_path_and_the_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
