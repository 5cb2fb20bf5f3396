#include "formats/assimp/assimp_import.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "formats/importer/image_decoder.h"
#include "formats/importer/resource_limits.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <malloc.h>

static constexpr double PROGRESS_AFTER_FILE_INPUT = 0.3;

typedef struct VirtualFile {
    struct aiFile callbacks; // first, so that the two pointers convert
    LoadContext *context;
    const char *name;
    const Token *pieces;
    uint64_t size, position;
} VirtualFile;

static void copy_from_pieces(const VirtualFile *file, char *bytes, size_t size) {
    uint64_t offset = file->position;
    for (const Token *piece = file->pieces; size > 0; piece++) {
        size_t skipped_size = MIN(offset, piece->length),
               copied_size = MIN(size, piece->length - skipped_size);
        bytes = mempcpy(bytes, piece->start + skipped_size, copied_size);
        offset -= skipped_size;
        size -= copied_size;
    }
}

static size_t read_file(struct aiFile *callbacks, char *bytes, size_t element_size, size_t count) {
    VirtualFile *file = (VirtualFile *)callbacks;
    LoadContext *context = file->context;
    count = element_size ? MIN(count, (file->size - file->position) / element_size) : 0;
    if (count == 0)
        return 0;
    if (file->pieces)
        copy_from_pieces(file, bytes, count * element_size);
    else if (!byte_source_read(&context->source, file->position, bytes, count * element_size, context->error))
        return 0;
    file->position += count * element_size;
    double progress = PROGRESS_AFTER_FILE_INPUT * (double)file->position / (double)file->size;
    return load_context_report_progress(context, progress) ? count : 0;
}

static size_t get_file_position(struct aiFile *callbacks) {
    return ((VirtualFile *)callbacks)->position;
}

static size_t get_file_size(struct aiFile *callbacks) {
    return ((VirtualFile *)callbacks)->size;
}

static enum aiReturn seek_file(struct aiFile *callbacks, size_t offset, enum aiOrigin origin) {
    VirtualFile *file = (VirtualFile *)callbacks;
    uint64_t position = offset + (origin == aiOrigin_CUR   ? file->position
                                  : origin == aiOrigin_END ? file->size
                                                           : 0);
    if (position > file->size)
        return aiReturn_FAILURE;
    file->position = position;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *file_system, const char *path,
                                [[maybe_unused]] const char *mode) {
    const VirtualFile *model = (const VirtualFile *)file_system->UserData;
    const char *slash = strrchr(path, '/');
    return strcmp(slash ? slash + 1 : path, model->name) == 0 ? g_memdup2(model, sizeof *model) : nullptr;
}

static void close_file([[maybe_unused]] struct aiFileIO *file_system, struct aiFile *callbacks) {
    g_free(callbacks);
}

// assimp drops or alters a face with an out-of-range index, and reports that only in its log.
static void detect_invalid_index(const char *message, char *has_invalid_index) {
    if (strstr(message, "out-of-range indices") || strstr(message, "index overflow") ||
        strstr(message, "polygon vertex index out of range"))
        *(bool *)has_invalid_index = true;
}

static void translate_error(const char *cause, const char *extension, Error *error) {
    if (strstr(cause, "bad_alloc") || strstr(cause, "bad_array_new_length"))
        error_set_code(error, ERROR_OUT_OF_MEMORY,
                       "the file needs far more memory than its size justifies; it is probably corrupt");
    else if (strstr(cause, "No suitable reader"))
        error_set(error, "byte 0: the file has no valid .%s header", extension);
    else if (strstr(cause, "old format version"))
        error_set(error, "FBX 6 is not supported; export the file as FBX 2011 or later");
    else
        error_set(error, "the file is corrupt or truncated (%.500s)",
                  *cause ? cause : "it contains no model");
}

bool assimp_import_run(AssimpImport *import, LoadContext *context, const char *extension, const Token *pieces,
                       size_t piece_count) {
    g_autofree char *model_name = g_strconcat("model.", extension, nullptr);
    VirtualFile model = {.callbacks = {.ReadProc = read_file,
                                       .TellProc = get_file_position,
                                       .FileSizeProc = get_file_size,
                                       .SeekProc = seek_file},
                         .context = context,
                         .name = model_name,
                         .pieces = pieces,
                         .size = pieces ? 0 : context->source.size};
    for (size_t i = 0; pieces && i < piece_count; i++)
        model.size += pieces[i].length;
    *import = (AssimpImport){.context = context};
    resource_limits_raise(context->source.size * MEMORY_BYTES_PER_FILE_BYTE);
    // Without separate mappings, the meshes reuse pages that assimp has already touched and freed.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);

    bool has_invalid_index = false;
    aiAttachLogStream(&(struct aiLogStream){detect_invalid_index, (char *)&has_invalid_index});
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    struct aiFileIO file_system = {open_file, close_file, (char *)&model};
    // No post-processing: MeshBuilder does that work in a fraction of the time.
    import->scene = aiImportFileExWithProperties(model_name, 0, &file_system, properties);
    aiReleasePropertyStore(properties);
    aiDetachAllLogStreams();

    if (has_invalid_index)
        return FAIL(import->context->error, "a face has a vertex index that is out of range");
    if (import->scene && import->scene->mRootNode)
        return true;
    translate_error(aiGetErrorString(), extension, context->error);
    return false;
}

bool assimp_import_decode_images(const AssimpImport *import) {
    const GPtrArray *paths = import->images.paths;
    if (!paths)
        return true;
    mallopt(M_MMAP_MAX, MAX_TEXTURE_COUNT); // each texture returns to the system once it is written
    size_t embedded_count = import->scene->mNumTextures;
    g_autofree EncodedImage *embedded =
        array_create_zeroed(embedded_count, sizeof *embedded, import->context->error);
    if (!embedded)
        return false;
    for (size_t i = 0; i < embedded_count; i++) {
        const struct aiTexture *texture = import->scene->mTextures[i];
        if (texture && texture->mHeight == 0) // then mWidth is the size of an encoded image
            embedded[i] = (EncodedImage){(const uint8_t *)texture->pcData, texture->mWidth};
    }
    return decode_images(import->context, (ImageSources){(char *const *)paths->pdata, paths->len / 2,
                                                         embedded, embedded_count});
}
