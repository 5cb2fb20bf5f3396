#include "scene/scene_asset.h"

#include <glib.h>

#define DESCRIBE_ARRAY(name, pointer, count, max_count)                                                      \
    {name, max_count, sizeof *(SceneAsset){}.pointer, offsetof(SceneAsset, pointer),                         \
     offsetof(SceneAsset, count)}

const SceneArrayInfo SCENE_ARRAYS[SCENE_ARRAY_COUNT] = {
    [SCENE_ARRAY_NAMES] = DESCRIBE_ARRAY("bytes of names", names, names_size, 1u << 30),
    [SCENE_ARRAY_NODES] = DESCRIBE_ARRAY("nodes", nodes, node_count, 2'000'000),
    [SCENE_ARRAY_ATTACHMENTS] = DESCRIBE_ARRAY("mesh instances", attachments, attachment_count, 2'000'000),
    [SCENE_ARRAY_INVISIBLE_NODES] =
        DESCRIBE_ARRAY("invisible nodes", invisible_nodes, invisible_node_count, 2'000'000),
    [SCENE_ARRAY_CAMERAS] = DESCRIBE_ARRAY("cameras", cameras, camera_count, 100'000),
    [SCENE_ARRAY_LIGHTS] = DESCRIBE_ARRAY("lights", lights, light_count, 100'000),
    [SCENE_ARRAY_VARIANTS] = DESCRIBE_ARRAY("material variants", variants, variant_count, 100'000),
    [SCENE_ARRAY_VARIANT_MAPPINGS] =
        DESCRIBE_ARRAY("variant mappings", variant_mappings, variant_mapping_count, 10'000'000),
    [SCENE_ARRAY_DEFORMERS] =
        DESCRIBE_ARRAY("skinned or morphed meshes", deformers, deformer_count, 2'000'000),
    [SCENE_ARRAY_INFLUENCES] = DESCRIBE_ARRAY("joint influences", influences, influence_count, 200'000'000),
    [SCENE_ARRAY_MORPH_DELTAS] =
        DESCRIBE_ARRAY("morph displacements", morph_deltas, morph_delta_count, 200'000'000),
    [SCENE_ARRAY_MORPH_WEIGHTS] =
        DESCRIBE_ARRAY("morph weights", morph_weights, morph_weight_count, 10'000'000),
    [SCENE_ARRAY_SKINS] = DESCRIBE_ARRAY("skins", skins, skin_count, 100'000),
    [SCENE_ARRAY_JOINTS] = DESCRIBE_ARRAY("joints", joints, joint_count, 2'000'000),
    [SCENE_ARRAY_CLIPS] = DESCRIBE_ARRAY("animations", clips, clip_count, 100'000),
    [SCENE_ARRAY_CHANNELS] = DESCRIBE_ARRAY("animation channels", channels, channel_count, 10'000'000),
    [SCENE_ARRAY_POSES] = DESCRIBE_ARRAY("animated nodes", poses, pose_count, 2'000'000),
    [SCENE_ARRAY_KEYFRAME_VALUES] =
        DESCRIBE_ARRAY("keyframe values", keyframe_values, keyframe_value_count, 250'000'000),
};

void *scene_asset_get_array(const SceneAsset *asset, SceneArray array, uint32_t *count) {
    void *elements;
    memcpy(&elements, (const char *)asset + SCENE_ARRAYS[array].pointer_offset, sizeof elements);
    memcpy(count, (const char *)asset + SCENE_ARRAYS[array].count_offset, sizeof *count);
    return elements;
}

void scene_asset_destroy(SceneAsset *asset) {
    if (!asset)
        return;
    for (uint32_t i = 0; i < asset->mesh_count; i++)
        mesh_deinit(&asset->meshes[i]);
    for (uint32_t i = 0; i < asset->texture_count; i++)
        free(asset->textures[i].texels);
    for (uint32_t i = 0; i < asset->warning_count; i++)
        g_free(asset->warnings[i]);
    for (uint32_t i = 0; i < asset->dependency_count; i++)
        free(asset->dependencies[i]);
    for (SceneArray array = 0; array < SCENE_ARRAY_COUNT; array++)
        free(scene_asset_get_array(asset, array, &(uint32_t){0}));
    free(asset->meshes);
    free(asset->materials);
    free(asset->textures);
    g_free(asset->warnings);
    free(asset->dependencies);
    free(asset);
}

static uint32_t find_named_ancestor(const SceneAsset *asset, uint32_t node) {
    do
        node = asset->nodes[node].parent;
    while (node != NO_INDEX && !*scene_asset_get_node_name(asset, node));
    return node;
}

// Matches from the end of the path by whole names, so a name may itself contain '/'.
static bool node_matches_path(const SceneAsset *asset, uint32_t node, const char *path, size_t length) {
    while (node != NO_INDEX) {
        const char *name = scene_asset_get_node_name(asset, node);
        size_t name_length = strlen(name);
        if (name_length == 0 || name_length > length ||
            memcmp(path + length - name_length, name, name_length) != 0)
            return false;
        length -= name_length;
        if (length == 0)
            return true;
        if (path[--length] != '/')
            return false;
        node = find_named_ancestor(asset, node);
    }
    return length == 0;
}

static uint32_t find_node_by_path(const SceneAsset *asset, const char *path, uint32_t first_node) {
    size_t length = strlen(path);
    for (uint32_t node = first_node; node < asset->node_count; node++)
        if (node_matches_path(asset, node, path, length))
            return node;
    return NO_INDEX;
}

uint32_t scene_asset_find_node(const SceneAsset *asset, const char *pattern, uint32_t first_node) {
    guint64 index;
    if (pattern[0] == '#' && g_ascii_string_to_unsigned(pattern + 1, 10, 0, UINT32_MAX, &index, nullptr) &&
        find_node_by_path(asset, pattern, 0) == NO_INDEX)
        return index >= first_node && index < asset->node_count ? (uint32_t)index : NO_INDEX;
    return find_node_by_path(asset, pattern, first_node);
}
