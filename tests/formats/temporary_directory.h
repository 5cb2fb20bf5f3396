// A cmocka fixture that runs a test in a new, empty working directory.
#pragma once

#include "check.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define TEST_IN_TEMPORARY_DIRECTORY(name)                                                                    \
    cmocka_unit_test_setup_teardown(name, enter_temporary_directory, remove_temporary_directory)

static inline int enter_temporary_directory(void **state) {
    *state = g_dir_make_tmp("tripod-XXXXXX", nullptr);
    return *state ? chdir(*state) : -1;
}

static inline int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static inline int remove_temporary_directory(void **state) {
    constexpr int MAX_OPEN_DIRECTORY_COUNT = 8;
    g_autofree char *directory = *state;
    return chdir("/") || nftw(directory, remove_entry, MAX_OPEN_DIRECTORY_COUNT, FTW_DEPTH | FTW_PHYS);
}

// Creates the parent directories too. A `size` of -1 means that `bytes` is a string.
static inline void write_file(const char *path, const char *bytes, gssize size) {
    g_autofree char *directory = g_path_get_dirname(path);
    require(g_mkdir_with_parents(directory, 0700) == 0);
    require(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0700, nullptr));
}

static inline void copy_file(const char *source_path, const char *destination_path) {
    g_autofree char *bytes = nullptr;
    size_t size;
    require(g_file_get_contents(source_path, &bytes, &size, nullptr));
    write_file(destination_path, bytes, (gssize)size);
}
