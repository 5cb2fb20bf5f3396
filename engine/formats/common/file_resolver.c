#include "formats/common/file_resolver.h"

#include "base/text_encoding.h"
#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

#include <sys/stat.h>

static constexpr int MAX_PATH_COMPONENT_COUNT = 32;

void file_resolver_deinit(FileResolver *resolver) {
    g_clear_pointer(&resolver->directory_indices, g_hash_table_unref);
    g_clear_pointer(&resolver->dependency_keys, g_hash_table_unref);
}

// Identifies a directory under any of its paths. Returns nullptr if it does not exist.
static char *create_directory_key(const char *directory) {
    struct stat status;
    if (stat(directory, &status) != 0)
        return nullptr;
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

// Maps folded names to entry names.
static GHashTable *create_directory_index(const char *directory) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, nullptr);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *folded = text_fold_file_name(entry);
        if (!g_hash_table_contains(index, folded))
            g_hash_table_insert(index, g_steal_pointer(&folded), g_strdup(entry));
    }
    return index;
}

static void destroy_directory_index(void *index) {
    g_hash_table_unref(index);
}

static char *find_entry(FileResolver *resolver, const char *directory, const char *name) {
    g_autofree char *exact_path = g_build_filename(directory, name, nullptr);
    if (g_file_test(exact_path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&exact_path);
    g_autofree char *key = create_directory_key(directory);
    if (!key)
        return nullptr;
    if (!resolver->directory_indices)
        resolver->directory_indices =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_directory_index);
    GHashTable *index = g_hash_table_lookup(resolver->directory_indices, key);
    if (!index) {
        index = create_directory_index(directory);
        g_hash_table_insert(resolver->directory_indices, g_steal_pointer(&key), index);
    }
    g_autofree char *folded = text_fold_file_name(name);
    const char *entry = g_hash_table_lookup(index, folded);
    return entry ? g_build_filename(directory, entry, nullptr) : nullptr;
}

static char *find_components(FileResolver *resolver, const char *directory, const char *const *components) {
    g_autofree char *path = g_strdup(directory);
    for (; path && *components; components++) {
        g_autofree char *parent = g_steal_pointer(&path);
        path = find_entry(resolver, parent, *components);
    }
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : nullptr;
}

static char *search_directory(FileResolver *resolver, const char *directory, const char *name) {
    g_auto(GStrv) split = g_strsplit_set(name, "/\\", MAX_PATH_COMPONENT_COUNT);
    const char *const *components = (const char *const *)split;
    size_t component_count = g_strv_length(split);
    if (component_count == 0)
        return nullptr;
    char *path = name[0] == '/' && g_file_test(name, G_FILE_TEST_IS_REGULAR) ? g_strdup(name) : nullptr;
    // A path on the author's machine usually shares a suffix with the local one.
    for (size_t first = 0; !path && first < component_count; first++)
        path = find_components(resolver, directory, components + first);
    const char *conventional[] = {"..", "textures", components[component_count - 1], nullptr};
    path = path ? path : find_components(resolver, directory, conventional + 1);
    return path ? path : find_components(resolver, directory, conventional);
}

char *file_resolver_find(FileResolver *resolver, const char *referrer_path, const char *name) {
    g_autofree char *directory = g_path_get_dirname(referrer_path);
    char *path = search_directory(resolver, directory, name);
    g_autofree char *unescaped = path || !strchr(name, '%') ? nullptr : g_uri_unescape_string(name, nullptr);
    return unescaped ? search_directory(resolver, directory, unescaped) : path;
}

// Joins `path` to `directory`, with the actual names of those leading directories that exist.
static char *resolve_directories(FileResolver *resolver, const char *directory, const char *path) {
    g_autofree char *resolved = g_strdup(directory);
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        g_autofree char *name = g_strndup(path, (size_t)(slash - path));
        char *child = find_entry(resolver, resolved, name);
        if (!child)
            break;
        g_free(resolved);
        resolved = child;
    }
    return g_build_filename(resolved, path, nullptr);
}

static char *get_expected_path(FileResolver *resolver, const char *referrer_path, const char *name) {
    g_autofree char *unescaped = g_uri_unescape_string(name, nullptr);
    g_autofree char *path = g_strdelimit(g_strdup(unescaped ? unescaped : name), "\\", '/');
    if (name[0] == '/')
        return g_steal_pointer(&path);
    // A drive letter, a UNC path or a URI scheme denotes nothing here, so only the base name applies.
    bool is_foreign = path[0] == '/' || strstr(path, ":/");
    g_autofree char *directory = g_path_get_dirname(referrer_path);
    return resolve_directories(resolver, directory, is_foreign ? strrchr(path, '/') + 1 : path);
}

bool file_resolver_resolve(FileResolver *resolver, const char *referrer_path, const char *name, char **path,
                           Error *error) {
    *path = file_resolver_find(resolver, referrer_path, name);
    if (!*path && strcmp(referrer_path, resolver->model_path) != 0)
        *path = file_resolver_find(resolver, resolver->model_path, name);
    if (*path)
        return file_resolver_add_dependency(resolver, *path, error);
    g_autofree char *expected_path = get_expected_path(resolver, referrer_path, name);
    return g_file_test(expected_path, G_FILE_TEST_IS_DIR) ||
           file_resolver_add_dependency(resolver, expected_path, error);
}

// Identifies a directory entry. Two links to one file stay distinct, since either may be retargeted.
static char *create_dependency_key(const char *path) {
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *directory_key = create_directory_key(directory);
    g_autofree char *name = g_path_get_basename(path);
    return directory_key ? g_strjoin("/", directory_key, name, nullptr)
                         : g_canonicalize_filename(path, nullptr);
}

bool file_resolver_add_dependency(FileResolver *resolver, const char *path, Error *error) {
    if (strlen(path) >= PATH_MAX) // no file can have this path
        return true;
    if (!resolver->dependency_keys) {
        resolver->dependency_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
        g_hash_table_add(resolver->dependency_keys, create_dependency_key(resolver->model_path));
    }
    if (!g_hash_table_add(resolver->dependency_keys, create_dependency_key(path)))
        return true;
    if (resolver->asset->dependency_count == MAX_DEPENDENCY_COUNT)
        return FAIL(error, "the external file count exceeds the maximum of %u", MAX_DEPENDENCY_COUNT);
    return scene_asset_add_dependency(resolver->asset, path, error);
}
