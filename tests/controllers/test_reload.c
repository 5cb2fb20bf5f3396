// Reloading a plugin when its files change.
#include "camera_fixture.h"

#include "session/plugins/make_rule.h"
#include "session/plugins/plugins.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <malloc.h>
#include <sys/wait.h>

typedef struct ReloadFixture {
    char *directory, *path;
    Plugins *plugins;
    RigHarness harness;
    GAsyncQueue *wake_queue;
    char notice[2048];
} ReloadFixture;

static void check_log([[maybe_unused]] void *context, const char *text) {
    assert_contains(text, "compiler");
}

static void record_notice(void *context, bool is_error, const char *text) {
    ReloadFixture *fixture = context;
    g_snprintf(fixture->notice, sizeof fixture->notice, "%s: %s", is_error ? "error" : "info", text);
}

static void push_wake(void *context) {
    g_async_queue_push(((ReloadFixture *)context)->wake_queue, context);
}

// Writes the first `size_fraction` of a built probe library to the watched path.
static void save_library(const ReloadFixture *fixture, const char *name, double size_fraction) {
    g_autofree char *built_path = g_strdup_printf("%s/tests/controllers/%s.so", BUILD_DIR, name),
                    *bytes = nullptr;
    gsize size;
    require(g_file_get_contents(built_path, &bytes, &size, nullptr));
    require(g_file_set_contents_full(fixture->path, bytes, (gssize)((double)size * size_fraction),
                                     G_FILE_SET_CONTENTS_CONSISTENT, 0600, nullptr));
}

static void save_source(const ReloadFixture *fixture, const char *version) {
    g_autofree char *text = g_strdup_printf(
        "#define ABI 1\n#define VERSION %s\n#include \"%s/controllers/probe.c\"\n", version, TESTS_DIR);
    require(g_file_set_contents_full(fixture->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, nullptr));
}

static void reload_fixture_init(ReloadFixture *fixture, const char *file, bool in_process) {
    *fixture =
        (ReloadFixture){.directory = g_dir_make_tmp(nullptr, nullptr), .wake_queue = g_async_queue_new()};
    fixture->path = g_build_filename(fixture->directory, file, nullptr);
    if (g_str_has_suffix(file, ".c"))
        save_source(fixture, "1");
    else
        save_library(fixture, "probe1", 1);
    Error error;
    const char *files[] = {fixture->path};
    fixture->plugins = plugins_load(&(PluginOptions){.files = files,
                                                     .file_count = 1,
                                                     .in_process = in_process,
                                                     .context = fixture,
                                                     .notice = record_notice,
                                                     .wake = push_wake,
                                                     .log = check_log},
                                    &error);
    require(fixture->plugins && rig_harness_init(&fixture->harness, &(RigHarnessDesc){.name = "orbit"}));
    require(plugins_attach(fixture->plugins, fixture->harness.rig, &error) &&
            plugins_watch(fixture->plugins, &error));
    switch_controller(&fixture->harness, "probe");
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void reload_fixture_deinit(ReloadFixture *fixture) {
    rig_harness_deinit(&fixture->harness);
    plugins_destroy(fixture->plugins);
    g_async_queue_unref(fixture->wake_queue);
    assert_int_equal(nftw(fixture->directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    g_free(fixture->path);
    g_free(fixture->directory);
    assert_true(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD);
}

// Updates only after a wake, as an idle window does, until there is a notice.
static const char *wait_for_notice(ReloadFixture *fixture) {
    for (fixture->notice[0] = '\0'; !fixture->notice[0];
         plugins_update(fixture->plugins, fixture->harness.rig))
        require(g_async_queue_timeout_pop(fixture->wake_queue, 60 * G_TIME_SPAN_SECOND));
    return fixture->notice;
}

#define assert_notice(fixture, expected)                                                                     \
    do {                                                                                                     \
        wait_for_notice(fixture);                                                                            \
        assert_contains((fixture)->notice, expected);                                                        \
    } while (0)

static double measure_notch_travel(ReloadFixture *fixture) {
    double before = get_pose(&fixture->harness).eye.x;
    rig_harness_scroll_wheel(&fixture->harness, 1);
    return advance_until_settled(&fixture->harness).eye.x - before;
}

TEST(reload_preserves_pose_parameters_and_state) {
    for (int in_process = 0; in_process < 2; in_process++) {
        ReloadFixture fixture;
        reload_fixture_init(&fixture, "probe.so", in_process);
        rig_harness_set_parameter(&fixture.harness, "gain", 3);
        assert_near(measure_notch_travel(&fixture), 3 * tanh(1), 1e-12);
        for (int reload = 1; reload <= 3; reload++) {
            int version = 1 + reload % 2;
            tripod_pose before = get_pose(&fixture.harness);
            save_library(&fixture, version == 2 ? "probe2" : "probe1", 1);
            assert_notice(&fixture, "info: reloaded probe");
            assert_true(are_poses_equal(advance_until_settled(&fixture.harness), before));
            assert_near(measure_notch_travel(&fixture), version * 3 * tanh(1 + reload), 1e-12);
            tripod_rig *rig = fixture.harness.rig; // an unmodified parameter takes its new default
            assert_near(tripod_rig_parameter(rig, tripod_rig_active(rig), 1), version, 0);
        }
        reload_fixture_deinit(&fixture);
    }
}

TEST(invalid_library_keeps_previous_version) {
    for (int in_process = 0; in_process < 2; in_process++) {
        ReloadFixture fixture;
        reload_fixture_init(&fixture, "probe.so", in_process);
        require(truncate(fixture.path, 0) == 0); // in place, while the plugin runs
        require(g_file_set_contents_full(fixture.path, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
        assert_notice(&fixture, "partially written");
        save_library(&fixture, "probe2", 0.9);
        assert_notice(&fixture, "truncated");
        save_library(&fixture, "future", 1);
        assert_notice(&fixture, "ABI version 2");
        assert_near(measure_notch_travel(&fixture), tanh(1), 1e-12);
        reload_fixture_deinit(&fixture);
    }
}

TEST(reload_survives_recreated_directory) {
    ReloadFixture fixture;
    reload_fixture_init(&fixture, "probe.so", false);
    save_library(&fixture, "probe1", 1);
    assert_notice(&fixture, "reloaded");
    require(g_unlink(fixture.path) == 0 && g_rmdir(fixture.directory) == 0 &&
            g_mkdir(fixture.directory, 0700) == 0);
    save_library(&fixture, "probe2", 1);
    assert_notice(&fixture, "reloaded");
    assert_near(measure_notch_travel(&fixture), 2 * tanh(1), 1e-12);
    reload_fixture_deinit(&fixture);
}

TEST(source_is_recompiled_and_errors_are_reported) {
    ReloadFixture fixture;
    reload_fixture_init(&fixture, "probe.c", false);
    save_source(&fixture, "undeclared_name");
    assert_notice(&fixture, "does not compile");
    assert_contains(fixture.notice, "undeclared_name");
    assert_near(measure_notch_travel(&fixture), tanh(1), 1e-12);
    save_source(&fixture, "4");
    assert_notice(&fixture, "reloaded");
    assert_near(measure_notch_travel(&fixture), 4 * tanh(2), 1e-12);
    reload_fixture_deinit(&fixture);
}

static unsigned count_open_descriptors() {
    g_autoptr(GDir) directory = g_dir_open("/proc/self/fd", 0, nullptr);
    unsigned count = 0;
    while (g_dir_read_name(directory))
        count++;
    return count;
}

static void reload_and_crash(ReloadFixture *fixture, int round_count) {
    for (int round = 0; round < round_count; round++) {
        for (int i = 0; i < 4; i++) {
            save_library(fixture, i % 2 ? "probe1" : "probe2", 1);
            assert_notice(fixture, "reloaded");
        }
        fixture->harness.fault.text[0] = '\0';
        rig_harness_scroll_wheel(&fixture->harness, 1);
        assert_contains(fixture->harness.fault.text, "crashed");
        assert_true(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD);
        switch_controller(&fixture->harness, "probe");
    }
}

// Under ASan mallinfo2 reports zero, and LeakSanitizer checks the heap instead.
TEST(repeated_reloads_and_crashes_leak_nothing) {
    ReloadFixture fixture;
    setenv("PROBE_FAULT", "crash", true);
    reload_fixture_init(&fixture, "probe.so", false);
    reload_and_crash(&fixture, 2);
    unsigned descriptor_count = count_open_descriptors();
    size_t heap_size = mallinfo2().uordblks;
    reload_and_crash(&fixture, 48);
    assert_int_equal(count_open_descriptors(), descriptor_count);
    assert_between((double)mallinfo2().uordblks - (double)heap_size, -INFINITY, 8192);
    reload_fixture_deinit(&fixture);
    unsetenv("PROBE_FAULT");
}

// Creates the parent directories too. `name` is relative to the fixture's directory.
static void write_file(const ReloadFixture *fixture, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(fixture->directory, name, nullptr);
    g_autofree char *parent = g_path_get_dirname(path);
    require(g_mkdir_with_parents(parent, 0700) == 0 &&
            g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, nullptr));
}

// Atomically points the symlink `name` at `target`.
static void set_symlink(const ReloadFixture *fixture, const char *name, const char *target) {
    g_autofree char *path = g_build_filename(fixture->directory, name, nullptr);
    g_autofree char *temporary_path = g_strconcat(path, ".new", nullptr);
    require(symlink(target, temporary_path) == 0 && rename(temporary_path, path) == 0);
}

static void assert_reloaded_version(ReloadFixture *fixture, double expected) {
    assert_notice(fixture, "reloaded");
    tripod_rig *rig = fixture->harness.rig;
    assert_near(tripod_rig_parameter(rig, tripod_rig_active(rig), 1), expected, 0);
}

TEST(included_headers_are_watched) {
    ReloadFixture fixture;
    reload_fixture_init(&fixture, "probe.c", false);
    write_file(&fixture, "probe.c",
               "#define ABI 1\n#include \"my $dir/outer.h\"\n#include \"" TESTS_DIR
               "/controllers/probe.c\"\n");
    assert_notice(&fixture, "outer.h");
    write_file(&fixture, "first/version.h", "#define VERSION 2\n");
    set_symlink(&fixture, "link", "first");
    write_file(&fixture, "my $dir/outer.h", "#include \"../link/version.h\"\n"); // was missing
    assert_reloaded_version(&fixture, 2);

    write_file(&fixture, "first/version.h", "#define VERSION undeclared_name\n");
    assert_notice(&fixture, "undeclared_name");
    write_file(&fixture, "first/version.h", "#define VERSION 3\n");
    assert_reloaded_version(&fixture, 3);

    write_file(&fixture, "second/version.h", "#define VERSION 4\n");
    set_symlink(&fixture, "link", "second");
    assert_reloaded_version(&fixture, 4);

    g_autofree char *directory = g_build_filename(fixture.directory, "second", nullptr);
    require(nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
    write_file(&fixture, "second/version.h", "#define VERSION 5\n");
    assert_reloaded_version(&fixture, 5);
    reload_fixture_deinit(&fixture);
}

TEST(saving_fix_resumes_crashed_plugin) {
    ReloadFixture fixture;
    setenv("PROBE_FAULT", "crash", true);
    reload_fixture_init(&fixture, "probe.so", false);
    rig_harness_scroll_wheel(&fixture.harness, 1);
    unsetenv("PROBE_FAULT");
    assert_string_equal(get_active_name(&fixture.harness), "orbit");
    save_library(&fixture, "probe2", 1);
    assert_notice(&fixture, "reloaded");
    assert_near(measure_notch_travel(&fixture), 2 * tanh(1), 1e-12);
    reload_fixture_deinit(&fixture);
}

TEST(discover_waits_for_background_discovery) {
    ReloadFixture fixture;
    reload_fixture_init(&fixture, "probe.so", false);
    plugins_discover(fixture.plugins, fixture.harness.rig);
    assert_int_equal(tripod_rig_find(fixture.harness.rig, "walk"), 6);
    assert_string_equal(get_active_name(&fixture.harness), "probe");
    reload_fixture_deinit(&fixture);
}

TEST(destroy_cancels_background_compile_and_removes_its_directory) {
    ReloadFixture fixture;
    reload_fixture_init(&fixture, "probe.c", false);
    plugins_discover(fixture.plugins, fixture.harness.rig); // no task may read the environment during setenv
    // This compiler records its arguments, then never finishes.
    g_autofree char *arguments_path = g_build_filename(fixture.directory, "arguments", nullptr);
    g_autofree char *command = g_strdup_printf("sh -c 'echo \"$@\" >%s; sleep 1000'", arguments_path),
                    *arguments = nullptr;
    g_autofree char *original_command = g_strdup(g_getenv("CC"));
    setenv("CC", command, true);
    save_source(&fixture, "2");
    while (!arguments || !strchr(arguments, '\n')) {
        g_usleep(10'000);
        plugins_update(fixture.plugins, fixture.harness.rig);
        g_clear_pointer(&arguments, g_free);
        g_file_get_contents(arguments_path, &arguments, nullptr, nullptr);
    }
    const char *output_flag = strstr(arguments, " -o ");
    require(output_flag);
    g_autofree char *temporary_directory = g_path_get_dirname(output_flag + strlen(" -o "));
    assert_true(g_file_test(temporary_directory, G_FILE_TEST_IS_DIR));
    reload_fixture_deinit(&fixture);
    assert_false(g_file_test(temporary_directory, G_FILE_TEST_EXISTS));
    setenv("CC", original_command ? original_command : "", true);
}

TEST(make_rule_parser_unescapes_paths) {
    const char *const cases[][2] = {
        {"plugin: a.c b\\ c.h \\\n d$$\\#.h e:f\\g.h\nother: x.h\n", "a.c|b c.h|d$#.h|e:f\\g.h"},
        {"plugin: a\\", "a\\"},
        {"plugin:", ""},
        {"", ""}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        make_rule_parse_prerequisites(cases[i][0], paths);
        g_ptr_array_add(paths, nullptr);
        g_autofree char *joined = g_strjoinv("|", (char **)paths->pdata);
        assert_string_equal(joined, cases[i][1]);
    }
}

int main() {
    setenv("XDG_DATA_HOME", BUILD_DIR "/tests/controllers/no-data", true);
    unsetenv("TRIPOD_PLUGIN_PATH");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reload_preserves_pose_parameters_and_state),
        cmocka_unit_test(invalid_library_keeps_previous_version),
        cmocka_unit_test(reload_survives_recreated_directory),
        cmocka_unit_test(source_is_recompiled_and_errors_are_reported),
        cmocka_unit_test(repeated_reloads_and_crashes_leak_nothing),
        cmocka_unit_test(included_headers_are_watched),
        cmocka_unit_test(saving_fix_resumes_crashed_plugin),
        cmocka_unit_test(discover_waits_for_background_discovery),
        cmocka_unit_test(destroy_cancels_background_compile_and_removes_its_directory),
        cmocka_unit_test(make_rule_parser_unescapes_paths),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
