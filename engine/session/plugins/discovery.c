#include "session/plugins/discovery.h"

#include "base/files.h"

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void append_libraries(GPtrArray *paths, const char *directory_path) {
    g_autoptr(GDir) directory = g_dir_open(directory_path, 0, nullptr);
    GPtrArray *libraries = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        if (name[0] != '.' && g_str_has_suffix(name, ".so"))
            g_ptr_array_add(libraries, g_build_filename(directory_path, name, nullptr));
    g_ptr_array_sort(libraries, compare_paths);
    g_ptr_array_extend_and_steal(paths, libraries);
}

GPtrArray *discovery_list_libraries() {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const char *search_path = g_getenv("TRIPOD_PLUGIN_PATH");
    g_auto(GStrv) directories = g_strsplit(search_path ? search_path : "", ":", -1);
    // Unlike in PATH, an empty entry is ignored: loading code from the working directory would be unsafe.
    for (char **directory = directories; *directory; directory++)
        if (**directory)
            append_libraries(paths, *directory);

    g_autofree char *user_directory = g_build_filename(g_get_user_data_dir(), "tripod", "plugins", nullptr);
    if (g_path_is_absolute(user_directory))
        append_libraries(paths, user_directory);
    g_autofree char *bundled_directory = g_build_filename(get_executable_directory(), "plugins", nullptr);
    append_libraries(paths, bundled_directory);
    return paths;
}
