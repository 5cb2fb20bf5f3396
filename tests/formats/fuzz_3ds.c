// Covers the chunk reader that runs before assimp.
#include "formats/3ds/3ds_chunks.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return 0;
    g_autofree uint8_t *copy = g_memdup2(bytes, size);
    g_autoptr(GArray) meshes = read_3ds_meshes((ChunkBody){copy, size});
    for (guint i = 0; i < meshes->len; i++) {
        const TriangleMeshChunk *mesh = &g_array_index(meshes, TriangleMeshChunk, i);
        g_autofree const char **names = read_3ds_face_materials(mesh);
        for (uint32_t face = 0; face < mesh->face_count; face++)
            if (strlen(mesh->name) >= size || (names[face] && strlen(names[face]) >= size))
                abort();
    }
    return 0;
}
