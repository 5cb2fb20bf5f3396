#include "formats/gltf/gltf_attachments.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "formats/gltf/gltf_accessor.h"
#include "scene/scene_builder.h"

static constexpr size_t INSTANCE_BATCH_SIZE = 512;

typedef struct AttachmentReader {
    GltfDocument *document;
    GltfNodes *nodes;
    GltfMeshes *meshes;
    uint32_t *skin_indices; // the asset's index plus one for each skin, or 0 until it is converted
} AttachmentReader;

static bool read_joint(AttachmentReader *reader, const JsonValue *joints, const GltfAccessor *matrices,
                       uint32_t index) {
    GltfDocument *document = reader->document;
    double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    uint32_t node;
    if (!gltf_convert_index(document, json_get_element(joints, index), "a joint", "nodes", &node) ||
        !gltf_nodes_add(reader->nodes, node) ||
        (matrices->count > 0 && !gltf_accessor_read(matrices, index, 1, (GltfDestination){matrix, 16, 1})))
        return false;
    SkinJoint joint = {gltf_make_affine(matrix), reader->nodes->nodes[node].index};
    if (!affine_is_finite(&joint.inverse_bind_matrix))
        return FAIL(document->error, "inverseBindMatrices[%u] is not finite", index);
    return scene_asset_append(document->asset, SCENE_ARRAY_JOINTS, &joint, 1, document->error);
}

static bool read_skin(AttachmentReader *reader, const JsonValue *json) {
    GltfDocument *document = reader->document;
    const JsonValue *joints = json_get_member(json, "joints");
    const JsonValue *matrix_index = json_get_member(json, "inverseBindMatrices");
    Skin skin = {document->asset->joint_count, json_get_length(joints)};
    if (skin.joint_count == 0)
        return FAIL(document->error, "joints is empty");
    g_auto(GltfAccessor) matrices = {};
    bool ok = !matrix_index ||
              (gltf_accessor_init(&matrices, reader->meshes->buffers, matrix_index, "inverseBindMatrices") &&
               gltf_accessor_check_shape(&matrices, "inverseBindMatrices", 16, 16, skin.joint_count));
    for (uint32_t i = 0; ok && i < skin.joint_count; i++)
        ok = read_joint(reader, joints, &matrices, i);
    return ok && scene_asset_append(document->asset, SCENE_ARRAY_SKINS, &skin, 1, document->error);
}

// Sets the attachment's skin if the node has one and the primitive has joint influences.
static bool assign_skin(AttachmentReader *reader, const JsonValue *node, const Deformer *deformer,
                        MeshAttachment *attachment) {
    GltfDocument *document = reader->document;
    uint32_t index;
    if (deformer->influences_per_vertex == 0 || !json_get_member(node, "skin"))
        return true;
    if (!gltf_read_index(document, node, "skin", "skins", &index))
        return false;
    if (reader->skin_indices[index] == 0) {
        if (!read_skin(reader, json_get_element(gltf_get_value(document, "skins"), index)))
            return FAIL_IN(document->error, "skins[%u]: ", index);
        reader->skin_indices[index] = document->asset->skin_count;
    }
    attachment->skin = reader->skin_indices[index] - 1;
    uint32_t joint_count = document->asset->skins[attachment->skin].joint_count;
    return deformer->joint_count <= joint_count ||
           FAIL(document->error, "its mesh's joint %u is out of range: skins[%u] has %u",
                deformer->joint_count - 1, index, joint_count);
}

// A node's weights override its mesh's.
static bool read_morph_weights(const GltfDocument *document, const JsonValue *json, uint32_t mesh,
                               GltfNode *node) {
    const JsonValue *weights = json_get_member(json, "weights");
    if (!weights)
        weights = json_get_member(json_get_element(gltf_get_value(document, "meshes"), mesh), "weights");
    node->first_morph_weight = document->asset->morph_weight_count;
    float *values = scene_asset_extend_array(document->asset, SCENE_ARRAY_MORPH_WEIGHTS,
                                             node->morph_weight_count, document->error);
    for (uint32_t i = 0; values && i < node->morph_weight_count; i++)
        values[i] = (float)json_get_number(json_get_element(weights, i), 0);
    return values != nullptr;
}

typedef struct InstanceAttributes {
    GltfAccessor translation, rotation, scale;
} InstanceAttributes;

// `*count` is NO_INDEX until an attribute sets it.
static bool open_instance_attribute(GltfBuffers *buffers, const JsonValue *attributes, const char *name,
                                    uint32_t component_count, GltfAccessor *accessor, uint32_t *count) {
    const JsonValue *index = json_get_member(attributes, name);
    if (!index)
        return true;
    if (!gltf_accessor_init(accessor, buffers, index, name))
        return false;
    *count = *count == NO_INDEX ? accessor->count : *count;
    if (*count > MAX_INSTANCE_COUNT)
        return FAIL(buffers->document->error, "%s has %u instances; the maximum is %u", name, *count,
                    MAX_INSTANCE_COUNT);
    return gltf_accessor_check_shape(accessor, name, component_count, component_count, *count);
}

static bool add_instance_batch(GltfDocument *document, const InstanceAttributes *attributes, uint32_t parent,
                               size_t first, size_t count) {
    struct {
        double translation[3], rotation[4], scale[3];
    } batch[INSTANCE_BATCH_SIZE];
    for (size_t i = 0; i < count; i++)
        batch[i] = (typeof(*batch)){.rotation[3] = 1, .scale = {1, 1, 1}};
    const GltfAccessor *accessors[] = {&attributes->translation, &attributes->rotation, &attributes->scale};
    double *fields[] = {batch->translation, batch->rotation, batch->scale};
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(accessors); i++)
        ok = accessors[i]->count == 0 ||
             gltf_accessor_read(accessors[i], first, count,
                                (GltfDestination){fields[i], sizeof *batch / sizeof(double), 1});
    for (size_t i = 0; ok && i < count; i++) {
        Trs trs = gltf_make_trs(batch[i].translation, batch[i].rotation, batch[i].scale);
        ok = scene_asset_add_node(document->asset, "", parent, affine_from_trs(&trs), document->error);
    }
    return ok;
}

// Adds an unnamed child of `parent` for each instance. `*count` is NO_INDEX if the node is not instanced.
static bool add_instance_nodes(GltfBuffers *buffers, const JsonValue *node, uint32_t parent,
                               uint32_t *count) {
    const JsonValue *json = json_find_path(node, "extensions/EXT_mesh_gpu_instancing/attributes");
    *count = NO_INDEX;
    if (!json)
        return true;
    InstanceAttributes attributes = {};
    bool ok = open_instance_attribute(buffers, json, "TRANSLATION", 3, &attributes.translation, count) &&
              open_instance_attribute(buffers, json, "ROTATION", 4, &attributes.rotation, count) &&
              open_instance_attribute(buffers, json, "SCALE", 3, &attributes.scale, count);
    for (size_t first = 0; ok && *count != NO_INDEX && first < *count; first += INSTANCE_BATCH_SIZE)
        ok = add_instance_batch(buffers->document, &attributes, parent, first,
                                MIN(INSTANCE_BATCH_SIZE, *count - first));
    gltf_accessor_deinit(&attributes.translation);
    gltf_accessor_deinit(&attributes.rotation);
    gltf_accessor_deinit(&attributes.scale);
    return ok || FAIL_IN(buffers->document->error, "EXT_mesh_gpu_instancing: ");
}

static bool attach_mesh(AttachmentReader *reader, const JsonValue *json, GltfNode *node,
                        uint32_t mesh_index) {
    GltfDocument *document = reader->document;
    SceneAsset *asset = document->asset;
    const GltfMesh *mesh = &reader->meshes->meshes[mesh_index];
    uint32_t first_node = asset->node_count, node_count;
    node->morph_weight_count = mesh->morph_target_count;
    if ((node->morph_weight_count > 0 && !read_morph_weights(document, json, mesh_index, node)) ||
        !add_instance_nodes(reader->meshes->buffers, json, node->index, &node_count))
        return false;
    if (node_count == NO_INDEX) {
        first_node = node->index;
        node_count = 1;
    }
    // The instances of a primitive are consecutive, so that they share one deformed copy.
    for (uint32_t i = mesh->first_mesh; i < mesh->first_mesh + mesh->mesh_count; i++) {
        uint32_t deformer_index = g_array_index(reader->meshes->deformers, uint32_t, i);
        Deformer deformer = deformer_index != NO_INDEX ? asset->deformers[deformer_index] : (Deformer){};
        MeshAttachment attachment = {first_node, i, NO_INDEX,
                                     deformer.morph_target_count > 0 ? node->first_morph_weight : NO_INDEX};
        if (!assign_skin(reader, json, &deformer, &attachment))
            return false;
        for (; attachment.node < first_node + node_count; attachment.node++)
            if (!scene_asset_append(asset, SCENE_ARRAY_ATTACHMENTS, &attachment, 1, document->error))
                return false;
    }
    return true;
}

// Checks each node's mesh index, and records how the meshes are deformed.
static bool find_mesh_uses(const GltfNodes *nodes, GltfMeshes *meshes) {
    for (uint32_t i = 0, mesh; i < nodes->scene_node_count; i++) {
        const JsonValue *json = json_get_element(nodes->array, nodes->scene_nodes[i]);
        if (!json_get_member(json, "mesh"))
            continue;
        if (!gltf_read_index(nodes->document, json, "mesh", "meshes", &mesh))
            return FAIL_IN(nodes->document->error, "nodes[%u].", nodes->scene_nodes[i]);
        meshes->meshes[mesh].is_skinned |= json_get_member(json, "skin") != nullptr;
        meshes->meshes[mesh].has_node_weights |= json_get_member(json, "weights") != nullptr;
    }
    return true;
}

bool gltf_attach_meshes(GltfNodes *nodes, GltfMeshes *meshes) {
    GltfDocument *document = nodes->document;
    const JsonValue *mesh_array = gltf_get_value(document, "meshes");
    g_autofree uint32_t *skin_indices = array_create_zeroed(
        json_get_length(gltf_get_value(document, "skins")), sizeof(uint32_t), document->error);
    AttachmentReader reader = {document, nodes, meshes, skin_indices};
    bool ok = skin_indices && find_mesh_uses(nodes, meshes);
    for (uint32_t i = 0; ok && i < nodes->scene_node_count; i++) {
        uint32_t index = nodes->scene_nodes[i];
        const JsonValue *json = json_get_element(nodes->array, index);
        uint32_t mesh = gltf_find_index(json_get_member(json, "mesh"), mesh_array);
        ok = mesh == NO_INDEX ||
             (gltf_meshes_convert(meshes, mesh) && (attach_mesh(&reader, json, &nodes->nodes[index], mesh) ||
                                                    FAIL_IN(document->error, "nodes[%u]: ", index)));
    }
    return ok;
}
