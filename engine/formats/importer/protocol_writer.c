#include "formats/importer/protocol_writer.h"

#include "formats/importer/protocol.h"

#include <glib.h>

static bool write_bytes(FILE *output, const void *bytes, size_t size) {
    return size == 0 || fwrite(bytes, size, 1, output) == 1;
}

static bool write_record(FILE *output, RecordType type, const void *payload, size_t size) {
    return write_bytes(output, &type, sizeof type) && write_bytes(output, payload, size);
}

// A longer string is truncated at a UTF-8 character boundary.
static bool write_string(FILE *output, const char *text, uint32_t max_length) {
    uint32_t length = (uint32_t)strnlen(text, max_length);
    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    return write_bytes(output, &length, sizeof length) && write_bytes(output, text, length);
}

static bool write_string_records(FILE *output, RecordType type, char *const *strings, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!write_record(output, type, nullptr, 0) ||
            !write_string(output, strings[i], MAX_PROTOCOL_STRING_LENGTH))
            return false;
    return true;
}

bool protocol_write_texture(FILE *output, Texture *texture) {
    TextureRecord record =
        texture->texels ? (TextureRecord){texture->width, texture->height} : (TextureRecord){};
    bool ok = write_record(output, RECORD_TEXTURE, &record, sizeof record) &&
              (!texture->texels ||
               write_bytes(output, texture->texels, sizeof(Color8) * record.width * record.height));
    g_clear_pointer(&texture->texels, free);
    return ok;
}

bool protocol_write_mesh(FILE *output, Mesh *mesh) {
    MeshRecord record = {.origin = mesh->origin,
                         .topology = mesh->topology,
                         .material = mesh->material,
                         .vertex_count = mesh->vertex_count,
                         .index_count = mesh->index_count,
                         .deformer = mesh->deformer};
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        record.attribute_mask |= mesh_get_attribute(mesh, attribute) ? 1u << attribute : 0;
    bool ok = write_record(output, RECORD_MESH, &record, sizeof record);
    for (VertexAttribute attribute = 0; ok && attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
        const void *elements = mesh_get_attribute(mesh, attribute);
        ok = !elements ||
             write_bytes(output, elements, (size_t)mesh->vertex_count * VERTEX_ATTRIBUTES[attribute].size);
    }
    ok = ok && write_bytes(output, mesh->indices, mesh->index_count * sizeof(uint32_t));
    mesh_deinit(mesh);
    return ok;
}

static bool write_array(FILE *output, const SceneAsset *asset, SceneArray array) {
    uint32_t count, first = array == SCENE_ARRAY_NAMES ? 1 : 0;
    const char *elements = scene_asset_get_array(asset, array, &count);
    size_t element_size = SCENE_ARRAYS[array].element_size;
    return count == first ||
           (write_record(output, RECORD_ARRAY, &(ArrayRecord){array, count - first}, sizeof(ArrayRecord)) &&
            write_bytes(output, elements + first * element_size, (count - first) * element_size));
}

bool protocol_write_progress(FILE *output, double fraction) {
    return write_record(output, RECORD_PROGRESS, &fraction, sizeof fraction) && fflush(output) == 0;
}

bool protocol_write_asset(FILE *output, SceneAsset *asset) {
    bool ok = write_string_records(output, RECORD_WARNING, asset->warnings, asset->warning_count) &&
              write_string_records(output, RECORD_DEPENDENCY, asset->dependencies, asset->dependency_count);
    for (uint32_t i = 0; ok && i < asset->material_count; i++)
        ok = write_record(output, RECORD_MATERIAL, &asset->materials[i], sizeof(Material));
    for (uint32_t i = 0; ok && i < asset->texture_count; i++)
        ok = protocol_write_texture(output, &asset->textures[i]);
    for (uint32_t i = 0; ok && i < asset->mesh_count; i++)
        ok = asset->meshes[i].vertex_count == 0 || protocol_write_mesh(output, &asset->meshes[i]);
    for (SceneArray array = 0; ok && array < SCENE_ARRAY_COUNT; array++)
        ok = write_array(output, asset, array);
    EndRecord end = {.unit_meters = asset->unit_meters, .is_z_up = asset->z_up};
    return ok && write_record(output, RECORD_END, &end, sizeof end) && fflush(output) == 0;
}

bool protocol_write_error(FILE *output, const Error *error) {
    return write_record(output, RECORD_ERROR, &error->code, sizeof error->code) &&
           write_string(output, error->message, sizeof error->message - 1) && fflush(output) == 0;
}
