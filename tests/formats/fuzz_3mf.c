// An input is a zip archive, or else the text of the parts in PART_NAMES, with form feeds between them. The
// second form lets mutations reach the XML, which a checksum protects in the first.
#include "formats/3mf/3mf_scene.h"
#include "fuzz.h"
#include "scene/scene_builder.h"

#include <zlib.h>

static const char *const PART_NAMES[] = {"3D/3dmodel.model", "3D/part.model",
                                         "Metadata/model_settings.config", "t.png"};

static void append_integer(GByteArray *bytes, uint64_t value, guint size) {
    g_byte_array_append(bytes, (const uint8_t *)&value, size);
}

// The fields that a local header and a directory entry share, for a stored part.
static void append_entry_fields(GByteArray *bytes, const char *name, const uint8_t *content, size_t size) {
    append_integer(bytes, 20, 2); // the version
    append_integer(bytes, 0, 8);  // the flags, the method and the time
    append_integer(bytes, crc32(0, content, (uInt)size), 4);
    append_integer(bytes, size << 32 | size, 8);
    append_integer(bytes, strlen(name), 4);
}

static void append_parts(GByteArray *archive, const uint8_t *bytes, size_t size) {
    g_autoptr(GByteArray) directory = g_byte_array_new();
    for (size_t i = 0, offset = 0; i < G_N_ELEMENTS(PART_NAMES); i++) {
        const uint8_t *content = bytes + offset, *end = memchr(content, '\f', size - offset);
        size_t part_size = end ? (size_t)(end - content) : size - offset;
        offset += part_size + (end != nullptr);
        append_integer(directory, 0x02014B50, 6);
        append_entry_fields(directory, PART_NAMES[i], content, part_size);
        append_integer(directory, 0, 8);
        append_integer(directory, (uint64_t)archive->len << 16, 6);
        g_byte_array_append(directory, (const uint8_t *)PART_NAMES[i], (guint)strlen(PART_NAMES[i]));
        append_integer(archive, 0x04034B50, 4);
        append_entry_fields(archive, PART_NAMES[i], content, part_size);
        g_byte_array_append(archive, (const uint8_t *)PART_NAMES[i], (guint)strlen(PART_NAMES[i]));
        g_byte_array_append(archive, content, (guint)part_size);
    }
    uint64_t directory_offset = archive->len;
    g_byte_array_append(archive, directory->data, directory->len);
    append_integer(archive, 0x06054B50, 8);
    append_integer(archive, G_N_ELEMENTS(PART_NAMES) * 0x10001, 4);
    append_integer(archive, directory->len, 4);
    append_integer(archive, directory_offset, 6);
}

static SceneState *read_package(const GByteArray *archive, Error *error) {
    ModelRequest request = {.path = "model.3mf"};
    g_auto(LoadContext) context = {};
    if (!load_context_init(&context, &request, byte_source_from_memory(archive->data, archive->len), error))
        return nullptr;
    g_autoptr(Package3mf) package = package_3mf_create(&context);
    MaterialCache materials = {.context = &context, .package = package};
    bool ok = package && convert_3mf_scene(&materials);
    for (size_t i = 0; ok && i < materials.texture_count; i++)
        ok = scene_asset_add_texture(context.asset, (Texture){1, 1, calloc(1, sizeof(Color8))}, error);
    material_cache_deinit(&materials);
    return ok ? scene_state_create(g_steal_pointer(&context.asset), error) : nullptr;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(GByteArray) archive = g_byte_array_new();
    if (size >= 2 && memcmp(bytes, "PK", 2) == 0)
        g_byte_array_append(archive, bytes, (guint)size);
    else
        append_parts(archive, bytes, size);
    Error error = {};
    SceneState *scene = read_package(archive, &error);
    if (scene ? !is_scene_valid(scene) : !error.message[0])
        abort();
    scene_state_destroy(scene);
    return 0;
}
