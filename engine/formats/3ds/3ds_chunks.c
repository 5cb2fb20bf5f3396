#include "formats/3ds/3ds_chunks.h"

#include <string.h>

typedef enum ChunkType : uint16_t {
    CHUNK_EDITOR = 0x3D3D,
    CHUNK_OBJECT = 0x4000, // a name, then subchunks
    CHUNK_TRIANGLE_MESH = 0x4100,
    CHUNK_FACES = 0x4120,            // a count, 8 bytes for each face, then subchunks
    CHUNK_FACE_MATERIAL = 0x4130,    // a name, a count, then face indices
    CHUNK_SMOOTHING_GROUPS = 0x4150, // a bit mask for each face
} ChunkType;

// Removes up to `size` bytes from the start of `body`, and returns them.
static ChunkBody take_bytes(ChunkBody *body, size_t size) {
    ChunkBody prefix = {body->bytes, MIN(size, body->size)};
    *body = (ChunkBody){body->bytes + prefix.size, body->size - prefix.size};
    return prefix;
}

// Little-endian. Missing bytes are 0.
static uint32_t take_integer(ChunkBody *body, size_t size) {
    ChunkBody field = take_bytes(body, size);
    uint32_t value = 0;
    memcpy(&value, field.bytes, field.size);
    return value;
}

static const char *take_name(ChunkBody *body) {
    size_t length = strnlen((const char *)body->bytes, body->size);
    ChunkBody name = take_bytes(body, length + 1);
    return name.size > length ? (const char *)name.bytes : "";
}

// Removes the chunks up to and including the next one of `type`. False if there is none.
static bool take_chunk(ChunkBody *chunks, ChunkType type, ChunkBody *body) {
    constexpr uint32_t HEADER_SIZE = 6;
    while (chunks->size >= HEADER_SIZE) {
        uint32_t found_type = take_integer(chunks, 2), size = take_integer(chunks, 4);
        *body = take_bytes(chunks, MAX(size, HEADER_SIZE) - HEADER_SIZE);
        if (found_type == type)
            return true;
    }
    return false;
}

static void isolate_flat_faces(TriangleMeshChunk *mesh) {
    ChunkBody subchunks = mesh->face_subchunks, groups;
    mesh->is_face_flat = g_new(bool, mesh->face_count);
    if (!take_chunk(&subchunks, CHUNK_SMOOTHING_GROUPS, &groups))
        groups = take_bytes(&subchunks, 0);
    ChunkBody cursor = groups;
    uint32_t used_mask = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t mask = take_integer(&cursor, 4);
        mesh->is_face_flat[face] = mask == 0;
        used_mask |= mask;
    }
    uint32_t unused_group = ~used_mask & (used_mask + 1);
    for (size_t face = 0; face < MIN(mesh->face_count, groups.size / 4); face++)
        if (mesh->is_face_flat[face])
            memcpy(groups.bytes + 4 * face, &unused_group, 4);
}

static void read_object(ChunkBody object, GArray *meshes) {
    const char *name = take_name(&object);
    for (ChunkBody body, faces; take_chunk(&object, CHUNK_TRIANGLE_MESH, &body);) {
        TriangleMeshChunk mesh = {.name = name, .face_subchunks = {body.bytes, 0}};
        if (take_chunk(&body, CHUNK_FACES, &faces)) {
            uint32_t declared_count = take_integer(&faces, 2);
            mesh.face_count = (uint32_t)(take_bytes(&faces, 8 * (size_t)declared_count).size / 8);
            mesh.face_subchunks = faces;
        }
        isolate_flat_faces(&mesh);
        g_array_append_val(meshes, mesh);
    }
}

static void deinit_mesh(void *mesh) {
    g_free(((TriangleMeshChunk *)mesh)->is_face_flat);
}

GArray *read_3ds_meshes(ChunkBody file) {
    GArray *meshes = g_array_new(FALSE, FALSE, sizeof(TriangleMeshChunk));
    g_array_set_clear_func(meshes, deinit_mesh);
    take_bytes(&file, 6); // the main chunk's header
    for (ChunkBody editor; take_chunk(&file, CHUNK_EDITOR, &editor);)
        for (ChunkBody object; take_chunk(&editor, CHUNK_OBJECT, &object);)
            read_object(object, meshes);
    return meshes;
}

const char **read_3ds_face_materials(const TriangleMeshChunk *mesh) {
    const char **names = g_new0(const char *, mesh->face_count);
    ChunkBody subchunks = mesh->face_subchunks;
    for (ChunkBody group; take_chunk(&subchunks, CHUNK_FACE_MATERIAL, &group);) {
        const char *name = take_name(&group);
        for (uint32_t count = take_integer(&group, 2); count > 0 && group.size >= 2; count--) {
            uint32_t face = take_integer(&group, 2);
            if (face < mesh->face_count)
                names[face] = name;
        }
    }
    return names;
}
