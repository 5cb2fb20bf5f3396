#include "formats/fbx/fbx_importer.h"

#include "base/array.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/fbx/fbx_animation.h"
#include "formats/fbx/fbx_components.h"
#include "formats/fbx/fbx_deformer.h"
#include "formats/fbx/fbx_pivots.h"
#include "formats/importer/resource_limits.h"
#include "scene/scene_builder.h"

// Skins and blend shapes belong to the geometry, so its instances share all of this.
typedef struct MeshDeformation {
    bool is_converted;
    uint32_t deformer, skin, first_morph_weight;
    uint32_t *deformer_vertices; // until the mesh is converted
} MeshDeformation;

typedef struct FbxImport {
    FbxScene scene;
    MeshDeformation *deformations; // parallel to assimp's meshes
} FbxImport;

static double get_setting(const struct aiMetadata *metadata, const char *key, double fallback) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) == 0 && entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (strcmp(metadata->mKeys[i].data, key) == 0 && entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
    }
    return fallback;
}

// The file gives the unit in centimetres. assimp has rounded it to a float, which six digits undo.
static double get_unit_meters(const struct aiMetadata *metadata) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double meters = get_setting(metadata, "UnitScaleFactor", 1) / 100;
    return meters > 0 && meters < INFINITY
               ? g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.6g", meters), nullptr)
               : 0;
}

static bool describe_node(void *user_data, const struct aiNode *node, NodeDescription *description) {
    FbxScene *scene = &((FbxImport *)user_data)->scene;
    if (!node->mParent) {
        *description = assimp_describe_generated_root(node, description->transform);
        return true;
    }
    g_hash_table_insert(scene->node_indices, (char *)node->mName.data,
                        GUINT_TO_POINTER(scene->assimp.context->asset->node_count + 1));
    description->name = fbx_is_helper_node(node) ? "" : description->name;
    return true;
}

// Until they are resolved, the joints follow the model, as the last one always does.
static bool add_skin(LoadContext *context, const struct aiMesh *mesh, const struct aiNode *model,
                     uint32_t node) {
    SceneAsset *asset = context->asset;
    Affine3d geometric_transform = fbx_get_geometric_transform(model);
    bool ok = scene_asset_append(asset, SCENE_ARRAY_SKINS, &(Skin){asset->joint_count, mesh->mNumBones + 1},
                                 1, context->error);
    for (unsigned i = 0; ok && i <= mesh->mNumBones; i++) {
        SkinJoint joint = {AFFINE_IDENTITY, node};
        if (i < mesh->mNumBones) {
            Affine3d model_to_joint = affine_from_assimp(&mesh->mBones[i]->mOffsetMatrix);
            joint.inverse_bind_matrix = affine_multiply(&model_to_joint, geometric_transform);
        }
        ok = scene_asset_append(asset, SCENE_ARRAY_JOINTS, &joint, 1, context->error);
    }
    return ok;
}

static bool convert_deformation(LoadContext *context, const struct aiMesh *mesh, const struct aiNode *model,
                                uint32_t node, MeshDeformation *deformation) {
    SceneAsset *asset = context->asset;
    *deformation =
        (MeshDeformation){true, asset->deformer_count, mesh->mNumBones ? asset->skin_count : NO_INDEX,
                          mesh->mNumAnimMeshes ? asset->morph_weight_count : NO_INDEX, nullptr};
    deformation->deformer_vertices = fbx_add_deformer(context, mesh);
    bool ok =
        deformation->deformer_vertices && (mesh->mNumBones == 0 || add_skin(context, mesh, model, node));
    for (unsigned i = 0; ok && i < mesh->mNumAnimMeshes; i++) // assimp does not report the weights at rest
        ok = scene_asset_append(asset, SCENE_ARRAY_MORPH_WEIGHTS, &(float){0}, 1, context->error);
    return ok;
}

static bool describe_attachment(void *user_data, const struct aiNode *node, unsigned mesh_index,
                                MeshAttachment *attachment, uint32_t *deformer) {
    FbxImport *import = user_data;
    const struct aiMesh *mesh = import->scene.assimp.scene->mMeshes[mesh_index];
    MeshDeformation *deformation = &import->deformations[mesh_index];
    if (mesh->mNumBones == 0 && mesh->mNumAnimMeshes == 0)
        return true;
    if (!deformation->is_converted &&
        !convert_deformation(import->scene.assimp.context, mesh, node, attachment->node, deformation))
        return false;
    *deformer = deformation->deformer;
    attachment->skin = deformation->skin;
    attachment->first_morph_weight = deformation->first_morph_weight;
    return true;
}

static bool prepare_mesh(void *user_data, unsigned mesh_index, VertexOverrides *overrides) {
    overrides->deformer_vertices =
        g_steal_pointer(&((FbxImport *)user_data)->deformations[mesh_index].deformer_vertices);
    return true;
}

static void resolve_joints(const FbxImport *import) {
    const struct aiScene *source = import->scene.assimp.scene;
    SceneAsset *asset = import->scene.assimp.context->asset;
    for (unsigned index = 0; index < source->mNumMeshes; index++) {
        const struct aiMesh *mesh = source->mMeshes[index];
        for (unsigned i = 0; import->deformations[index].is_converted && i < mesh->mNumBones; i++) {
            SkinJoint *joint = &asset->joints[asset->skins[import->deformations[index].skin].first_joint + i];
            uint32_t node = fbx_scene_find_node(&import->scene, mesh->mBones[i]->mName.data);
            if (node != NO_INDEX) {
                joint->node = node;
            } else {
                joint->inverse_bind_matrix = AFFINE_IDENTITY;
                scene_asset_add_warning(asset, "the joint '%s' is not in the scene",
                                        mesh->mBones[i]->mName.data);
            }
        }
    }
}

bool import_fbx(LoadContext *context) {
    constexpr uint64_t MEMORY_BYTES_PER_UTF16_BYTE = 3;
    resource_limits_raise(context->source.size * MEMORY_BYTES_PER_UTF16_BYTE);
    g_autoptr(GHashTable) node_indices = g_hash_table_new(g_str_hash, g_str_equal);
    FbxImport import = {.scene.node_indices = node_indices};
    if (!byte_source_decode_text(&context->source, context->error) ||
        !assimp_import_run(&import.scene.assimp, context, "fbx", nullptr, 0))
        return false;
    const struct aiScene *source = import.scene.assimp.scene;
    context->asset->z_up = get_setting(source->mMetaData, "UpAxis", 1) == 2;
    context->asset->unit_meters = get_unit_meters(source->mMetaData);
    fbx_repair_pivot_chains(source);
    g_autofree MeshDeformation *deformations = import.deformations =
        array_create_zeroed(source->mNumMeshes, sizeof *deformations, context->error);
    if (!deformations || !assimp_convert_scene(&import.scene.assimp,
                                               (AssimpConverter){&import, describe_node, describe_attachment,
                                                                 prepare_mesh, nullptr}))
        return false;
    resolve_joints(&import);
    return fbx_convert_components(&import.scene) && fbx_convert_animation(&import.scene);
}
