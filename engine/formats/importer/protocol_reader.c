#include "formats/importer/protocol_reader.h"

#include "base/array.h"
#include "base/text.h"
#include "formats/common/model_limits.h"
#include "formats/importer/protocol.h"
#include "scene/scene_builder.h"

// Arrays grow as their bytes arrive, so that a corrupt count allocates no more than this.
static constexpr size_t MAX_READ_SIZE = 16 << 20;

typedef struct ProtocolReader {
    LoadContext *context;
    SceneAsset *asset;
    Error *error;
    ProtocolInput input;
    const char *record_name; // for messages
    bool has_ended;
} ProtocolReader;

typedef char ProtocolString[MAX_PROTOCOL_STRING_LENGTH + 1];

#define FAIL_INVALID_RECORD(reader, format, ...)                                                             \
    FAIL((reader)->error, "invalid %s record from the importer: " format, (reader)->record_name, __VA_ARGS__)

static bool check_maximum(ProtocolReader *reader, const char *field, uint32_t value, uint32_t maximum) {
    return value <= maximum ||
           FAIL_INVALID_RECORD(reader, "%s is %u; the maximum is %u", field, value, maximum);
}

static bool check_index(ProtocolReader *reader, const char *field, uint32_t index, const char *count_name,
                        uint32_t count) {
    return index < count ||
           FAIL_INVALID_RECORD(reader, "%s %u is out of range (%s is %u)", field, index, count_name, count);
}

// Loading a bool whose byte is neither 0 nor 1 is undefined behaviour.
static bool check_bool(ProtocolReader *reader, const char *field, const bool *value) {
    return check_maximum(reader, field, *(const uint8_t *)value, 1);
}

static bool read_bytes(ProtocolReader *reader, void *bytes, size_t size) {
    return reader->input.read_bytes(reader->input.user_data, bytes, size);
}

static void *read_array(ProtocolReader *reader, size_t count, size_t element_size) {
    g_autofree char *bytes = nullptr;
    for (size_t offset = 0, size = count * element_size; offset < size; offset += MAX_READ_SIZE) {
        size_t read_size = MIN(size - offset, MAX_READ_SIZE);
        if (!array_resize(&bytes, offset + read_size, 1, reader->error) ||
            !read_bytes(reader, bytes + offset, read_size))
            return nullptr;
    }
    return g_steal_pointer(&bytes);
}

static bool read_string(ProtocolReader *reader, ProtocolString text, uint32_t max_length) {
    uint32_t length;
    if (!read_bytes(reader, &length, sizeof length) ||
        !check_maximum(reader, "the string length", length, max_length))
        return false;
    text[length] = '\0';
    return read_bytes(reader, text, length);
}

static bool read_progress(ProtocolReader *reader) {
    double fraction;
    return read_bytes(reader, &fraction, sizeof fraction) &&
           load_context_report_progress(reader->context, fraction);
}

static bool read_warning(ProtocolReader *reader) {
    ProtocolString text;
    if (!read_string(reader, text, MAX_PROTOCOL_STRING_LENGTH))
        return false;
    scene_asset_add_warning(reader->asset, "%s", text);
    return true;
}

static bool read_dependency(ProtocolReader *reader) {
    ProtocolString path;
    return read_string(reader, path, MAX_PROTOCOL_STRING_LENGTH) &&
           file_resolver_add_dependency(&reader->context->resolver, path, reader->error);
}

static bool check_texture_binding(ProtocolReader *reader, const TextureBinding *binding) {
    return check_bool(reader, "used", &binding->used) && check_bool(reader, "nearest", &binding->nearest) &&
           check_maximum(reader, "uv_set", binding->uv_set, UV_SET_COUNT - 1) &&
           check_maximum(reader, "address_modes[0]", binding->address_modes[0], ADDRESS_MODE_COUNT - 1) &&
           check_maximum(reader, "address_modes[1]", binding->address_modes[1], ADDRESS_MODE_COUNT - 1);
}

static bool read_material(ProtocolReader *reader) {
    Material material;
    bool ok =
        read_bytes(reader, &material, sizeof material) &&
        check_maximum(reader, "material_count", reader->asset->material_count + 1, MAX_MATERIAL_COUNT) &&
        check_maximum(reader, "alpha_mode", material.alpha_mode, ALPHA_BLEND) &&
        check_bool(reader, "double_sided", &material.double_sided) &&
        check_bool(reader, "unlit", &material.unlit) &&
        check_bool(reader, "is_specular_glossiness", &material.is_specular_glossiness);
    for (TextureSlot slot = 0; ok && slot < TEXTURE_SLOT_COUNT; slot++)
        ok = check_texture_binding(reader, &material.textures[slot]);
    return ok && scene_asset_add_material(reader->asset, material, reader->error);
}

static bool read_texture(ProtocolReader *reader) {
    TextureRecord record;
    if (!read_bytes(reader, &record, sizeof record) ||
        !check_maximum(reader, "texture_count", reader->asset->texture_count + 1, MAX_TEXTURE_COUNT) ||
        !check_maximum(reader, "width", record.width, MAX_TEXTURE_DIMENSION) ||
        !check_maximum(reader, "height", record.height, MAX_TEXTURE_DIMENSION))
        return false;
    Texture texture = {.width = record.width, .height = record.height};
    size_t texel_count = (size_t)record.width * record.height;
    if (texel_count > 0) {
        texture.texels = read_array(reader, texel_count, sizeof(Color8));
        if (!texture.texels)
            return false;
    }
    return scene_asset_add_texture(reader->asset, texture, reader->error);
}

static bool check_mesh_record(ProtocolReader *reader, const MeshRecord *record) {
    if (!check_maximum(reader, "mesh_count", reader->asset->mesh_count + 1, MAX_INSTANCE_COUNT) ||
        !check_maximum(reader, "topology", record->topology, TOPOLOGY_COUNT - 1) ||
        !check_maximum(reader, "vertex_count", record->vertex_count, MAX_CORNER_COUNT) ||
        !check_maximum(reader, "index_count", record->index_count, MAX_CORNER_COUNT) ||
        !check_maximum(reader, "attribute_mask", record->attribute_mask, (1u << VERTEX_ATTRIBUTE_COUNT) - 1))
        return false;
    if (record->vertex_count == 0 || !(record->attribute_mask & 1u << VERTEX_ATTRIBUTE_POSITION))
        return FAIL_INVALID_RECORD(reader,
                                   "there are no positions (vertex_count is %u, attribute_mask is %u)",
                                   record->vertex_count, record->attribute_mask);
    if (record->index_count % topology_get_vertex_count(record->topology) != 0 ||
        (record->index_count == 0) != (record->topology == TOPOLOGY_POINTS))
        return FAIL_INVALID_RECORD(reader, "index_count %u is invalid for %s", record->index_count,
                                   topology_get_name(record->topology));
    return true;
}

static bool read_mesh_arrays(ProtocolReader *reader, Mesh *mesh, uint32_t attribute_mask) {
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
        if (!(attribute_mask & 1u << attribute))
            continue;
        void *elements = read_array(reader, mesh->vertex_count, VERTEX_ATTRIBUTES[attribute].size);
        if (!elements)
            return false;
        mesh_set_attribute(mesh, attribute, elements);
    }
    if (mesh->index_count == 0)
        return true;
    mesh->indices = read_array(reader, mesh->index_count, sizeof(uint32_t));
    if (!mesh->indices)
        return false;
    int is_out_of_range = 0; // this vectorises better than a maximum
    for (size_t i = 0; i < mesh->index_count; i++)
        is_out_of_range |= mesh->indices[i] >= mesh->vertex_count;
    for (size_t i = 0; is_out_of_range && i < mesh->index_count; i++)
        if (!check_index(reader, "index", mesh->indices[i], "vertex_count", mesh->vertex_count))
            return false;
    return true;
}

static bool read_mesh(ProtocolReader *reader) {
    MeshRecord record;
    if (!read_bytes(reader, &record, sizeof record) || !check_mesh_record(reader, &record))
        return false;
    Mesh mesh = {.topology = record.topology,
                 .material = record.material,
                 .vertex_count = record.vertex_count,
                 .index_count = record.index_count,
                 .origin = record.origin,
                 .deformer = record.deformer};
    bool ok = read_mesh_arrays(reader, &mesh, record.attribute_mask) &&
              scene_asset_add_mesh(reader->asset, &mesh, reader->error);
    mesh_deinit(&mesh);
    return ok;
}

static bool is_sanitized(const char *text) {
    const char *cursor = text;
    while (g_ascii_isprint(*cursor))
        cursor++;
    g_autofree char *sanitized = *cursor ? text_sanitize(cursor, false) : nullptr;
    return !sanitized || strcmp(sanitized, cursor) == 0;
}

// Also truncates each long name at a UTF-8 character boundary.
static bool check_names(ProtocolReader *reader, uint32_t first_offset) {
    char *names = reader->asset->names;
    uint32_t size = reader->asset->names_size;
    if (names[size - 1] != '\0')
        return FAIL_INVALID_RECORD(reader, "the names end at offset %u without a NUL", size);
    for (size_t offset = first_offset, length; offset < size; offset += length + 1) {
        char *name = names + offset;
        length = strlen(name);
        if (!is_sanitized(name))
            return FAIL_INVALID_RECORD(reader, "the name at offset %zu is not sanitised UTF-8", offset);
        if (length > MAX_NODE_NAME_LENGTH) {
            char *end = g_utf8_prev_char(name + MAX_NODE_NAME_LENGTH + 1);
            memset(end, 0, (size_t)(name + length - end));
        }
    }
    return true;
}

static bool read_scene_array(ProtocolReader *reader) {
    ArrayRecord record;
    if (!read_bytes(reader, &record, sizeof record) ||
        !check_maximum(reader, "array", record.array, SCENE_ARRAY_COUNT - 1))
        return false;
    const SceneArrayInfo *info = &SCENE_ARRAYS[record.array];
    if (record.count > info->max_count)
        return FAIL_INVALID_RECORD(reader, "it has %u %s; the maximum is %u", record.count, info->name,
                                   info->max_count);
    uint32_t old_names_size = reader->asset->names_size;
    for (size_t remaining_count = record.count, count; remaining_count > 0; remaining_count -= count) {
        count = MIN(remaining_count, MAX_READ_SIZE / info->element_size);
        void *elements = scene_asset_extend_array(reader->asset, record.array, count, reader->error);
        if (!elements || !read_bytes(reader, elements, count * info->element_size))
            return false;
    }
    return check_names(reader, old_names_size);
}

// Other codes would make the caller report a usage error or recreate the device.
static bool read_error(ProtocolReader *reader) {
    ErrorCode code;
    ProtocolString message;
    if (!read_bytes(reader, &code, sizeof code) || !read_string(reader, message, MAX_PROTOCOL_STRING_LENGTH))
        return false;
    if (code != ERROR_FAILED && code != ERROR_CANCELLED && code != ERROR_OUT_OF_MEMORY)
        return FAIL_INVALID_RECORD(reader, "code %d is not an import error", code);
    return FAIL_WITH_CODE(reader->error, code, "%s", message);
}

static bool check_node_depths(ProtocolReader *reader) {
    const SceneAsset *asset = reader->asset;
    g_autofree uint16_t *depths = array_create(asset->node_count, sizeof *depths, reader->error);
    bool ok = depths != nullptr;
    for (uint32_t i = 0; ok && i < asset->node_count; i++) {
        uint32_t parent = asset->nodes[i].parent;
        depths[i] = parent < i ? depths[parent] + 1 : 0;
        ok = check_maximum(reader, "the node depth", depths[i], MAX_NODE_DEPTH);
    }
    return ok;
}

// model_read uses these before scene_state_create validates the asset.
static bool check_mesh_references(ProtocolReader *reader) {
    const SceneAsset *asset = reader->asset;
    bool ok = true;
    for (uint32_t i = 0; ok && i < asset->mesh_count; i++)
        ok = check_index(reader, "material", asset->meshes[i].material, "material_count",
                         asset->material_count);
    for (uint32_t i = 0; ok && i < asset->attachment_count; i++)
        ok = check_index(reader, "mesh", asset->attachments[i].mesh, "mesh_count", asset->mesh_count);
    return ok;
}

static bool read_end(ProtocolReader *reader) {
    EndRecord record;
    if (!read_bytes(reader, &record, sizeof record) || !check_node_depths(reader) ||
        !check_mesh_references(reader))
        return false;
    if (!isfinite(record.unit_meters) || record.unit_meters < 0)
        return FAIL_INVALID_RECORD(reader, "unit_meters is %g; it must be finite and not negative",
                                   record.unit_meters);
    // After decoding images for a native reader, the asset keeps that reader's values.
    if (record.unit_meters > 0)
        reader->asset->unit_meters = record.unit_meters;
    reader->asset->z_up |= record.is_z_up != 0;
    reader->has_ended = true;
    return true;
}

static bool read_record(ProtocolReader *reader) {
    static const struct {
        RecordType type;
        const char *name;
        bool (*read_payload)(ProtocolReader *reader);
    } RECORDS[] = {
        {RECORD_ARRAY, "array", read_scene_array},
        {RECORD_MESH, "mesh", read_mesh},
        {RECORD_MATERIAL, "material", read_material},
        {RECORD_TEXTURE, "texture", read_texture},
        {RECORD_DEPENDENCY, "dependency", read_dependency},
        {RECORD_WARNING, "warning", read_warning},
        {RECORD_PROGRESS, "progress", read_progress},
        {RECORD_ERROR, "error", read_error},
        {RECORD_END, "end", read_end},
    };
    RecordType type;
    if (!read_bytes(reader, &type, sizeof type))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDS); i++) {
        if (RECORDS[i].type == type) {
            reader->record_name = RECORDS[i].name;
            return RECORDS[i].read_payload(reader);
        }
    }
    return FAIL(reader->error, "invalid record from the importer: type 0x%08X is unknown", type);
}

bool protocol_read_asset(LoadContext *context, ProtocolInput input) {
    ProtocolReader reader = {
        .context = context, .asset = context->asset, .error = context->error, .input = input};
    bool ok = true;
    while (ok && !reader.has_ended)
        ok = read_record(&reader);
    return ok;
}
