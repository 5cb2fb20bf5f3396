#include "base/file_watcher.h"

#include "check.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { GROUP_UNDER_TEST, GROUP_BARRIER };
static constexpr guint64 TIMEOUT_MICROSECONDS = 20'000'000;

static FileWatcher *watcher;
static GAsyncQueue *wakeups;
static char *root_directory;

static void push_wakeup(void *queue) {
    g_async_queue_push(queue, queue);
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int type, [[maybe_unused]] struct FTW *position) {
    return remove(path);
}

static void remove_tree(const char *path) {
    assert_int_equal(nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void write_in_place(const char *path) {
    g_autofree char *directory = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(directory, 0700), 0);
    assert_true(g_file_set_contents_full(path, "content", -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
}

static void watch_path(unsigned group, const char *path) {
    Error error;
    assert_true(file_watcher_set_paths(watcher, group, &path, 1, &error));
}

// Events arrive in order, so once a later write has been reported, every earlier one has been handled.
static bool take_change_after_barrier() {
    write_in_place("barrier");
    while (!file_watcher_take_change(watcher, GROUP_BARRIER))
        require(g_async_queue_timeout_pop(wakeups, TIMEOUT_MICROSECONDS));
    return file_watcher_take_change(watcher, GROUP_UNDER_TEST);
}

static int create_fixture([[maybe_unused]] void **state) {
    Error error;
    root_directory = g_dir_make_tmp(nullptr, nullptr);
    wakeups = g_async_queue_new();
    watcher = file_watcher_create(0.01, push_wakeup, wakeups, &error);
    require(root_directory && chdir(root_directory) == 0 && watcher);
    write_in_place("out/model/part.obj");
    watch_path(GROUP_BARRIER, "barrier");
    return 0;
}

static int destroy_fixture([[maybe_unused]] void **state) {
    file_watcher_destroy(watcher);
    g_async_queue_unref(wakeups);
    remove_tree(root_directory);
    g_free(root_directory);
    return 0;
}

TEST(reports_each_rewrite_and_rename_once) {
    watch_path(GROUP_UNDER_TEST, "out/model/part.obj");
    write_in_place("out/model/other.obj");
    assert_false(take_change_after_barrier());
    write_in_place("out/model/part.obj");
    assert_true(take_change_after_barrier());
    assert_false(take_change_after_barrier());
    assert_int_equal(rename("out/model/other.obj", "out/model/part.obj"), 0);
    assert_true(take_change_after_barrier());
}

TEST(waits_for_the_writer_to_close) {
    watch_path(GROUP_UNDER_TEST, "out/model/part.obj");
    assert_int_equal(unlink("out/model/part.obj"), 0);
    int descriptor = open("out/model/part.obj", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require(descriptor >= 0);
    assert_false(take_change_after_barrier());
    assert_int_equal(write(descriptor, "v", 1), 1);
    assert_false(take_change_after_barrier());
    close(descriptor);
    assert_true(take_change_after_barrier());
}

TEST(survives_recreated_directories) {
    watch_path(GROUP_UNDER_TEST, "out/model/part.obj");
    for (int has_pause = 0; has_pause < 2; has_pause++) {
        remove_tree("out");
        if (has_pause) {
            assert_int_equal(g_mkdir_with_parents("out", 0700), 0);
            assert_false(take_change_after_barrier());
        }
        write_in_place("out/model/part.obj");
        assert_true(take_change_after_barrier());
        write_in_place("out/model/part.obj");
        assert_true(take_change_after_barrier());
    }
}

TEST(ignores_case_only_for_a_missing_file) {
    watch_path(GROUP_UNDER_TEST, "out/model/part.obj");
    write_in_place("out/model/PART.obj");
    assert_false(take_change_after_barrier());
    watch_path(GROUP_UNDER_TEST, "out/model/Wall.PNG");
    int descriptor = open("out/model/wall.png", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require(descriptor >= 0);
    assert_false(take_change_after_barrier());
    close(descriptor);
    assert_true(take_change_after_barrier());
}

TEST(follows_retargeted_symlinks) {
    write_in_place("second/part.obj");
    g_autofree char *absolute_target = g_build_filename(root_directory, "second", nullptr);
    require(symlink("out/../out/model", "current") == 0 && symlink("current/part.obj", "link.obj") == 0);
    watch_path(GROUP_UNDER_TEST, "link.obj");
    write_in_place("out/model/part.obj");
    assert_true(take_change_after_barrier());

    require(unlink("current") == 0 && symlink(absolute_target, "current") == 0);
    assert_true(take_change_after_barrier());
    write_in_place("out/model/part.obj");
    assert_false(take_change_after_barrier());
    write_in_place("second/part.obj");
    assert_true(take_change_after_barrier());
}

TEST(tolerates_a_symlink_cycle) {
    require(symlink("loop", "loop") == 0);
    watch_path(GROUP_UNDER_TEST, "loop");
    assert_int_equal(rename("out/model/part.obj", "loop"), 0);
    assert_true(take_change_after_barrier());
}

TEST(watches_the_files_of_a_directory_until_replaced) {
    watch_path(GROUP_UNDER_TEST, "out/model");
    write_in_place("out/model/new.frag");
    assert_true(take_change_after_barrier());
    watch_path(GROUP_UNDER_TEST, "missing/texture.png");
    write_in_place("out/model/new.frag");
    assert_false(take_change_after_barrier());
    write_in_place("missing/texture.png");
    assert_true(take_change_after_barrier());
}

#define WATCHER_TEST(name) cmocka_unit_test_setup_teardown(name, create_fixture, destroy_fixture)

int main() {
    const struct CMUnitTest tests[] = {
        WATCHER_TEST(reports_each_rewrite_and_rename_once),
        WATCHER_TEST(waits_for_the_writer_to_close),
        WATCHER_TEST(survives_recreated_directories),
        WATCHER_TEST(ignores_case_only_for_a_missing_file),
        WATCHER_TEST(follows_retargeted_symlinks),
        WATCHER_TEST(tolerates_a_symlink_cycle),
        WATCHER_TEST(watches_the_files_of_a_directory_until_replaced),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
