#include "formats/3ds/3ds_importer.h"

#include "formats/3ds/3ds_chunks.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/importer/resource_limits.h"

typedef struct Autodesk3dsImport {
    AssimpImport assimp;
    GArray *meshes; // of TriangleMeshChunk
    GHashTable
        *material_indices; // from a lower-case name to the first such index in assimp's scene, plus one
} Autodesk3dsImport;

// assimp splits a mesh by material, and names each part by the mesh's index in the file.
static const TriangleMeshChunk *find_chunk(const Autodesk3dsImport *import, unsigned mesh_index) {
    uint64_t index = g_ascii_strtoull(import->assimp.scene->mMeshes[mesh_index]->mName.data, nullptr, 10);
    return index < import->meshes->len ? &g_array_index(import->meshes, TriangleMeshChunk, index) : nullptr;
}

static bool describe_node(void *user_data, const struct aiNode *node, NodeDescription *description) {
    const Autodesk3dsImport *import = user_data;
    if (!node->mParent) {
        // assimp's root rotates the model to Y up. Ignoring it keeps the file's coordinates.
        *description = assimp_describe_generated_root(node, AFFINE_IDENTITY);
    } else if (g_str_has_prefix(description->name, "3DSMesh_") && node->mNumMeshes == 1 &&
               node->mMeshes[0] < import->assimp.scene->mNumMeshes) {
        // Without a keyframe section, assimp generates the nodes.
        const TriangleMeshChunk *chunk = find_chunk(import, node->mMeshes[0]);
        description->name = chunk ? chunk->name : "";
    }
    return true;
}

// NO_INDEX for an unknown name or nullptr.
static uint32_t find_material(const Autodesk3dsImport *import, const char *name) {
    g_autofree char *key = name ? g_ascii_strdown(name, -1) : nullptr;
    return key ? GPOINTER_TO_UINT(g_hash_table_lookup(import->material_indices, key)) - 1 : NO_INDEX;
}

static void set_face_normal(struct aiMesh *mesh, const struct aiFace *face) {
    tripod_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        struct aiVector3D position = mesh->mVertices[face->mIndices[i]];
        corners[i] = (tripod_vec3){position.x, position.y, position.z};
    }
    tripod_vec3 normal = tripod_vec3_normalize(
        tripod_vec3_cross(tripod_vec3_sub(corners[1], corners[0]), tripod_vec3_sub(corners[2], corners[0])));
    for (int i = 0; i < 3; i++) // each corner has its own vertex
        mesh->mNormals[face->mIndices[i]] =
            (struct aiVector3D){(float)normal.x, (float)normal.y, (float)normal.z};
}

// The mesh has the chunk's faces of its material, in order. If those are too few, it is the default material,
// and also has the faces without one.
static bool flatten_faces(void *user_data, unsigned mesh_index, VertexOverrides *) {
    const Autodesk3dsImport *import = user_data;
    struct aiMesh *mesh = import->assimp.scene->mMeshes[mesh_index];
    const TriangleMeshChunk *chunk = find_chunk(import, mesh_index);
    if (!chunk || !mesh->mNormals || chunk->face_count == 0 ||
        !memchr(chunk->is_face_flat, true, chunk->face_count))
        return true;
    g_autofree const char **names = read_3ds_face_materials(chunk);
    g_autofree uint32_t *materials = g_new(uint32_t, chunk->face_count);
    unsigned own_count = 0;
    for (uint32_t i = 0; i < chunk->face_count; i++) {
        materials[i] = i > 0 && names[i] == names[i - 1] ? materials[i - 1] : find_material(import, names[i]);
        own_count += materials[i] == mesh->mMaterialIndex;
    }
    for (uint32_t i = 0, face = 0; i < chunk->face_count && face < mesh->mNumFaces; i++) {
        if (materials[i] != mesh->mMaterialIndex &&
            (materials[i] != NO_INDEX || own_count == mesh->mNumFaces))
            continue;
        if (chunk->is_face_flat[i])
            set_face_normal(mesh, &mesh->mFaces[face]);
        face++;
    }
    return true;
}

bool import_3ds(LoadContext *context) {
    size_t size = context->source.size;
    resource_limits_raise(2 * size);
    g_autofree char *bytes = byte_source_copy(&context->source, 0, size, context->error);
    if (!bytes)
        return false;
    g_autoptr(GArray) meshes = read_3ds_meshes((ChunkBody){(uint8_t *)bytes, size});
    g_autoptr(GHashTable) material_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Autodesk3dsImport import = {.meshes = meshes, .material_indices = material_indices};
    if (!assimp_import_run(&import.assimp, context, "3ds", &(Token){bytes, size}, 1))
        return false;
    for (unsigned i = import.assimp.scene->mNumMaterials; i-- > 0;) {
        struct aiString name;
        if (aiGetMaterialString(import.assimp.scene->mMaterials[i], AI_MATKEY_NAME, &name) ==
            aiReturn_SUCCESS)
            g_hash_table_insert(material_indices, g_ascii_strdown(name.data, -1), GUINT_TO_POINTER(i + 1));
    }
    context->asset->z_up = true;
    return assimp_convert_scene(&import.assimp, (AssimpConverter){.user_data = &import,
                                                                  .describe_node = describe_node,
                                                                  .prepare_mesh = flatten_faces});
}
