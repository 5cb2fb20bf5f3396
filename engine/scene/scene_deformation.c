#include "scene/scene_deformation.h"

#include "base/array.h"

#include <glib.h>
#include <inttypes.h>

static constexpr uint64_t MAX_DEFORMED_VERTEX_COUNT = 50'000'000;
static const VertexAttribute DEFORMED_ATTRIBUTES[] = {VERTEX_ATTRIBUTE_POSITION, VERTEX_ATTRIBUTE_NORMAL,
                                                      VERTEX_ATTRIBUTE_TANGENT};

// Returns whether each morph weight can differ from 0. The caller frees the array.
static bool *find_active_weights(const SceneAsset *asset, Error *error) {
    bool *is_active = array_create(asset->morph_weight_count, sizeof(bool), error);
    for (uint32_t i = 0; is_active && i < asset->morph_weight_count; i++)
        is_active[i] = asset->morph_weights[i] != 0;
    for (uint32_t i = 0; is_active && i < asset->channel_count; i++)
        if (asset->channels[i].target == CHANNEL_MORPH_WEIGHTS)
            memset(is_active + asset->channels[i].index, true, asset->channels[i].component_count);
    return is_active;
}

static bool needs_deformation(const SceneAsset *asset, const MeshAttachment *attachment,
                              const bool *is_weight_active) {
    const Mesh *mesh = &asset->meshes[attachment->mesh];
    return mesh->deformer_vertices &&
           (attachment->skin != NO_INDEX || (attachment->first_morph_weight != NO_INDEX &&
                                             memchr(is_weight_active + attachment->first_morph_weight, true,
                                                    asset->deformers[mesh->deformer].morph_target_count)));
}

// The copy borrows the attributes that do not deform.
static bool init_deformed_mesh(DeformedMesh *deformed, const Mesh *source, uint32_t attachment,
                               Error *error) {
    *deformed = (DeformedMesh){.mesh = *source, .attachment = attachment};
    bool ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(DEFORMED_ATTRIBUTES); i++) {
        VertexAttribute attribute = DEFORMED_ATTRIBUTES[i];
        if (!mesh_get_attribute(source, attribute))
            continue;
        void *elements = array_create(source->vertex_count, VERTEX_ATTRIBUTES[attribute].size, error);
        mesh_set_attribute(&deformed->mesh, attribute, elements);
        ok = ok && elements;
    }
    return ok;
}

static void free_deformed_attributes(const Mesh *mesh) {
    for (size_t i = 0; i < G_N_ELEMENTS(DEFORMED_ATTRIBUTES); i++)
        free(mesh_get_attribute(mesh, DEFORMED_ATTRIBUTES[i]));
}

static bool has_same_deformation(const MeshAttachment *a, const MeshAttachment *b) {
    return a->mesh == b->mesh && a->skin == b->skin && a->first_morph_weight == b->first_morph_weight;
}

bool scene_deformation_init(SceneState *scene, SceneAsset *asset, Error *error) {
    g_autofree bool *is_weight_active = find_active_weights(asset, error);
    g_autofree bool *is_deformed = array_create_zeroed(asset->mesh_count, sizeof(bool), error);
    if (!is_weight_active || !is_deformed)
        return false;
    size_t capacity = 0;
    uint64_t vertex_count = 0;
    for (uint32_t i = 0; i < asset->attachment_count; i++) {
        const MeshAttachment *attachment = &asset->attachments[i];
        if (!needs_deformation(asset, attachment, is_weight_active))
            continue;
        if (i == 0 || !has_same_deformation(attachment, attachment - 1)) {
            const Mesh *source = &asset->meshes[attachment->mesh];
            vertex_count += source->vertex_count;
            if (vertex_count > MAX_DEFORMED_VERTEX_COUNT)
                return FAIL(error, "it has more than the maximum of %" PRIu64 " skinned or morphed vertices",
                            MAX_DEFORMED_VERTEX_COUNT);
            if (!array_reserve(&scene->deformed_meshes, &capacity, scene->deformed_mesh_count + 1,
                               sizeof(DeformedMesh), error))
                return false;
            DeformedMesh *deformed = &scene->deformed_meshes[scene->deformed_mesh_count++];
            if (!init_deformed_mesh(deformed, source, i, error))
                return false;
        }
        scene->instances[i].mesh = scene_state_get_mesh_count(scene) - 1;
        is_deformed[attachment->mesh] = true;
    }
    for (uint32_t i = 0; i < asset->mesh_count; i++)
        if (!is_deformed[i])
            g_clear_pointer(&asset->meshes[i].deformer_vertices, free);
    return true;
}

void scene_deformation_deinit(SceneState *scene) {
    for (uint32_t i = 0; i < scene->deformed_mesh_count; i++)
        free_deformed_attributes(&scene->deformed_meshes[i].mesh);
    free(scene->deformed_meshes);
}

// From the mesh's positions to world space.
static Affine3d compute_joint_transform(const SceneState *scene, const MeshAttachment *attachment,
                                        uint32_t joint_index) {
    const SceneAsset *asset = scene->asset;
    const SkinJoint *joint = &asset->joints[asset->skins[attachment->skin].first_joint + joint_index];
    Affine3d bind_to_world =
        affine_multiply(&scene->nodes[joint->node].world_transform, joint->inverse_bind_matrix);
    return affine_translate(&bind_to_world, asset->meshes[attachment->mesh].origin);
}

// In glTF the node's determinant gives the winding, but only the joints move a skinned mesh. So a skin is
// mirrored if both are.
static Affine3d compute_skin_transform(const SceneState *scene, const MeshAttachment *attachment) {
    Affine3d first_joint = compute_joint_transform(scene, attachment, 0);
    bool is_mirrored = affine_compute_determinant(&first_joint) < 0 &&
                       affine_compute_determinant(&scene->nodes[attachment->node].world_transform) < 0;
    Affine3d transform = affine_from_translation(affine_get_translation(&first_joint));
    for (int i = 0; is_mirrored && i < 3; i++)
        transform.rows[i][i] = -1;
    return transform;
}

Affine3d scene_deformation_compute_skin_transform(const SceneState *scene, uint32_t instance) {
    // Instances that share a deformed mesh must also share its transform.
    uint32_t mesh = scene->instances[instance].mesh, static_count = scene->asset->mesh_count;
    uint32_t attachment =
        mesh < static_count ? instance : scene->deformed_meshes[mesh - static_count].attachment;
    return compute_skin_transform(scene, &scene->asset->attachments[attachment]);
}

static JointMatrix *compute_joint_matrices(const SceneState *scene, const MeshAttachment *attachment,
                                           uint32_t joint_count, Error *error) {
    JointMatrix *matrices = array_create(joint_count, sizeof *matrices, error);
    Affine3d skin_transform = compute_skin_transform(scene, attachment);
    tripod_vec3 origin = affine_get_translation(&skin_transform);
    float sign = (float)skin_transform.rows[0][0];
    for (uint32_t i = 0; matrices && i < joint_count; i++) {
        Affine3d transform = compute_joint_transform(scene, attachment, i);
        for (int column = 0; column < 3; column++)
            matrices[i].columns[column] =
                sign *
                (Float4){transform.rows[0][column], transform.rows[1][column], transform.rows[2][column]};
        tripod_vec3 offset = tripod_vec3_sub(affine_get_translation(&transform), origin);
        matrices[i].columns[3] = sign * (Float4){offset.x, offset.y, offset.z};
    }
    return matrices;
}

static bool deform_mesh(const SceneState *scene, DeformedMesh *deformed, Error *error) {
    const SceneAsset *asset = scene->asset;
    const MeshAttachment *attachment = &asset->attachments[deformed->attachment];
    const Mesh *source = &asset->meshes[attachment->mesh];
    const Deformer *deformer = &asset->deformers[source->deformer];
    bool is_skinned = attachment->skin != NO_INDEX, is_morphed = attachment->first_morph_weight != NO_INDEX;
    g_autofree JointMatrix *matrices =
        is_skinned ? compute_joint_matrices(scene, attachment, deformer->joint_count, error) : nullptr;
    DeformParams params = {deformer, asset->influences, asset->morph_deltas,
                           is_morphed ? scene->morph_weights + attachment->first_morph_weight : nullptr,
                           matrices};
    return (matrices || !is_skinned) && mesh_deform(source, &params, &deformed->mesh, error);
}

void scene_deformation_update(SceneState *scene, uint32_t index) {
    DeformedMesh *deformed = &scene->deformed_meshes[index];
    Error ignored;
    deformed->is_valid = deform_mesh(scene, deformed, &ignored);
    deformed->version = scene->version;
    if (deformed->is_valid)
        return;
    // Consumers may read the positions of an invisible mesh, so they must be finite.
    memset(deformed->mesh.positions, 0, deformed->mesh.vertex_count * sizeof(vec3s));
    deformed->mesh.min = deformed->mesh.max = (vec3s){};
}

bool scene_deformation_bake(SceneState *scene, SceneAsset *asset, Error *error) {
    g_autofree uint32_t *use_counts = array_create_zeroed(asset->mesh_count, sizeof *use_counts, error);
    g_autofree uint32_t *new_indices = array_create(scene->deformed_mesh_count, sizeof *new_indices, error);
    if (!use_counts || !new_indices)
        return false;
    for (uint32_t i = 0; i < asset->attachment_count; i++)
        use_counts[asset->attachments[i].mesh]++;

    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < scene->deformed_mesh_count; i++) {
        DeformedMesh deformed = scene->deformed_meshes[i];
        uint32_t source = asset->attachments[deformed.attachment].mesh;
        if (use_counts[source] == 1 && deformed.is_valid) {
            free_deformed_attributes(&asset->meshes[source]);
            asset->meshes[source] = deformed.mesh;
            g_clear_pointer(&asset->meshes[source].deformer_vertices, free);
            new_indices[i] = source;
        } else {
            new_indices[i] = asset->mesh_count + kept_count;
            scene->deformed_meshes[kept_count++] = deformed;
        }
    }
    scene->deformed_mesh_count = kept_count;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].mesh >= asset->mesh_count)
            scene->instances[i].mesh = new_indices[scene->instances[i].mesh - asset->mesh_count];
    return true;
}
