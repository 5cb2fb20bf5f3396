#include "formats/assimp/assimp_scene.h"

#include "base/array.h"
#include "formats/assimp/assimp_material.h"
#include "formats/common/material_conversion.h"
#include "formats/common/model_limits.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "scene/scene_builder.h"

// The fraction of the progress at which assimp has parsed the file, and conversion remains.
static constexpr double PROGRESS_AFTER_PARSING = 0.5;

// The asset's meshes for one aiMesh and deformer, which are converted when a node first uses them.
typedef struct MeshRange {
    uint64_t key; // first, for g_int64_hash
    uint32_t first, count;
} MeshRange;

typedef struct SceneConversion {
    AssimpImport *import;
    LoadContext *context;
    AssimpConverter converter;
    GHashTable *mesh_ranges;
    uint32_t *material_remap; // the asset's index plus one, or 0 until converted
} SceneConversion;

static bool is_identity_transform(Affine3d transform) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (transform.rows[row][column] != (row == column))
                return false;
    return true;
}

NodeDescription assimp_describe_generated_root(const struct aiNode *root, Affine3d transform) {
    return (NodeDescription){.name = "",
                             .transform = transform,
                             .is_omitted = is_identity_transform(transform) && root->mNumMeshes == 0};
}

static bool get_material_index(SceneConversion *conversion, const struct aiMesh *mesh, uint32_t *index) {
    const struct aiScene *scene = conversion->import->scene;
    const AssimpConverter *converter = &conversion->converter;
    SceneAsset *asset = conversion->context->asset;
    Error *error = conversion->context->error;
    if (mesh->mMaterialIndex >= scene->mNumMaterials)
        return FAIL(error, "material %u is out of range: the file has %u", mesh->mMaterialIndex,
                    scene->mNumMaterials);
    uint32_t *remapped = &conversion->material_remap[mesh->mMaterialIndex];
    if (!*remapped) {
        if (asset->material_count == MAX_MATERIAL_COUNT)
            return FAIL(error, "the material count exceeds the maximum of %u", MAX_MATERIAL_COUNT);
        const struct aiMaterial *source = scene->mMaterials[mesh->mMaterialIndex];
        Material material = material_get_fallback(mesh->mColors[0] != nullptr);
        if (!assimp_convert_material(conversion->import, source, &material))
            return false;
        if (converter->adjust_material)
            converter->adjust_material(source, mesh, &material);
        if (!scene_asset_add_material(asset, material, error))
            return false;
        *remapped = asset->material_count;
    }
    *index = *remapped - 1;
    return true;
}

static bool convert_mesh(SceneConversion *conversion, unsigned mesh_index, uint32_t deformer) {
    const AssimpConverter *converter = &conversion->converter;
    const struct aiScene *scene = conversion->import->scene;
    const struct aiMesh *source = scene->mMeshes[mesh_index];
    g_auto(MeshBuilder) builder = {};
    VertexOverrides overrides = {};
    bool ok =
        mesh_builder_init(&builder, conversion->context) &&
        (!converter->prepare_mesh || converter->prepare_mesh(converter->user_data, mesh_index, &overrides));
    if (deformer == NO_INDEX)
        g_clear_pointer(&overrides.deformer_vertices, free);
    else
        builder.deformer = deformer;
    if (overrides.positions && deformer == NO_INDEX)
        builder.distant_part_detector.min_ratio = DISTANT_MESH_RATIO;
    ok = ok && get_material_index(conversion, source, &builder.default_material) &&
         assimp_read_mesh(&builder, source, overrides);
    free(overrides.positions);
    free(overrides.deformer_vertices);
    double progress = PROGRESS_AFTER_PARSING +
                      (PROGRESS_AFTER_READING - PROGRESS_AFTER_PARSING) * mesh_index / scene->mNumMeshes;
    return ok && assemble_meshes(&builder) && load_context_report_progress(conversion->context, progress);
}

static const MeshRange *get_mesh_range(SceneConversion *conversion, unsigned mesh_index, uint32_t deformer) {
    const SceneAsset *asset = conversion->context->asset;
    MeshRange range = {.key = (uint64_t)deformer << 32 | mesh_index, .first = asset->mesh_count};
    MeshRange *stored = g_hash_table_lookup(conversion->mesh_ranges, &range);
    if (stored || !convert_mesh(conversion, mesh_index, deformer))
        return stored;
    range.count = asset->mesh_count - range.first;
    stored = g_memdup2(&range, sizeof range);
    g_hash_table_add(conversion->mesh_ranges, stored);
    return stored;
}

static bool attach_mesh(SceneConversion *conversion, const struct aiNode *source, uint32_t node,
                        unsigned mesh_index) {
    const AssimpConverter *converter = &conversion->converter;
    const struct aiScene *scene = conversion->import->scene;
    LoadContext *context = conversion->context;
    if (mesh_index >= scene->mNumMeshes)
        return FAIL(context->error, "mesh %u is out of range: the file has %u", mesh_index,
                    scene->mNumMeshes);
    if (!scene->mMeshes[mesh_index]->mVertices)
        return true;
    MeshAttachment attachment = {.node = node, .skin = NO_INDEX, .first_morph_weight = NO_INDEX};
    uint32_t deformer = NO_INDEX;
    if (converter->describe_attachment &&
        !converter->describe_attachment(converter->user_data, source, mesh_index, &attachment, &deformer))
        return false;
    const MeshRange *range = get_mesh_range(conversion, mesh_index, deformer);
    for (uint32_t i = 0; range && i < range->count; i++) {
        attachment.mesh = range->first + i;
        if (!scene_asset_append(context->asset, SCENE_ARRAY_ATTACHMENTS, &attachment, 1, context->error))
            return false;
    }
    return range != nullptr;
}

static bool convert_subtree(SceneConversion *conversion, const struct aiNode *source, uint32_t parent,
                            int depth) {
    if (depth > MAX_NODE_DEPTH)
        return FAIL(conversion->context->error, "the node depth exceeds the maximum of %d", MAX_NODE_DEPTH);
    NodeDescription description = {.name = source->mName.data,
                                   .transform = affine_from_assimp(&source->mTransformation)};
    if (!conversion->converter.describe_node(conversion->converter.user_data, source, &description))
        return false;
    SceneAsset *asset = conversion->context->asset;
    uint32_t node = description.is_omitted ? parent : asset->node_count;
    if (!description.is_omitted && !scene_asset_add_node(asset, description.name, parent,
                                                         description.transform, conversion->context->error))
        return false;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (!attach_mesh(conversion, source, node, source->mMeshes[i]))
            return false;
    for (unsigned i = 0; i < source->mNumChildren; i++)
        if (!convert_subtree(conversion, source->mChildren[i], node, depth + 1))
            return false;
    return true;
}

bool assimp_convert_scene(AssimpImport *import, AssimpConverter converter) {
    const struct aiScene *scene = import->scene;
    Error *error = import->context->error;
    g_autoptr(GHashTable) mesh_ranges = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    g_autofree uint32_t *material_remap =
        array_create_zeroed(scene->mNumMaterials, sizeof *material_remap, error);
    SceneConversion conversion = {import, import->context, converter, mesh_ranges, material_remap};
    return material_remap && convert_subtree(&conversion, scene->mRootNode, NO_INDEX, 0) &&
           assimp_record_images(import) && assimp_import_decode_images(import);
}
