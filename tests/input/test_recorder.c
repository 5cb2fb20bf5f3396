#include "base/file_guard.h"
#include "input/recorder.h"
#include "temporary_directory.h"

#define HEADER "# Recorded by tripod. Play it with replay, or with --script.\n0 format 1\n"

static const char earlier_recording[] = HEADER "5 frame\n5 end\n";

// Returns the backup's path, or nullptr.
static char *record_one_frame(const char *path) {
    Error error;
    Recorder *recorder = recorder_open(path, &error);
    require(recorder && recorder_write(recorder, &(Event){.time = 1, .kind = EVENT_FRAME}, &error));
    char *backup_path = recorder_take_backup_path(recorder);
    assert_true(recorder_close(recorder, &error));
    assert_file_equals(path, HEADER "1 frame\n1 end\n");
    return backup_path;
}

TEST(file_changes_only_at_frames) {
    write_file("flush.txt", earlier_recording);
    Error error;
    Recorder *recorder = recorder_open("flush.txt", &error);
    require(recorder && recorder_write(recorder, &(Event){.kind = EVENT_SCROLL, .value = 1}, &error));
    assert_file_equals("flush.txt", earlier_recording);
    require(recorder_write(recorder, &(Event){.time = 1, .kind = EVENT_FRAME}, &error));
    assert_file_equals("flush.txt", HEADER "0 scroll 1\n1 frame\n");
    assert_true(recorder_close(recorder, &error));
}

TEST(backup_skips_existing_and_guarded_names) {
    Error error;
    write_file("run.txt", earlier_recording);
    write_file("run.txt.1", "unrelated");
    require(file_guard_add_output("run.txt.2", "--poses", &error));
    g_autofree char *backup_path = record_one_frame("run.txt");
    assert_string_equal(backup_path, "run.txt.3");
    assert_file_equals("run.txt.3", earlier_recording);
    assert_file_equals("run.txt.1", "unrelated");
}

TEST(symlink_is_kept_and_its_target_is_backed_up) {
    require(symlink("target.txt", "link.txt") == 0);
    assert_null(record_one_frame("link.txt"));
    write_file("target.txt", earlier_recording);
    g_free(record_one_frame("link.txt"));
    assert_true(g_file_test("link.txt", G_FILE_TEST_IS_SYMLINK));
    assert_file_equals("target.txt.1", earlier_recording);
}

TEST(run_without_frames_changes_nothing) {
    Error error;
    write_file("kept.txt", earlier_recording);
    require(symlink("absent.txt", "dangling.txt") == 0);
    const char *paths[] = {"kept.txt", "dangling.txt", "new.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        Recorder *recorder = recorder_open(paths[i], &error);
        assert_true(recorder && recorder_close(recorder, &error));
    }
    assert_file_equals("kept.txt", earlier_recording);
    assert_true(g_file_test("dangling.txt", G_FILE_TEST_IS_SYMLINK));
    assert_true(access("kept.txt.1", F_OK) != 0 && access("absent.txt", F_OK) != 0 &&
                access("new.txt", F_OK) != 0);
}

TEST(other_content_is_rejected_even_if_written_after_open) {
    Error error;
    Recorder *recorder = recorder_open("notes.txt", &error);
    require(recorder);
    write_file("notes.txt", "0 scroll 1\n");
    assert_false(recorder_write(recorder, &(Event){.kind = EVENT_FRAME}, &error));
    assert_false(recorder_close(recorder, &error));
    assert_null(recorder_open("notes.txt", &error));
    assert_contains(error.message, "--record would overwrite notes.txt");
    assert_file_equals("notes.txt", "0 scroll 1\n");
}

TEST(full_disk_fails_recording) {
    Error error;
    Recorder *recorder = recorder_open("/dev/full", &error);
    require(recorder);
    assert_false(recorder_write(recorder, &(Event){.kind = EVENT_FRAME}, &error));
    assert_false(recorder_close(recorder, &error));
    assert_contains(error.message, "No space left");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_changes_only_at_frames),
        cmocka_unit_test(backup_skips_existing_and_guarded_names),
        cmocka_unit_test(symlink_is_kept_and_its_target_is_backed_up),
        cmocka_unit_test(run_without_frames_changes_nothing),
        cmocka_unit_test(other_content_is_rejected_even_if_written_after_open),
        cmocka_unit_test(full_disk_fails_recording),
    };
    return cmocka_run_group_tests(tests, enter_temporary_directory, remove_temporary_directory);
}
