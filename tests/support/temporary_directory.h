// A cmocka group fixture that runs the tests in an empty temporary directory, and helpers for its files.
#pragma once

#include "check.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

static inline int enter_temporary_directory(void **state) {
    *state = g_dir_make_tmp(nullptr, nullptr);
    return *state ? chdir(*state) : -1;
}

static inline int remove_directory_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static inline int remove_temporary_directory(void **state) {
    g_autofree char *path = *state;
    return nftw(path, remove_directory_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static inline void write_file(const char *path, const char *text) {
    require(g_file_set_contents(path, text, -1, nullptr));
}

static inline void assert_file_equals(const char *path, const char *expected) {
    g_autofree char *text = nullptr;
    require(g_file_get_contents(path, &text, nullptr, nullptr));
    assert_string_equal(text, expected);
}
