#include "formats/gltf/gltf_components.h"

#include "base/array.h"
#include "formats/gltf/gltf_properties.h"
#include "scene/scene_builder.h"

typedef struct ComponentType {
    const char *array_path, *reference_path; // from the root and from a node
    SceneArray array;
    void (*convert)(const JsonValue *json, uint32_t node, uint32_t name_offset, void *result);
} ComponentType;

static void convert_camera(const JsonValue *json, uint32_t node, uint32_t name_offset, void *result) {
    bool is_orthographic = strcmp(json_get_string(json_get_member(json, "type")), "orthographic") == 0;
    // The values are required, so these defaults apply only to an invalid file.
    *(SceneCamera *)result =
        (SceneCamera){.node = node,
                      .name_offset = name_offset,
                      .projection = is_orthographic ? CAMERA_ORTHOGRAPHIC : CAMERA_PERSPECTIVE,
                      .vertical_fov = G_PI_4,
                      .half_width = 1,
                      .half_height = 1};
    gltf_read_properties(GLTF_CAMERA_PROPERTIES, json, result);
}

static void convert_light(const JsonValue *json, uint32_t node, uint32_t name_offset, void *result) {
    const char *type = json_get_string(json_get_member(json, "type"));
    *(SceneLight *)result = (SceneLight){.node = node,
                                         .name_offset = name_offset,
                                         .type = strcmp(type, "directional") == 0 ? LIGHT_DIRECTIONAL
                                                 : strcmp(type, "spot") == 0      ? LIGHT_SPOT
                                                                                  : LIGHT_POINT,
                                         .color = {1, 1, 1},
                                         .intensity = 1,
                                         .outer_cone_angle = G_PI_4};
    gltf_read_properties(GLTF_LIGHT_PROPERTIES, json, result);
}

static const JsonValue *get_reference(const GltfNodes *nodes, const ComponentType *type,
                                      uint32_t scene_index) {
    return json_find_path(json_get_element(nodes->array, nodes->scene_nodes[scene_index]),
                          type->reference_path);
}

// Sets `first_copies[I]` to the end of the copies of element I, as in a counting sort.
static bool count_copies(GltfComponents *components, const GltfNodes *nodes, const ComponentType *type) {
    GltfDocument *document = nodes->document;
    for (uint32_t i = 0, index; i < nodes->scene_node_count; i++) {
        const JsonValue *reference = get_reference(nodes, type, i);
        if (!reference)
            continue;
        if (gltf_convert_index(document, reference, type->reference_path, type->array_path, &index))
            components->first_copies[index]++;
        else if (!gltf_convert_error_to_warning(document, "a node's camera or light is skipped"))
            return false;
    }
    for (uint32_t i = 1; i <= components->count; i++)
        components->first_copies[i] += components->first_copies[i - 1];
    return true;
}

// An unnamed component has its node's name.
static bool read_components(GltfComponents *components, const GltfNodes *nodes, const ComponentType *type) {
    GltfDocument *document = nodes->document;
    const JsonValue *array = gltf_get_value(document, type->array_path);
    uint32_t count = components->count = json_get_length(array);
    if (count == 0)
        return true;
    components->first_copies = array_create_zeroed(count + 1, sizeof(uint32_t), document->error);
    g_autofree uint32_t *name_offsets = array_create(count, sizeof(uint32_t), document->error);
    bool ok = components->first_copies && name_offsets && count_copies(components, nodes, type);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = gltf_add_name(document, json_get_element(array, i), &name_offsets[i]);
    if (!ok || components->first_copies[count] == 0)
        return ok;
    char *copies = scene_asset_extend_array(document->asset, type->array, components->first_copies[count],
                                            document->error);
    for (uint32_t i = nodes->scene_node_count; copies && i-- > 0;) {
        uint32_t index = gltf_find_index(get_reference(nodes, type, i), array);
        uint32_t node = nodes->nodes[nodes->scene_nodes[i]].index;
        if (index != NO_INDEX)
            type->convert(
                json_get_element(array, index), node,
                name_offsets[index] ? name_offsets[index] : document->asset->nodes[node].name_offset,
                copies + --components->first_copies[index] * SCENE_ARRAYS[type->array].element_size);
    }
    return copies != nullptr;
}

bool gltf_read_cameras(GltfComponents *cameras, const GltfNodes *nodes) {
    return read_components(cameras, nodes,
                           &(ComponentType){"cameras", "camera", SCENE_ARRAY_CAMERAS, convert_camera});
}

bool gltf_read_lights(GltfComponents *lights, const GltfNodes *nodes) {
    return read_components(lights, nodes,
                           &(ComponentType){GLTF_LIGHTS_PATH, "extensions/KHR_lights_punctual/light",
                                            SCENE_ARRAY_LIGHTS, convert_light});
}
