#include "formats/gltf/gltf_document.h"

#include "formats/importer/resource_limits.h"
#include "scene/scene_builder.h"

#include <inttypes.h>

static constexpr uint64_t GLB_HEADER_SIZE = 12;
static constexpr uint64_t MAX_JSON_SIZE = 1 << 30;

static bool read_chunk(const ByteSource *source, uint64_t offset, const char *type, GlbChunk *chunk,
                       Error *error) {
    struct {
        uint32_t size;
        char type[4];
    } header;
    if (offset + sizeof header > source->size)
        return FAIL(error, "byte %" PRIu64 ": the file ends before the %s chunk; it is probably truncated",
                    source->size, type);
    if (!byte_source_read(source, offset, &header, sizeof header, error))
        return false;
    *chunk = (GlbChunk){offset + sizeof header, GUINT32_FROM_LE(header.size)};
    if (memcmp(header.type, type, sizeof header.type) != 0)
        return FAIL(error, "byte %" PRIu64 ": expected the %s chunk", offset, type);
    if (chunk->offset + chunk->size > source->size)
        return FAIL(error,
                    "byte %" PRIu64 ": the %s chunk has %" PRIu64 " bytes, but the file ends at byte %" PRIu64
                    "; it is probably truncated",
                    offset, type, chunk->size, source->size);
    return true;
}

bool gltf_find_binary_chunk(const GltfDocument *document, GlbChunk *chunk) {
    if (document->binary_chunk_offset == 0)
        return FAIL(document->error, "uri is missing, and only a GLB file may omit it");
    return read_chunk(&document->context->source, document->binary_chunk_offset, "BIN", chunk,
                      document->error);
}

static bool find_json(GltfDocument *document, GlbChunk *json) {
    const ByteSource *source = &document->context->source;
    Error *error = document->error;
    struct {
        char magic[4];
        uint32_t version;
    } header = {};
    if (!byte_source_read(source, 0, &header, MIN(source->size, sizeof header), error))
        return false;
    if (memcmp(header.magic, "glTF", sizeof header.magic) != 0) {
        *json = (GlbChunk){0, source->size};
        return header.magic[0] == '{' || g_ascii_isspace(header.magic[0]) ||
               FAIL(error, "byte 0: the file is neither GLB nor JSON");
    }
    if (GUINT32_FROM_LE(header.version) == 1)
        return FAIL(error, "glTF 1 is not supported; convert the file to glTF 2");
    if (!read_chunk(source, GLB_HEADER_SIZE, "JSON", json, error))
        return false;
    document->binary_chunk_offset = json->offset + json->size;
    return true;
}

// Early glTF 1 files have a numeric version or none. Their arrays are objects.
static bool check_version(const GltfDocument *document) {
    const JsonValue *value = gltf_get_value(document, "asset/version");
    const char *version = json_get_string(value);
    if (version[0] == '2' || json_get_number(value, 0) == 2)
        return true;
    if (!*version && !json_has_type(gltf_get_value(document, "meshes"), JSON_TYPE_OBJECT))
        return FAIL(document->error, "the JSON has no asset.version, so it is not glTF");
    return FAIL(document->error, "glTF %.20s is not supported; convert the file to glTF 2",
                *version ? version : "1");
}

static bool is_extension_supported(const char *name) {
    static const char *const NAMES[] = {"EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "EXT_texture_webp",
                                        "KHR_animation_pointer",
                                        "KHR_draco_mesh_compression",
                                        "KHR_lights_punctual",
                                        "KHR_materials_anisotropy",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_diffuse_transmission",
                                        "KHR_materials_dispersion",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_ior",
                                        "KHR_materials_iridescence",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_sheen",
                                        "KHR_materials_specular",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_materials_variants",
                                        "KHR_materials_volume",
                                        "KHR_mesh_quantization",
                                        "KHR_meshopt_compression",
                                        "KHR_node_visibility",
                                        "KHR_texture_basisu", // each such texture has its own warning
                                        "KHR_texture_transform",
                                        nullptr};
    return g_strv_contains(NAMES, name);
}

// By convention the word after the vendor prefix is the extension's scope.
static bool can_extension_change_geometry(const char *name) {
    static const char *const SCOPES[] = {"_animation",
                                         "_audio",
                                         "_environment",
                                         "_implicit_shapes",
                                         "_instance_features",
                                         "_interactivity",
                                         "_light",
                                         "_materials",
                                         "_mesh_features",
                                         "_node_hoverability",
                                         "_node_selectability",
                                         "_packing",
                                         "_physics",
                                         "_structural_metadata",
                                         "_technique",
                                         "_texture",
                                         "_xmp"};
    const char *scope = strchr(name, '_');
    for (size_t i = 0; scope && i < G_N_ELEMENTS(SCOPES); i++)
        if (g_str_has_prefix(scope, SCOPES[i]))
            return false;
    return true;
}

static bool check_required_extensions(const GltfDocument *document) {
    const JsonValue *names = gltf_get_value(document, "extensionsRequired");
    for (uint32_t i = 0; i < json_get_length(names); i++) {
        const char *name = json_get_string(json_get_element(names, i));
        if (!*name || is_extension_supported(name))
            continue;
        if (can_extension_change_geometry(name))
            return FAIL(document->error,
                        "the file requires the glTF extension %.100s, which is not supported; export it "
                        "without that",
                        name);
        scene_asset_add_warning(document->asset, "the required glTF extension %.100s is ignored", name);
    }
    return true;
}

bool gltf_document_init(GltfDocument *document, LoadContext *context) {
    *document = (GltfDocument){.context = context,
                               .asset = context->asset,
                               .error = context->error,
                               .max_decoded_size = BASE_MEMORY_BYTES};
    gltf_add_input_size(document, context->source.size);
    GlbChunk json;
    if (!byte_source_decode_text(&context->source, context->error) || !find_json(document, &json))
        return false;
    if (json.size > MAX_JSON_SIZE)
        return FAIL(context->error, "the JSON has %" PRIu64 " bytes; the maximum is %" PRIu64, json.size,
                    MAX_JSON_SIZE);
    return json_document_init(&document->json, &context->source, json.offset, json.size, context->error) &&
           check_version(document) && check_required_extensions(document);
}

void gltf_document_deinit(GltfDocument *document) {
    json_document_deinit(&document->json);
}

void gltf_add_input_size(GltfDocument *document, uint64_t size) {
    document->max_decoded_size += size * MEMORY_BYTES_PER_FILE_BYTE;
    resource_limits_raise(size * MEMORY_BYTES_PER_FILE_BYTE);
}

bool gltf_add_decoded_size(GltfDocument *document, uint64_t size) {
    if (size > document->max_decoded_size - document->decoded_size)
        return FAIL(document->error,
                    "the decoded data needs %" PRIu64
                    " bytes; the maximum for a file of this size is %" PRIu64,
                    document->decoded_size + size, document->max_decoded_size);
    document->decoded_size += size;
    return true;
}

bool gltf_convert_error_to_warning(GltfDocument *document, const char *consequence) {
    if (document->error->code != ERROR_FAILED)
        return false;
    scene_asset_add_warning(document->asset, "%s: %s", consequence, document->error->message);
    *document->error = (Error){};
    return true;
}

bool gltf_add_name(const GltfDocument *document, const JsonValue *element, uint32_t *offset) {
    return scene_asset_add_name(document->asset, json_get_string(json_get_member(element, "name")), offset,
                                document->error);
}

static bool check_number(const JsonValue *value, const char *name, Error *error) {
    return json_has_type(value, JSON_TYPE_NUMBER) ||
           FAIL(error, "%s is %s", name, value ? "not a number" : "missing");
}

bool gltf_convert_index(const GltfDocument *document, const JsonValue *value, const char *name,
                        const char *array_path, uint32_t *index) {
    const JsonValue *array = gltf_get_value(document, array_path);
    *index = gltf_find_index(value, array);
    return *index != NO_INDEX ||
           (check_number(value, name, document->error) &&
            FAIL(document->error, "%s is %.15g, which is out of range: the file has %u %s", name,
                 value->number, json_get_length(array), array_path));
}

bool gltf_read_integer(const JsonValue *object, const char *key, uint64_t minimum, uint64_t maximum,
                       uint64_t *result, Error *error) {
    const JsonValue *value = json_get_member(object, key);
    if ((value || minimum > 0) && !check_number(value, key, error))
        return false;
    double number = json_get_number(value, 0);
    bool is_too_small = number < (double)minimum;
    if (is_too_small || number > (double)maximum)
        return FAIL(error, "%s is %.15g; the %s is %" PRIu64, key, number,
                    is_too_small ? "minimum" : "maximum", is_too_small ? minimum : maximum);
    *result = (uint64_t)number;
    return (double)*result == number || FAIL(error, "%s is %.15g; it must be an integer", key, number);
}
