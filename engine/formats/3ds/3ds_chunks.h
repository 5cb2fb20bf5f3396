// Reads from a 3DS file's chunks what assimp drops: the names of meshes, and which faces are flat.
#pragma once

#include <glib.h>
#include <stdint.h>

// A range of the file.
typedef struct ChunkBody {
    uint8_t *bytes;
    size_t size;
} ChunkBody;

typedef struct TriangleMeshChunk {
    const char *name;
    uint32_t face_count;
    ChunkBody face_subchunks;
    bool *is_face_flat; // in no smoothing group
} TriangleMeshChunk;

// Returns the triangle meshes in file order. A malformed chunk ends the search, and is left for assimp to
// report.
//
// assimp smooths a flat face with all its neighbours, so this also moves those faces to an unused group in
// `file`, which keeps them out of the normals of the others.
GArray *read_3ds_meshes(ChunkBody file);

// For each face, the name of its material, or nullptr. Release the array with g_free.
const char **read_3ds_face_materials(const TriangleMeshChunk *mesh);
