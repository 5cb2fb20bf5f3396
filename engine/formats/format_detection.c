#include "formats/format_detection.h"

#include "base/text_encoding.h"
#include "formats/stl/stl_layout.h"

#include <glib.h>

static const struct {
    const char *extension, *name;
} FORMATS[MODEL_FORMAT_COUNT] = {
    [MODEL_FORMAT_OBJ] = {"obj", "OBJ"},    [MODEL_FORMAT_STL] = {"stl", "STL"},
    [MODEL_FORMAT_PLY] = {"ply", "PLY"},    [MODEL_FORMAT_OFF] = {"off", "OFF"},
    [MODEL_FORMAT_GLTF] = {"gltf", "glTF"}, [MODEL_FORMAT_GLB] = {"glb", "glTF"},
    [MODEL_FORMAT_FBX] = {"fbx", "FBX"},    [MODEL_FORMAT_COLLADA] = {"dae", "Collada"},
    [MODEL_FORMAT_3MF] = {"3mf", "3MF"},    [MODEL_FORMAT_3DS] = {"3ds", "3DS"},
    [MODEL_FORMAT_LAS] = {"las", "LAS"},    [MODEL_FORMAT_XYZ] = {"xyz", "XYZ"},
    [MODEL_FORMAT_PTS] = {"pts", "PTS"},
};

typedef struct Signature {
    const char *magic;
    ModelFormat format;
    const char *description; // of a file type that is not a model, with the remedy
} Signature;

static const Signature SIGNATURES[] = {
    {"ply\n", .format = MODEL_FORMAT_PLY},
    {"ply\r", .format = MODEL_FORMAT_PLY},
    {"glTF", .format = MODEL_FORMAT_GLB},
    {"Kaydara FBX", .format = MODEL_FORMAT_FBX},
    {"; FBX", .format = MODEL_FORMAT_FBX},
    {"OFF\n", .format = MODEL_FORMAT_OFF},
    {"OFF\r", .format = MODEL_FORMAT_OFF},
    {"LASF", .format = MODEL_FORMAT_LAS},
    {"ASTM-E57", .description = "an E57 scan, which tripod does not read; export it as LAS, PTS or PLY"},
    {"version https://git-lfs", .description = "a Git LFS pointer; run 'git lfs pull' to get the model"},
    {"<!DOCTYPE html", .description = "a web page; download the raw file instead"},
    {"<html", .description = "a web page; download the raw file instead"},
    {"\x1F\x8B", .description = "a gzip archive; decompress it first"},
    {"PK\x03\x04", .description = "a zip archive; extract it first, or rename it to .3mf if it is 3MF"},
    {"\x89PNG", .description = "a PNG image"},
    {"\xFF\xD8\xFF", .description = "a JPEG image"},
    {"%PDF", .description = "a PDF document"},
};

typedef struct FilePrefix {
    char bytes[1024]; // padded with at least one NUL
    size_t size;
    uint64_t file_size;
    ByteOrderMark mark;
} FilePrefix;

const char *model_format_get_extension(ModelFormat format) {
    return FORMATS[format].extension;
}

static ModelFormat find_format_by_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    for (ModelFormat format = MODEL_FORMAT_UNKNOWN + 1; dot && format < MODEL_FORMAT_COUNT; format++)
        if (g_ascii_strcasecmp(dot + 1, FORMATS[format].extension) == 0)
            return format;
    return MODEL_FORMAT_UNKNOWN;
}

static ModelFormat find_format_by_keywords(const char *text) {
    if (g_ascii_strncasecmp(text, "solid", 5) == 0 && strcasestr(text, "facet"))
        return MODEL_FORMAT_STL;
    if (*text == '<' && strstr(text, "<COLLADA"))
        return MODEL_FORMAT_COLLADA;
    if (*text == '{' && (strstr(text, "\"asset\"") || strstr(text, "\"accessors\"")))
        return MODEL_FORMAT_GLTF;
    return strchr("#vmog", *text) && strstr(text, "\nv ") ? MODEL_FORMAT_OBJ : MODEL_FORMAT_UNKNOWN;
}

static Signature find_signature(const FilePrefix *prefix) {
    // The title of a binary STL file is arbitrary, so this test comes first.
    if (stl_matches_binary_size(prefix->bytes, prefix->file_size))
        return (Signature){.format = MODEL_FORMAT_STL};
    if (prefix->mark.is_utf16)
        return (Signature){};
    const char *text = prefix->bytes + prefix->mark.size;
    text += strspn(text, " \t\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNATURES); i++)
        if (g_ascii_strncasecmp(text, SIGNATURES[i].magic, strlen(SIGNATURES[i].magic)) == 0)
            return SIGNATURES[i];
    return (Signature){.format = find_format_by_keywords(text)};
}

bool detect_model_format(const char *path, const ByteSource *source, ModelFormat *format, Error *error) {
    if (source->size == 0)
        return FAIL(error, "the file is empty (0 bytes)");
    FilePrefix prefix = {.size = MIN(source->size, sizeof prefix.bytes - 1), .file_size = source->size};
    if (!byte_source_read(source, 0, prefix.bytes, prefix.size, error))
        return false;
    prefix.mark = text_read_byte_order_mark(prefix.bytes, prefix.size);

    Signature signature = find_signature(&prefix);
    ModelFormat by_extension = find_format_by_extension(path), by_content = signature.format;
    if (signature.description && !(by_extension == MODEL_FORMAT_3MF && g_str_has_prefix(prefix.bytes, "PK")))
        return FAIL(error, "byte 0: the file is not a model but %s", signature.description);
    if (by_extension && by_content && strcmp(FORMATS[by_extension].name, FORMATS[by_content].name) != 0)
        return FAIL(error, "byte 0: the content is %s, not %s; rename the file to end in .%s",
                    FORMATS[by_content].name, FORMATS[by_extension].name, FORMATS[by_content].extension);
    const char *nul = memchr(prefix.bytes, '\0', prefix.size - 1); // some programs end text with a NUL
    if (by_extension == MODEL_FORMAT_OBJ && !by_content && nul && !prefix.mark.is_utf16)
        return FAIL(error,
                    "byte %td: the file is binary, but OBJ is text; it may be a compiler's object file",
                    nul - prefix.bytes);
    if ((by_extension == MODEL_FORMAT_XYZ || by_extension == MODEL_FORMAT_PTS) && nul &&
        !prefix.mark.is_utf16)
        return FAIL(error, "byte %td: the file is binary, but %s is text; export it as text, LAS or PLY",
                    nul - prefix.bytes, FORMATS[by_extension].name);
    *format = by_extension ? by_extension : by_content;
    return *format != MODEL_FORMAT_UNKNOWN ||
           FAIL(error,
                "the format is unknown; tripod reads OBJ, STL, PLY, glTF, GLB, FBX, Collada, 3MF, OFF, 3DS, "
                "LAS, XYZ and PTS (give a text table of points the extension .xyz)");
}
