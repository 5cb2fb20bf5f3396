// Times scene_state_animate on nodes that each have a mesh and animated translation, rotation and scale:
//   bench_animation [NODE_COUNT]
#include "base/clock.h"
#include "scene/scene_builder.h"

#include <glib.h>
#include <stdio.h>

static constexpr uint32_t KEY_COUNT = 300; // ten seconds at 30 keys a second
static constexpr uint32_t FRAME_COUNT = 3000;

// The times are the first KEY_COUNT keyframe values.
static bool add_channel(SceneAsset *asset, ChannelTarget target, uint32_t node, Error *error) {
    uint32_t size = target == CHANNEL_ROTATION ? 4 : 3;
    AnimationChannel channel = {
        target, node, 0, size, INTERPOLATION_LINEAR, KEY_COUNT, 0, asset->keyframe_value_count};
    float *values =
        scene_asset_extend_array(asset, SCENE_ARRAY_KEYFRAME_VALUES, (size_t)KEY_COUNT * size, error);
    for (uint32_t key = 0; values && key < KEY_COUNT; key++) {
        float angle = 0.05f * (float)(key + node), sine = sinf(angle);
        const float rotation[] = {0.6f * sine, 0, 0.8f * sine, cosf(angle)},
                    vector[] = {1 + 0.1f * sine, 1, 1};
        memcpy(values + (size_t)key * size, target == CHANNEL_ROTATION ? rotation : vector,
               size * sizeof(float));
    }
    return values && scene_asset_append(asset, SCENE_ARRAY_CHANNELS, &channel, 1, error);
}

static bool build_asset(SceneAsset *asset, uint32_t node_count, Error *error) {
    Mesh mesh = {.vertex_count = 3,
                 .index_count = 3,
                 .positions = (vec3s[]){{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}},
                 .indices = (uint32_t[]){0, 1, 2}};
    float times[KEY_COUNT];
    for (uint32_t key = 0; key < KEY_COUNT; key++)
        times[key] = (float)key / 30;
    bool ok = scene_asset_add_material(asset, material_get_default(), error) &&
              scene_asset_add_mesh_copy(asset, &mesh, error) &&
              scene_asset_append(asset, SCENE_ARRAY_KEYFRAME_VALUES, times, KEY_COUNT, error);
    for (uint32_t node = 0; ok && node < node_count; node++)
        ok = scene_asset_add_node(asset, "", node > 0 ? (node - 1) / 4 : NO_INDEX, AFFINE_IDENTITY, error) &&
             scene_asset_attach_mesh(asset, node, 0, error) &&
             scene_asset_append(asset, SCENE_ARRAY_POSES, &(NodePose){TRS_IDENTITY, node}, 1, error) &&
             add_channel(asset, CHANNEL_TRANSLATION, node, error) &&
             add_channel(asset, CHANNEL_ROTATION, node, error) &&
             add_channel(asset, CHANNEL_SCALE, node, error);
    return ok &&
           scene_asset_append(asset, SCENE_ARRAY_CLIPS,
                              &(AnimationClip){0, 0, asset->channel_count, times[KEY_COUNT - 1]}, 1, error);
}

int main(int argc, char **argv) {
    uint32_t node_count = argc > 1 ? (uint32_t)g_ascii_strtoull(argv[1], nullptr, 10) : 1000;
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    SceneState *scene =
        asset && build_asset(asset, node_count, &error) ? scene_state_create(asset, &error) : nullptr;
    if (!scene || !scene_state_set_clip(scene, 0, 0, &error)) {
        fprintf(stderr, "bench_animation: %s\n", error.message);
        return 1;
    }
    scene_state_update(scene);
    double start = clock_get_seconds();
    for (uint32_t frame = 1; frame <= FRAME_COUNT; frame++)
        scene_state_animate(scene, fmod(frame / 61.0, scene->asset->clips[0].duration));
    printf("%u nodes: %.3f ms a frame\n", node_count, (clock_get_seconds() - start) / FRAME_COUNT * 1000);
    scene_state_destroy(scene);
    return 0;
}
