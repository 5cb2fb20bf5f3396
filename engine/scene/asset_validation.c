#include "scene/asset_validation.h"

#include <glib.h>
#include <inttypes.h>

typedef struct Validator {
    const SceneAsset *asset;
    const char *array_name; // with `index`, the element under test
    uint32_t index;
    Error *error;
} Validator;

// Whether [first, first + count) lies within [0, size).
static bool check_range(const Validator *validator, const char *field, uint32_t first, uint64_t count,
                        uint32_t size) {
    return (count <= size && first <= size - count) ||
           FAIL(validator->error, "%s[%u].%s is %u, with a length of %" PRIu64 "; the count is %u",
                validator->array_name, validator->index, field, first, count, size);
}

static bool check_index(const Validator *validator, const char *field, uint32_t index, uint32_t size) {
    return index < size || FAIL(validator->error, "%s[%u].%s is %u; it must be below %u",
                                validator->array_name, validator->index, field, index, size);
}

static bool check_condition(const Validator *validator, bool condition, const char *message) {
    return condition || FAIL(validator->error, "%s[%u] %s", validator->array_name, validator->index, message);
}

static bool check_name(const Validator *validator, uint32_t offset) {
    const SceneAsset *asset = validator->asset;
    return check_index(validator, "name_offset", offset, asset->names_size) &&
           check_condition(validator, offset == 0 || asset->names[offset - 1] == '\0',
                           "has a name_offset inside another name");
}

static bool check_node(const Validator *validator) {
    const SceneNode *node = &validator->asset->nodes[validator->index];
    return check_name(validator, node->name_offset) &&
           (node->parent == NO_INDEX || check_index(validator, "parent", node->parent, validator->index));
}

static bool check_invisible_node(const Validator *validator) {
    return check_index(validator, "node", validator->asset->invisible_nodes[validator->index],
                       validator->asset->node_count);
}

static bool check_camera(const Validator *validator) {
    const SceneCamera *camera = &validator->asset->cameras[validator->index];
    return check_index(validator, "node", camera->node, validator->asset->node_count) &&
           check_name(validator, camera->name_offset) &&
           check_index(validator, "projection", camera->projection, CAMERA_PROJECTION_COUNT);
}

static bool check_light(const Validator *validator) {
    const SceneLight *light = &validator->asset->lights[validator->index];
    return check_index(validator, "node", light->node, validator->asset->node_count) &&
           check_name(validator, light->name_offset) &&
           check_index(validator, "type", light->type, LIGHT_TYPE_COUNT);
}

static bool check_variant(const Validator *validator) {
    return check_name(validator, validator->asset->variants[validator->index]);
}

static bool check_variant_mapping(const Validator *validator) {
    const SceneAsset *asset = validator->asset;
    const VariantMapping *mapping = &asset->variant_mappings[validator->index];
    return check_index(validator, "variant", mapping->variant, asset->variant_count) &&
           check_index(validator, "mesh", mapping->mesh, asset->mesh_count) &&
           check_index(validator, "material", mapping->material, asset->material_count);
}

static bool check_deformer(const Validator *validator) {
    const SceneAsset *asset = validator->asset;
    const Deformer *deformer = &asset->deformers[validator->index];
    uint64_t influence_count = (uint64_t)deformer->vertex_count * deformer->influences_per_vertex;
    uint64_t delta_count = (uint64_t)deformer->vertex_count * deformer->morph_target_count;
    bool ok = check_range(validator, "first_influence", deformer->first_influence, influence_count,
                          asset->influence_count) &&
              check_range(validator, "first_position_delta", deformer->first_position_delta, delta_count,
                          asset->morph_delta_count) &&
              (deformer->first_normal_delta == NO_INDEX ||
               check_range(validator, "first_normal_delta", deformer->first_normal_delta, delta_count,
                           asset->morph_delta_count));
    for (uint64_t i = 0; ok && i < influence_count; i++)
        ok = check_index(validator, "joint", asset->influences[deformer->first_influence + i].joint,
                         deformer->joint_count);
    return ok;
}

static bool check_mesh(const Validator *validator) {
    const SceneAsset *asset = validator->asset;
    const Mesh *mesh = &asset->meshes[validator->index];
    if (!mesh->deformer_vertices)
        return true;
    bool ok = check_index(validator, "deformer", mesh->deformer, asset->deformer_count);
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++)
        ok = check_index(validator, "deformer_vertices", mesh->deformer_vertices[i],
                         asset->deformers[mesh->deformer].vertex_count);
    return ok;
}

static bool check_skin(const Validator *validator) {
    const Skin *skin = &validator->asset->skins[validator->index];
    return check_condition(validator, skin->joint_count > 0, "has no joints") &&
           check_range(validator, "first_joint", skin->first_joint, skin->joint_count,
                       validator->asset->joint_count);
}

static bool check_joint(const Validator *validator) {
    return check_index(validator, "node", validator->asset->joints[validator->index].node,
                       validator->asset->node_count);
}

static bool check_attachment(const Validator *validator) {
    const SceneAsset *asset = validator->asset;
    const MeshAttachment *attachment = &asset->attachments[validator->index];
    if (!check_index(validator, "node", attachment->node, asset->node_count) ||
        !check_index(validator, "mesh", attachment->mesh, asset->mesh_count))
        return false;
    const Mesh *mesh = &asset->meshes[attachment->mesh];
    Deformer deformer = mesh->deformer_vertices ? asset->deformers[mesh->deformer] : (Deformer){};
    return (attachment->skin == NO_INDEX ||
            (check_index(validator, "skin", attachment->skin, asset->skin_count) &&
             check_condition(validator, deformer.influences_per_vertex > 0,
                             "has a skin, but its mesh has no joint influences") &&
             check_condition(validator, deformer.joint_count <= asset->skins[attachment->skin].joint_count,
                             "has a mesh that uses more joints than its skin has"))) &&
           (attachment->first_morph_weight == NO_INDEX ||
            check_range(validator, "first_morph_weight", attachment->first_morph_weight,
                        deformer.morph_target_count, asset->morph_weight_count));
}

static bool check_clip(const Validator *validator) {
    const AnimationClip *clip = &validator->asset->clips[validator->index];
    return check_name(validator, clip->name_offset) &&
           check_range(validator, "first_channel", clip->first_channel, clip->channel_count,
                       validator->asset->channel_count) &&
           check_condition(validator, clip->duration >= 0 && isfinite(clip->duration),
                           "has a duration that is negative or not finite");
}

// Whether the channel writes only floats among the bytes [begin, end) of its struct.
static bool writes_within(const AnimationChannel *channel, size_t begin, size_t end) {
    return channel->field_offset % sizeof(float) == 0 && channel->field_offset >= begin &&
           channel->field_offset + (uint64_t)channel->component_count * sizeof(float) <= end;
}

static bool writes_material_floats(const AnimationChannel *channel) {
    bool is_valid = writes_within(channel, 0, offsetof(Material, alpha_mode));
    for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        size_t binding = offsetof(Material, textures) + slot * sizeof(TextureBinding);
        is_valid |= writes_within(channel, binding + offsetof(TextureBinding, transform),
                                  binding + sizeof(TextureBinding));
    }
    return is_valid;
}

static bool check_channel_target(const Validator *validator, const AnimationChannel *channel) {
    const SceneAsset *asset = validator->asset;
    uint32_t target_count = 0;
    bool fits = false;
    switch (channel->target) {
    case CHANNEL_TRANSLATION:
    case CHANNEL_ROTATION:
    case CHANNEL_SCALE:
        target_count = asset->pose_count;
        fits = channel->component_count == (channel->target == CHANNEL_ROTATION ? 4 : 3);
        break;
    case CHANNEL_VISIBILITY:
        target_count = asset->node_count;
        fits = channel->component_count == 1;
        break;
    case CHANNEL_MORPH_WEIGHTS:
        return check_range(validator, "index", channel->index, channel->component_count,
                           asset->morph_weight_count);
    case CHANNEL_MATERIAL:
        target_count = asset->material_count;
        fits = writes_material_floats(channel);
        break;
    case CHANNEL_CAMERA:
        target_count = asset->camera_count;
        fits = writes_within(channel, offsetof(SceneCamera, vertical_fov), sizeof(SceneCamera));
        break;
    case CHANNEL_LIGHT:
        target_count = asset->light_count;
        fits = writes_within(channel, offsetof(SceneLight, color), sizeof(SceneLight));
        break;
    default: return check_index(validator, "target", channel->target, CHANNEL_TARGET_COUNT);
    }
    return check_index(validator, "index", channel->index, target_count) &&
           check_condition(validator, fits,
                           "has a component_count or field_offset that does not match its target");
}

// Sampling stays in bounds whatever the order of the times, so that is left to the readers.
static bool check_channel(const Validator *validator) {
    const AnimationChannel *channel = &validator->asset->channels[validator->index];
    uint32_t size = validator->asset->keyframe_value_count;
    uint64_t values_per_key =
        (uint64_t)channel->component_count * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    return check_index(validator, "interpolation", channel->interpolation, INTERPOLATION_COUNT) &&
           check_condition(validator, channel->key_count > 0 && channel->component_count > 0,
                           "has no keys or no components") &&
           check_channel_target(validator, channel) &&
           check_range(validator, "first_time", channel->first_time, channel->key_count, size) &&
           check_range(validator, "first_value", channel->first_value, values_per_key * channel->key_count,
                       size);
}

static bool check_pose(const Validator *validator) {
    return check_index(validator, "node", validator->asset->poses[validator->index].node,
                       validator->asset->node_count);
}

static bool check_keyframe_value(const Validator *validator) {
    return check_condition(validator, isfinite(validator->asset->keyframe_values[validator->index]),
                           "is not a finite number");
}

bool scene_asset_validate(const SceneAsset *asset, Error *error) {
    if (asset->names_size == 0 || asset->names[0] != '\0' || asset->names[asset->names_size - 1] != '\0')
        return FAIL(error, "the names are not NUL-terminated");
    // Each check relies on those before it.
    const struct {
        const char *array_name;
        uint32_t count;
        bool (*check)(const Validator *validator);
    } checks[] = {
        {"nodes", asset->node_count, check_node},
        {"invisible_nodes", asset->invisible_node_count, check_invisible_node},
        {"cameras", asset->camera_count, check_camera},
        {"lights", asset->light_count, check_light},
        {"variants", asset->variant_count, check_variant},
        {"variant_mappings", asset->variant_mapping_count, check_variant_mapping},
        {"deformers", asset->deformer_count, check_deformer},
        {"meshes", asset->mesh_count, check_mesh},
        {"skins", asset->skin_count, check_skin},
        {"joints", asset->joint_count, check_joint},
        {"attachments", asset->attachment_count, check_attachment},
        {"clips", asset->clip_count, check_clip},
        {"channels", asset->channel_count, check_channel},
        {"poses", asset->pose_count, check_pose},
        {"keyframe_values", asset->keyframe_value_count, check_keyframe_value},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        Validator validator = {asset, checks[i].array_name, 0, error};
        for (; validator.index < checks[i].count; validator.index++)
            if (!checks[i].check(&validator))
                return false;
    }
    return true;
}
