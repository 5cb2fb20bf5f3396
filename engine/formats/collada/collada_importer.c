#include "formats/collada/collada_importer.h"

#include "base/array.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/collada/collada_animation.h"
#include "formats/collada/collada_components.h"
#include "formats/collada/collada_controllers.h"
#include "formats/collada/collada_nodes.h"
#include "formats/collada/collada_positions.h"
#include "formats/importer/resource_limits.h"

static constexpr uint64_t SCAN_MEMORY_BYTES_PER_FILE_BYTE = 32;
static constexpr uint64_t MEMORY_BYTES_PER_NODE = 2048;

typedef struct ColladaImport {
    AssimpImport assimp;
    ColladaScene *scene;
    ControllerSet controllers;

    // Of the node that is being converted. The element is nullptr for a visual scene.
    XmlElement *node;
    char *node_name;
    XmlElement *instance; // of the latest mesh
    GHashTable *instance_meshes;
} ColladaImport;

static bool describe_node(void *user_data, const struct aiNode *node, NodeDescription *description) {
    ColladaImport *import = user_data;
    ColladaScene *scene = import->scene;
    import->node = node->mParent ? collada_find_element(&scene->document, "node", node->mName.data) : nullptr;
    import->instance = nullptr;
    if (!node->mParent) {
        // assimp's root converts the units and rotates the model to Y up. Ignoring it keeps the file's
        // coordinates. Only X up, which the cameras do not support, stays rotated.
        static constexpr Affine3d X_UP_TO_Y_UP = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}};
        *description = assimp_describe_generated_root(node, node->mTransformation.b1 != 0 ? X_UP_TO_Y_UP
                                                                                          : AFFINE_IDENTITY);
    }
    if (!import->node)
        return true;
    g_free(import->node_name);
    description->name = import->node_name = collada_copy_name(import->node);
    if (scene->has_distant_coordinates)
        description->transform = collada_read_node_transform(import->node);
    uint32_t index = scene->document.context->asset->node_count;
    collada_scene_add_node_instance(scene, import->node, index);
    return collada_add_components(&scene->document, import->node, index);
}

// assimp names a mesh by the id of its geometry.
static XmlElement *find_geometry(const ColladaImport *import, const struct aiMesh *mesh) {
    return collada_find_element(&import->scene->document, "geometry", mesh->mName.data);
}

static bool describe_attachment(void *user_data, const struct aiNode *, unsigned mesh_index,
                                MeshAttachment *attachment, uint32_t *deformer) {
    ColladaImport *import = user_data;
    const ColladaDocument *document = &import->scene->document;
    if (g_hash_table_size(import->scene->indexed_geometries) == 0)
        return true;
    // assimp lists the meshes of each instance in turn, so another geometry or a repeated mesh starts the
    // next.
    XmlElement *geometry = find_geometry(import, import->assimp.scene->mMeshes[mesh_index]);
    if (!import->instance || collada_resolve_instance(document, import->instance).geometry != geometry ||
        g_hash_table_contains(import->instance_meshes, GUINT_TO_POINTER(mesh_index))) {
        g_hash_table_remove_all(import->instance_meshes);
        XmlElement *next = import->instance ? xml_find_sibling(import->instance, nullptr)
                                            : xml_find_child(import->node, nullptr);
        while (next && collada_resolve_instance(document, next).geometry != geometry)
            next = xml_find_sibling(next, nullptr);
        import->instance = next;
    }
    g_hash_table_add(import->instance_meshes, GUINT_TO_POINTER(mesh_index));
    return !g_hash_table_contains(import->scene->indexed_geometries, geometry) ||
           controller_set_attach(&import->controllers, import->instance, attachment, deformer);
}

static bool prepare_mesh(void *user_data, unsigned mesh_index, VertexOverrides *overrides) {
    ColladaImport *import = user_data;
    Error *error = import->assimp.context->error;
    const struct aiMesh *mesh = import->assimp.scene->mMeshes[mesh_index];
    XmlElement *geometry = find_geometry(import, mesh);
    if (!g_hash_table_contains(import->scene->indexed_geometries, geometry))
        return true;
    ColladaPositions positions;
    overrides->positions = array_create(mesh->mNumVertices, sizeof(tripod_vec3), error);
    overrides->deformer_vertices = array_create(mesh->mNumVertices, sizeof(uint32_t), error);
    if (!overrides->positions || !overrides->deformer_vertices ||
        !collada_read_positions(&import->scene->document, geometry, &positions))
        return false;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        double index = collada_decode_index(mesh->mVertices[i].x, mesh->mVertices[i].y);
        if (!(index >= 0 && index < (double)positions.source.count))
            return COLLADA_FAIL(&import->scene->document, geometry,
                                "vertex %g is out of range: the mesh has %zu", index, positions.source.count);
        overrides->deformer_vertices[i] = (uint32_t)index;
        overrides->positions[i] = collada_get_position(&positions, (size_t)index);
    }
    return true;
}

// The sets have been renumbered as collada_uv_sets.h describes, but assimp reports the file's numbers.
static void assign_uv_sets(const struct aiMaterial *source, const struct aiMesh *mesh, Material *material) {
    static const struct {
        TextureSlot slot;
        enum aiTextureType type;
    } TEXTURES[] = {{TEXTURE_SLOT_BASE_COLOR, aiTextureType_DIFFUSE},
                    {TEXTURE_SLOT_EMISSIVE, aiTextureType_EMISSIVE},
                    {TEXTURE_SLOT_NORMAL, aiTextureType_NORMALS}};
    int first_set = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTURES); i++) {
        int set;
        if (aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC(TEXTURES[i].type, 0), &set, nullptr) !=
            aiReturn_SUCCESS)
            continue;
        first_set = first_set < 0 ? set : first_set;
        material->textures[TEXTURES[i].slot].uv_set = set != first_set && mesh->mTextureCoords[1];
    }
}

// A <constant> surface is unlit, and its colour is its emission. Scanning programs give it a diffuse texture
// or vertex colours instead.
static void apply_constant_shading(const struct aiMaterial *source, const struct aiMesh *mesh,
                                   Material *material) {
    TextureBinding *base_color = &material->textures[TEXTURE_SLOT_BASE_COLOR];
    TextureBinding *emissive = &material->textures[TEXTURE_SLOT_EMISSIVE];
    bool is_black = material->emissive[0] + material->emissive[1] + material->emissive[2] == 0;
    bool expects_image = !emissive->used && (aiGetMaterialTextureCount(source, aiTextureType_EMISSIVE) > 0 ||
                                             aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE) > 0);
    if (expects_image && !base_color->used) // it is missing, so only lighting can show the shape
        return;
    material->unlit = true;
    if (!base_color->used) {
        for (int i = 0; i < 3; i++)
            material->base_color[i] = is_black && mesh->mColors[0] ? 1 : material->emissive[i];
        *base_color = *emissive;
    }
    emissive->used = false;
    memset(material->emissive, 0, sizeof material->emissive);
}

static void adjust_material(const struct aiMaterial *source, const struct aiMesh *mesh, Material *material) {
    assign_uv_sets(source, mesh, material);
    int shading;
    if (aiGetMaterialIntegerArray(source, AI_MATKEY_SHADING_MODEL, &shading, nullptr) == aiReturn_SUCCESS &&
        shading == aiShadingMode_NoShading)
        apply_constant_shading(source, mesh, material);
}

bool import_collada(LoadContext *context) {
    resource_limits_raise(context->source.size * SCAN_MEMORY_BYTES_PER_FILE_BYTE);
    g_auto(ColladaScene) scene = {};
    if (!byte_source_decode_text(&context->source, context->error) || !collada_scene_init(&scene, context))
        return false;
    resource_limits_raise(scene.expanded_node_count * MEMORY_BYTES_PER_NODE);
    g_autoptr(GArray) pieces = collada_apply_edits(&scene.document);
    g_autoptr(GHashTable) instance_meshes = g_hash_table_new(nullptr, nullptr);
    ColladaImport import = {.scene = &scene, .instance_meshes = instance_meshes};
    if (!assimp_import_run(&import.assimp, context, "dae", (const Token *)pieces->data, pieces->len))
        return false;
    context->asset->z_up = import.assimp.scene->mRootNode->mTransformation.b3 != 0;
    controller_set_init(&import.controllers, &scene);
    bool ok =
        assimp_convert_scene(&import.assimp, (AssimpConverter){&import, describe_node, describe_attachment,
                                                               prepare_mesh, adjust_material});
    if (ok)
        controller_set_resolve_joints(&import.controllers);
    controller_set_deinit(&import.controllers);
    g_free(import.node_name);
    return ok && collada_convert_animation(&scene);
}
