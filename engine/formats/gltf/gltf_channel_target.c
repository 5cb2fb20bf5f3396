#include "formats/gltf/gltf_channel_target.h"

#include "formats/gltf/gltf_properties.h"

// If `text` starts with `prefix` and an index, sets `*index` and returns what follows the next '/', which is
// "" if there is none. Otherwise returns nullptr.
static const char *parse_indexed_prefix(const char *text, const char *prefix, uint64_t *index) {
    size_t length = strlen(prefix);
    if (strncmp(text, prefix, length) != 0 || !g_ascii_isdigit(text[length]))
        return nullptr;
    char *end;
    *index = g_ascii_strtoull(text + length, &end, 10);
    return *end == '/' ? end + 1 : *end ? nullptr : end;
}

static bool check_element_index(uint64_t index, uint32_t count, const char *array_name, Error *error) {
    return index < count || FAIL(error, "the index is out of range: there are %u %s", count, array_name);
}

static bool fail_unknown_property(const char *path, Error *error) {
    return FAIL(error, "the property '%.200s' cannot be animated", path);
}

static GltfChannelTarget make_target(ChannelTarget target, uint32_t index, uint32_t component_count) {
    return (GltfChannelTarget){
        {.target = target, .index = index, .component_count = component_count}, component_count, 1};
}

static bool resolve_node_property(GltfNodes *nodes, uint64_t index, const char *path,
                                  GltfChannelTarget *target) {
    static const char *const TRS_PATHS[] = {
        [CHANNEL_TRANSLATION] = "translation", [CHANNEL_ROTATION] = "rotation", [CHANNEL_SCALE] = "scale"};
    Error *error = nodes->document->error;
    if (!check_element_index(index, nodes->count, "nodes", error))
        return false;
    const GltfNode *node = &nodes->nodes[index];
    if (node->index == NO_INDEX)
        return true;
    for (ChannelTarget channel = 0; channel < G_N_ELEMENTS(TRS_PATHS); channel++) {
        if (strcmp(path, TRS_PATHS[channel]) != 0)
            continue;
        if (!gltf_nodes_add_pose(nodes, (uint32_t)index))
            return false;
        *target = make_target(channel, node->pose, channel == CHANNEL_ROTATION ? 4 : 3);
        return true;
    }
    if (strcmp(path, GLTF_VISIBILITY_PATH) == 0) {
        *target = make_target(CHANNEL_VISIBILITY, node->index, 1);
        return true;
    }
    uint64_t weight = 0;
    bool is_one_weight = g_strcmp0(parse_indexed_prefix(path, "weights/", &weight), "") == 0;
    if (!is_one_weight && strcmp(path, "weights") != 0)
        return fail_unknown_property(path, error);
    if (node->morph_weight_count == 0)
        return true;
    *target = make_target(CHANNEL_MORPH_WEIGHTS, node->first_morph_weight + (uint32_t)weight,
                          is_one_weight ? 1 : node->morph_weight_count);
    return check_element_index(weight, node->morph_weight_count, "weights", error);
}

// `*base_offset` is set to the offset, in Material, of the struct that the property describes.
static const GltfProperty *find_material_property(const Material *material, const char *path,
                                                  size_t *base_offset) {
    const GltfProperty *property = gltf_find_property(GLTF_MATERIAL_PROPERTIES, path);
    *base_offset = 0;
    if (!property)
        property = gltf_find_property(material->is_specular_glossiness ? GLTF_SPECULAR_GLOSSINESS_PROPERTIES
                                                                       : GLTF_METALLIC_ROUGHNESS_PROPERTIES,
                                      path);
    for (TextureSlot slot = 0; !property && slot < TEXTURE_SLOT_COUNT; slot++) {
        const char *texture_path = gltf_get_texture_path(material, slot);
        size_t length = strlen(texture_path);
        *base_offset = offsetof(Material, textures) + slot * sizeof(TextureBinding) +
                       offsetof(TextureBinding, transform);
        if (strncmp(path, texture_path, length) == 0 && path[length] == '/')
            property = gltf_find_property(GLTF_UV_TRANSFORM_PROPERTIES, path + length + 1);
    }
    return property;
}

static bool resolve_material_property(const GltfMaterials *materials, uint64_t index, const char *path,
                                      GltfChannelTarget *target) {
    Error *error = materials->document->error;
    if (!check_element_index(index, materials->count, "materials", error))
        return false;
    const GltfMaterial *entry = &materials->materials[index];
    if (!entry->is_converted)
        return true;
    const Material *material = &materials->document->asset->materials[entry->index];
    size_t base_offset;
    const GltfProperty *property = find_material_property(material, path, &base_offset);
    if (!property)
        return fail_unknown_property(path, error);
    *target = make_target(CHANNEL_MATERIAL, entry->index, property->component_count);
    target->channel.field_offset = (uint32_t)base_offset + property->field_offset;
    // An opaque material ignores its alpha, which approximate_transmission may set.
    if (target->channel.field_offset == offsetof(Material, base_color) &&
        material->alpha_mode == ALPHA_OPAQUE)
        target->channel.component_count = 3;
    return true;
}

static bool resolve_component_property(const GltfComponents *components, ChannelTarget type, uint64_t index,
                                       const char *path, GltfChannelTarget *target, Error *error) {
    bool is_camera = type == CHANNEL_CAMERA;
    const GltfProperty *property =
        gltf_find_property(is_camera ? GLTF_CAMERA_PROPERTIES : GLTF_LIGHT_PROPERTIES, path);
    if (!check_element_index(index, components->count, is_camera ? "cameras" : "lights", error))
        return false;
    if (!property)
        return fail_unknown_property(path, error);
    *target = make_target(type, components->first_copies[index], property->component_count);
    target->channel.field_offset = property->field_offset;
    target->copy_count = components->first_copies[index + 1] - components->first_copies[index];
    return true;
}

static bool resolve_pointer(const GltfAnimatables *animatables, const char *pointer,
                            GltfChannelTarget *target) {
    Error *error = animatables->nodes->document->error;
    uint64_t index;
    const char *path = parse_indexed_prefix(pointer, "/nodes/", &index);
    if (path)
        return resolve_node_property(animatables->nodes, index, path, target);
    path = parse_indexed_prefix(pointer, "/materials/", &index);
    if (path)
        return resolve_material_property(animatables->materials, index, path, target);
    path = parse_indexed_prefix(pointer, "/cameras/", &index);
    if (path)
        return resolve_component_property(animatables->cameras, CHANNEL_CAMERA, index, path, target, error);
    path = parse_indexed_prefix(pointer, "/" GLTF_LIGHTS_PATH "/", &index);
    if (path)
        return resolve_component_property(animatables->lights, CHANNEL_LIGHT, index, path, target, error);
    return fail_unknown_property(pointer, error);
}

bool gltf_resolve_channel_target(const GltfAnimatables *animatables, const JsonValue *json,
                                 GltfChannelTarget *target) {
    const JsonValue *pointer = json_find_path(json, "extensions/KHR_animation_pointer/pointer");
    *target = (GltfChannelTarget){};
    if (pointer)
        return resolve_pointer(animatables, json_get_string(pointer), target);
    uint32_t node;
    return !json_get_member(json, "node") || // glTF specifies that the channel is ignored
           (gltf_read_index(animatables->nodes->document, json, "node", "nodes", &node) &&
            resolve_node_property(animatables->nodes, node, json_get_string(json_get_member(json, "path")),
                                  target));
}
