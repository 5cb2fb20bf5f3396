// The guard's registry lasts for the process, so each test uses its own file names.
#include "base/file_guard.h"
#include "base/files.h"
#include "temporary_directory.h"

#include <sys/stat.h>

TEST(output_conflicts_with_every_alias_of_input) {
    Error error;
    write_file("model.obj", "original");
    require(mkdir("sub", 0700) == 0 && symlink(".", "here") == 0 &&
            symlink("../model.obj", "sub/soft") == 0 && link("model.obj", "hard") == 0 &&
            file_guard_add_input("model.obj", "the model", &error));
    const char *aliases[] = {"model.obj", "sub/../model.obj", "here/model.obj", "sub/soft", "hard"};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        assert_false(file_guard_add_output(aliases[i], "--json", &error));
        assert_contains(error.message, "--json");
        assert_contains(error.message, "model.obj, which is the model");
        assert_false(file_write(aliases[i], "new", 3, &error));
    }
    assert_file_equals("model.obj", "original");
}

TEST(input_conflicts_with_earlier_output_and_blocks_write) {
    Error error;
    write_file("texture.png", "original");
    assert_true(file_guard_add_output("texture.png", "-o", &error));
    assert_false(file_guard_add_input("./texture.png", "a texture", &error));
    assert_contains(error.message, "-o texture.png would overwrite ./texture.png, which is a texture");
    assert_false(file_write("texture.png", "new", 3, &error));
    assert_file_equals("texture.png", "original");
}

TEST(nonexistent_outputs_conflict_through_dangling_symlinks) {
    Error error;
    require(mkdir("reports", 0700) == 0 && symlink("reports", "latest") == 0 &&
            symlink("a.json", "reports/first") == 0 && symlink("reports/first", "second") == 0);
    assert_true(file_guard_add_output("reports/a.json", "--json", &error));
    const char *aliases[] = {"reports/a.json", "latest/a.json", "second"};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        assert_false(file_guard_add_output(aliases[i], "--csv", &error));
        assert_contains(error.message, "--json reports/a.json and --csv");
    }
    assert_true(file_guard_add_output("a.json", "--csv", &error));
    assert_true(file_guard_add_output("reports/b.json", "--html", &error));
}

TEST(registered_output_can_be_written_repeatedly) {
    Error error;
    for (int i = 0; i < 2; i++)
        assert_true(file_guard_add_output("out.csv", "--csv", &error) &&
                    file_write("out.csv", "new", 3, &error));
    assert_false(file_write("./out.csv", "other", 5, &error));
    assert_true(file_guard_contains("./out.csv") && !file_guard_contains("other.csv"));
}

TEST(identity_follows_file_that_is_replaced) {
    Error error;
    write_file("edited.obj", "first");
    require(file_guard_add_input("edited.obj", "the model", &error) && rename("edited.obj", "previous") == 0);
    write_file("edited.obj", "second");
    assert_false(file_write("edited.obj", "new", 3, &error));
    assert_true(file_write("previous", "new", 3, &error));
}

TEST(devices_and_pipes_never_conflict) {
    Error error;
    require(mkfifo("pipe", 0600) == 0);
    const char *paths[] = {"/dev/null", "pipe"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_true(file_guard_add_input(paths[i], "the script", &error) &&
                    file_guard_add_output(paths[i], "--json", &error) &&
                    file_guard_add_output(paths[i], "--csv", &error));
    assert_true(file_write("/dev/null", "new", 3, &error));
}

TEST(write_follows_dangling_symlink_and_rejects_cycle) {
    Error error;
    require(mkdir("dotfiles", 0700) == 0 && symlink("real.ini", "dotfiles/link.ini") == 0 &&
            symlink("cycle", "cycle") == 0);
    assert_true(file_write("dotfiles/link.ini", "new", 3, &error));
    assert_file_equals("dotfiles/real.ini", "new");
    assert_false(file_write("cycle", "new", 3, &error));
    assert_true(g_file_test("dotfiles/link.ini", G_FILE_TEST_IS_SYMLINK) &&
                g_file_test("cycle", G_FILE_TEST_IS_SYMLINK));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_conflicts_with_every_alias_of_input),
        cmocka_unit_test(input_conflicts_with_earlier_output_and_blocks_write),
        cmocka_unit_test(nonexistent_outputs_conflict_through_dangling_symlinks),
        cmocka_unit_test(registered_output_can_be_written_repeatedly),
        cmocka_unit_test(identity_follows_file_that_is_replaced),
        cmocka_unit_test(devices_and_pipes_never_conflict),
        cmocka_unit_test(write_follows_dangling_symlink_and_rejects_cycle),
    };
    return cmocka_run_group_tests(tests, enter_temporary_directory, remove_temporary_directory);
}
