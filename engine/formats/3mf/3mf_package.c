#include "formats/3mf/3mf_package.h"

#include "base/array.h"

#include <inttypes.h>
#include <minizip/unzip.h>

// Meshes compress by a factor of 5 to 20, and deflate reaches 1,000.
static constexpr uint64_t BASE_DECOMPRESSED_SIZE = 64 << 20;
static constexpr uint64_t MAX_COMPRESSION_RATIO = 200;
static constexpr uint32_t MAX_PART_COUNT = 1'000'000;

typedef struct PackageEntry {
    unz64_file_pos position;
    uint64_t size;
    char name[];
} PackageEntry;

struct Package3mf {
    LoadContext *context;
    uint64_t source_position;
    unzFile archive;
    GHashTable *entries; // by normalised path
    const PackageEntry *open_entry;
    uint64_t unread_size; // of the open entry
    uint64_t decompressed_size, total_size;
};

static void *open_source(void *package, [[maybe_unused]] const void *path, [[maybe_unused]] int mode) {
    return package;
}

static uLong read_source(void *opaque, [[maybe_unused]] void *stream, void *bytes, uLong size) {
    Package3mf *package = opaque;
    const ByteSource *source = &package->context->source;
    size = MIN(size, source->size - package->source_position);
    if (!byte_source_read(source, package->source_position, bytes, size, package->context->error))
        return 0;
    package->source_position += size;
    return size;
}

static ZPOS64_T get_source_position(void *package, [[maybe_unused]] void *stream) {
    return ((Package3mf *)package)->source_position;
}

static long seek_source(void *opaque, [[maybe_unused]] void *stream, ZPOS64_T offset, int origin) {
    Package3mf *package = opaque;
    uint64_t size = package->context->source.size;
    offset += origin == ZLIB_FILEFUNC_SEEK_CUR   ? package->source_position
              : origin == ZLIB_FILEFUNC_SEEK_END ? size
                                                 : 0;
    if (offset > size)
        return -1;
    package->source_position = offset;
    return 0;
}

static int report_no_error([[maybe_unused]] void *package, [[maybe_unused]] void *stream) {
    return 0;
}

static char *normalize_path(const char *path) {
    g_autofree char *unescaped = g_uri_unescape_string(path, nullptr);
    path = unescaped ? unescaped : path;
    return g_strdelimit(g_ascii_strdown(path + strspn(path, "/\\"), -1), "\\", '/');
}

static bool read_directory(Package3mf *package) {
    Error *error = package->context->error;
    int status = unzGoToFirstFile(package->archive);
    for (uint32_t count = 0; status == UNZ_OK; status = unzGoToNextFile(package->archive), count++) {
        if (count == MAX_PART_COUNT)
            return FAIL(error, "the part count exceeds the maximum of %u", MAX_PART_COUNT);
        char name[1024] = {};
        unz_file_info64 info;
        unz64_file_pos position;
        if (unzGetCurrentFileInfo64(package->archive, &info, name, sizeof name - 1, nullptr, 0, nullptr, 0) !=
                UNZ_OK ||
            unzGetFilePos64(package->archive, &position) != UNZ_OK)
            break;
        PackageEntry *entry = g_malloc(sizeof *entry + strlen(name) + 1);
        *entry = (PackageEntry){position, info.uncompressed_size};
        memcpy(entry->name, name, strlen(name) + 1);
        g_hash_table_insert(package->entries, normalize_path(name), entry);
        package->total_size += entry->size;
    }
    return status == UNZ_END_OF_LIST_OF_FILE || FAIL(error, "the zip central directory is corrupt");
}

Package3mf *package_3mf_create(LoadContext *context) {
    g_autoptr(Package3mf) package = array_create_zeroed(1, sizeof *package, context->error);
    if (!package)
        return nullptr;
    package->context = context;
    package->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    package->archive = unzOpen2_64("", &(zlib_filefunc64_def){.zopen64_file = open_source,
                                                              .zread_file = read_source,
                                                              .ztell64_file = get_source_position,
                                                              .zseek64_file = seek_source,
                                                              .zclose_file = report_no_error,
                                                              .zerror_file = report_no_error,
                                                              .opaque = package});
    if (!package->archive) {
        error_set(context->error,
                  "byte %" PRIu64 ": the zip central directory is missing; the file is truncated or not 3MF",
                  context->source.size);
        return nullptr;
    }
    return read_directory(package) ? g_steal_pointer(&package) : nullptr;
}

void package_3mf_destroy(Package3mf *package) {
    if (package->archive)
        unzClose(package->archive);
    g_hash_table_unref(package->entries);
    free(package);
}

static const PackageEntry *find_entry(const Package3mf *package, const char *path) {
    g_autofree char *key = normalize_path(path);
    return g_hash_table_lookup(package->entries, key);
}

const char *package_3mf_find_part(const Package3mf *package, const char *path) {
    const PackageEntry *entry = find_entry(package, path);
    return entry ? entry->name : nullptr;
}

bool package_3mf_open_part(Package3mf *package, const char *name, uint64_t *size) {
    Error *error = package->context->error;
    const PackageEntry *entry = package->open_entry = find_entry(package, name);
    uint64_t max_size = BASE_DECOMPRESSED_SIZE + MAX_COMPRESSION_RATIO * package->context->source.size;
    if (entry->size > max_size - package->decompressed_size)
        return FAIL(error,
                    "%s decompresses to %" PRIu64
                    " bytes; the maximum for all parts of a file of this size is "
                    "%" PRIu64,
                    name, entry->size, max_size);
    package->decompressed_size += entry->size;
    *size = package->unread_size = entry->size;
    return (unzGoToFilePos64(package->archive, &entry->position) == UNZ_OK &&
            unzOpenCurrentFile(package->archive) == UNZ_OK) ||
           FAIL(error, "%s is corrupt, or is not compressed with deflate", name);
}

bool package_3mf_read(Package3mf *package, void *bytes, size_t size) {
    package->unread_size -= size;
    if (size > INT_MAX || unzReadCurrentFile(package->archive, bytes, (unsigned)size) != (int)size ||
        (package->unread_size == 0 && unzCloseCurrentFile(package->archive) != UNZ_OK))
        return FAIL(package->context->error, "%s is corrupt or truncated", package->open_entry->name);
    double fraction =
        (double)(package->decompressed_size - package->unread_size) / ((double)package->total_size + 1);
    return load_context_report_progress(package->context, PROGRESS_AFTER_READING * fmin(fraction, 1));
}
