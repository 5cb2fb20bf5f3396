// The files that tripod stores for the user: the config file and the bookmarks.
#include "check.h"
#include "input/bookmarks.h"
#include "input/config.h"
#include "input/config_writer.h"
#include "temporary_directory.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char path[] = "stored";
static const tripod_pose pose = {.eye = {0.1, 4500000.3, 3}, .orientation.w = 1, .distance = 2, .fov = 45};
static const ParameterChange speed_change = {"speed", 2};

static size_t count_bookmarks() {
    Error error;
    Script *script = bookmarks_read(path, &error);
    require(script);
    size_t count = 0;
    for (size_t i = 0; i < script->event_count; i++)
        count += script->events[i].kind == EVENT_BOOKMARK;
    script_destroy(script);
    return count;
}

TEST(config_accepts_bom_crlf_and_quotes) {
    write_file(path,
               "\xEF\xBB\xBF[Viewer]\r\n  Grid = On ; note\r\n  scale:\u00A0\"1.5\" # note\r\n\r\n[ orbit "
               "]\r\nspeed=2e-1\r\n"
               "[keys]\r\nhome = Ctrl + H, pad-a");
    Config *config = config_read(path);
    assert_int_equal(config->errors->len, 0);
    assert_true(config->grid && config->scale == 1.5);
    const ConfigEntry *speed = &g_array_index(config->parameters, ConfigEntry, 0);
    assert_string_equal(speed->name, "orbit.speed");
    assert_true(speed->value == 0.2 && speed->line == 6);
    ChordList home = g_array_index(config->bindings, ConfigEntry, 0).chords;
    assert_true(home.count == 2 && home.items[0].key == KEY_H && home.items[0].modifiers == TRIPOD_CONTROL);
    config_destroy(config);
}

TEST(config_keeps_its_line_endings) {
    const char *line_endings[] = {"\r\n", "\r", "\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(line_endings); i++) {
        g_autofree char *original = g_strjoin(line_endings[i], "# note", "[orbit]", "speed = 1", "", nullptr);
        write_file(path, original);
        Error error;
        require(config_write_parameters(path, "orbit", &speed_change, 1, &error));
        require(config_write_parameters(path, "fps", &speed_change, 1, &error));
        g_autofree char *expected = g_strjoin(line_endings[i], "# note", "[orbit]", "speed = 2", "", "[fps]",
                                              "speed = 2", "", nullptr);
        assert_file_equals(path, expected);
    }
}

TEST(invalid_config_lines_are_reported_and_skipped) {
    write_file(path, "[viewer]\ngird = on\nscale = 1,5\noverlay = of\nscale = 99\ngrid = yes\n[keys]\nhome = "
                     "spcae\nnonsense\n[kyes]\nfit = v\n[keys\n[keys]\nfit = ctl+f\n");
    const char *expected[] = {"stored:2: unknown setting 'gird'; did you mean 'grid'?",
                              "stored:3: '1,5' is not a number; write decimals with a point",
                              "stored:4: overlay is on or off, not 'of'",
                              "stored:5: scale goes from 0.5 to 6, not 99",
                              "stored:8: unknown key 'spcae'; did you mean 'space'?",
                              "stored:9: expected [SECTION] or KEY = VALUE",
                              "stored:11: unknown section [kyes]; did you mean [keys]?",
                              "stored:12: expected [SECTION] or KEY = VALUE",
                              "stored:14: only ctrl, alt and shift can come before a '+', not 'ctl'"};
    Config *config = config_read(path);
    require(config->errors->len == G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(config->errors->pdata[i], expected[i]);
    assert_true(config->grid && config->overlay && config->scale == 0);
    config_destroy(config);
}

TEST(writing_parameters_preserves_other_lines) {
    Error error;
    unlink(path);
    require(config_write_parameters(path, "orbit", &speed_change, 1, &error));
    assert_file_equals(path, "[viewer]\nformat = 1\n\n[orbit]\nspeed = 2\n");

    write_file(path, "# mine\n[all]\ndamping = 0\n[orbit]\n  speed = 2 ; brisk\n\n[keys]\nhome = h");
    require(config_write_parameters(path, "orbit", (ParameterChange[]){{"speed", 1}, {"damping", 0.1}}, 2,
                                    &error));
    assert_file_equals(
        path,
        "# mine\n[all]\ndamping = 0\n[orbit]\n  speed = 1 ; brisk\ndamping = 0.1\n\n[keys]\nhome = h\n");
}

TEST(newer_formats_are_rejected_and_unchanged) {
    Error error;
    const char *newer_config = "[viewer]\ngrid = on\nformat = 2\n", *newer_bookmarks = "0 format 2\n";
    write_file(path, newer_config);
    Config *config = config_read(path);
    assert_false(config->grid);
    assert_contains((char *)config->errors->pdata[0], "newer format");
    config_destroy(config);
    assert_false(config_write_parameters(path, "orbit", &speed_change, 1, &error));
    assert_file_equals(path, newer_config);

    write_file(path, newer_bookmarks);
    assert_null(bookmarks_read(path, &error));
    assert_false(bookmarks_add(path, &pose, false, &error));
    assert_contains(error.message, "use a newer tripod");
    assert_file_equals(path, newer_bookmarks);
}

TEST(bookmarks_round_trip_and_can_be_removed) {
    Error error;
    unlink(path);
    tripod_pose other = pose;
    other.eye.x = 1.0 / 3;
    require(bookmarks_add(path, &pose, false, &error) && bookmarks_add(path, &other, true, &error) &&
            bookmarks_remove(path, &pose, &error));
    Script *script = bookmarks_read(path, &error);
    require(script && script->event_count == 2);
    assert_memory_equal(&script->events[1].pose.eye, &other.eye, sizeof other.eye);
    script_destroy(script);
}

TEST(saving_writes_through_dangling_symlink) {
    Error error;
    unlink(path);
    require(symlink(path, "link") == 0);
    assert_true(config_write_parameters("link", "orbit", &speed_change, 1, &error));
    assert_true(g_file_test("link", G_FILE_TEST_IS_SYMLINK));
    assert_file_equals(path, "[viewer]\nformat = 1\n\n[orbit]\nspeed = 2\n");
    unlink("link");
}

// Forks a process that exits with 0 if `function` returns true.
static pid_t start_process(bool (*function)()) {
    pid_t child = fork();
    if (child == 0)
        _exit(function() ? 0 : 1);
    return child;
}

static void assert_process_succeeds(pid_t child) {
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child);
    assert_int_equal(status, 0);
}

static constexpr int BOOKMARKS_PER_PROCESS = 20;

static bool add_bookmarks() {
    Error error;
    for (int i = 0; i < BOOKMARKS_PER_PROCESS; i++)
        if (!bookmarks_add(path, &pose, false, &error))
            return false;
    return true;
}

TEST(concurrent_processes_lose_no_bookmark) {
    unlink(path);
    pid_t one = start_process(add_bookmarks), other = start_process(add_bookmarks);
    assert_process_succeeds(one);
    assert_process_succeeds(other);
    assert_int_equal(count_bookmarks(), 2 * BOOKMARKS_PER_PROCESS);
}

static bool is_saving_rejected() {
    Error error, config_error;
    return !bookmarks_add(path, &pose, false, &error) && strstr(error.message, "cannot write stored") &&
           !config_write_parameters(path, "orbit", &speed_change, 1, &config_error) &&
           strstr(config_error.message, "cannot write stored");
}

static bool save_on_full_disk() {
    signal(SIGXFSZ, SIG_IGN);
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, 20}) == 0 && is_saving_rejected();
}

static bool save_in_read_only_directory() {
    constexpr uid_t NOBODY = 65534; // permissions do not restrict root
    return (geteuid() != 0 || seteuid(NOBODY) == 0) && is_saving_rejected();
}

TEST(failed_save_preserves_file) {
    write_file(path, "# original\n");
    require(chmod(path, 0666) == 0);
    assert_process_succeeds(start_process(save_on_full_disk));
    require(chmod(".", 0555) == 0);
    assert_process_succeeds(start_process(save_in_read_only_directory));
    require(chmod(".", 0700) == 0);
    assert_file_equals(path, "# original\n");

    g_autoptr(GDir) directory = g_dir_open(".", 0, nullptr);
    assert_string_equal(g_dir_read_name(directory), path);
    assert_null(g_dir_read_name(directory)); // no temporary file remains
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(config_accepts_bom_crlf_and_quotes),
        cmocka_unit_test(config_keeps_its_line_endings),
        cmocka_unit_test(invalid_config_lines_are_reported_and_skipped),
        cmocka_unit_test(writing_parameters_preserves_other_lines),
        cmocka_unit_test(newer_formats_are_rejected_and_unchanged),
        cmocka_unit_test(bookmarks_round_trip_and_can_be_removed),
        cmocka_unit_test(saving_writes_through_dangling_symlink),
        cmocka_unit_test(concurrent_processes_lose_no_bookmark),
        cmocka_unit_test(failed_save_preserves_file),
    };
    return cmocka_run_group_tests(tests, enter_temporary_directory, remove_temporary_directory);
}
