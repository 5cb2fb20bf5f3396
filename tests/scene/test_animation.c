#include "raycast/raycaster.h"
#include "scene/statistics.h"
#include "scene_fixtures.h"

#include <tripod/helpers.h>

#define APPEND(asset, array, type, ...)                                                                      \
    require(scene_asset_append(asset, array, (type[]){__VA_ARGS__},                                          \
                               sizeof((type[]){__VA_ARGS__}) / sizeof(type), &(Error){}))

#define assert_vec3_near(actual, ...)                                                                        \
    assert_near(tripod_vec3_distance(actual, (tripod_vec3){__VA_ARGS__}), 0, 1e-5)

static float sample_scalar(Interpolation interpolation, const float *values, double time) {
    AnimationChannel channel = {CHANNEL_MORPH_WEIGHTS, .component_count = 1, .interpolation = interpolation,
                                .key_count = 3, .first_value = 3};
    float result, uncached;
    static uint32_t cursor;
    animation_channel_sample(&channel, values, time, &cursor, &result);
    animation_channel_sample(&channel, values, time, &(uint32_t){0}, &uncached);
    assert_near(result, uncached, 0);
    return result;
}

TEST(step_and_linear_sampling_clamp_to_the_keys) {
    const float values[] = {1, 2, 4, /* values */ 10, 20, 0};
    const double cases[][3] = {{3, 20, 10}, {-5, 10, 10}, {1.5, 10, 15}, {2, 20, 20}, {9, 0, 0}, {1, 10, 10}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_near(sample_scalar(INTERPOLATION_STEP, values, cases[i][0]), cases[i][1], 0);
        assert_near(sample_scalar(INTERPOLATION_LINEAR, values, cases[i][0]), cases[i][2], 0);
    }
}

TEST(cubic_sampling_reproduces_a_cubic_polynomial) {
    const float values[] = {1, 2, 4, /* derivative, t^3, derivative */ 3, 1, 3, 12, 8, 12, 48, 64, 48};
    for (int step = 4; step <= 16; step++)
        assert_near(sample_scalar(INTERPOLATION_CUBIC, values, step / 4.0), pow(step / 4.0, 3), 1e-5);
}

TEST(rotations_take_the_short_arc_at_constant_speed) {
    // From the identity to 120 degrees about Z, which is stored negated.
    const float values[] = {0, 1, 0, 0, 0, 1, 0, 0, -sqrtf(3) / 2, -0.5f};
    AnimationChannel channel = {CHANNEL_ROTATION, .component_count = 4, .interpolation = INTERPOLATION_LINEAR,
                                .key_count = 2, .first_value = 2};
    float result[4];
    animation_channel_sample(&channel, values, 0.25, &(uint32_t){0}, result);
    assert_near(result[2], sin(15 * TRIPOD_RADIANS), 1e-6);
    assert_near(result[3], cos(15 * TRIPOD_RADIANS), 1e-6);
}

enum { NODE_MESH, NODE_SHOULDER, NODE_ELBOW };
enum { CLIP_BEND, CLIP_MORPH_AND_FADE, CLIP_BLINK };

// A triangle at (0, 0), (1, 0) and (2, 1), relative to `origin`. Its vertices follow the shoulder, both
// joints equally, and the elbow at x = 1. Its morph target moves the last vertex by 1 along Z.
static SceneAsset *create_arm_asset(tripod_vec3 origin) {
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    Mesh mesh = {.vertex_count = 3,
                 .index_count = 3,
                 .origin = origin,
                 .positions = (vec3s[]){{{0, 0, 0}}, {{1, 0, 0}}, {{2, 1, 0}}},
                 .deformer_vertices = (uint32_t[]){0, 1, 2},
                 .indices = (uint32_t[]){0, 1, 2}};
    require(
        asset && scene_asset_add_material(asset, material_get_default(), &error) &&
        scene_asset_add_mesh_copy(asset, &mesh, &error) &&
        scene_asset_add_node(asset, "", NO_INDEX, affine_from_translation((tripod_vec3){7, 7, 7}), &error) &&
        scene_asset_add_node(asset, "", NO_INDEX, affine_from_translation(origin), &error) &&
        scene_asset_add_node(asset, "", NODE_SHOULDER, affine_from_translation((tripod_vec3){1, 0, 0}),
                             &error));
    APPEND(asset, SCENE_ARRAY_ATTACHMENTS, MeshAttachment, {.node = NODE_MESH});
    APPEND(asset, SCENE_ARRAY_DEFORMERS, Deformer,
           {.vertex_count = 3,
            .influences_per_vertex = 2,
            .joint_count = 2,
            .morph_target_count = 1,
            .first_normal_delta = NO_INDEX,
            .recomputes_normals = 1});
    APPEND(asset, SCENE_ARRAY_INFLUENCES, JointInfluence, {0, 1}, {0, 0}, {0, 0.5f}, {1, 0.5f}, {1, 1},
           {0, 0});
    APPEND(asset, SCENE_ARRAY_MORPH_DELTAS, vec3s, {}, {}, {{0, 0, 1}});
    APPEND(asset, SCENE_ARRAY_MORPH_WEIGHTS, float, 0);
    APPEND(asset, SCENE_ARRAY_SKINS, Skin, {0, 2});
    tripod_vec3 to_shoulder = tripod_vec3_scale(origin, -1);
    APPEND(asset, SCENE_ARRAY_JOINTS, SkinJoint, {affine_from_translation(to_shoulder), NODE_SHOULDER},
           {affine_from_translation(tripod_vec3_sub(to_shoulder, (tripod_vec3){1, 0, 0})), NODE_ELBOW});
    return asset;
}

// Over one second: the elbow turns by 90 degrees about Y; the weight rises to 1 as the red falls to 0; the
// mesh's node disappears.
static SceneAsset *create_animated_arm_asset(tripod_vec3 origin) {
    SceneAsset *asset = create_arm_asset(origin);
    APPEND(asset, SCENE_ARRAY_POSES, NodePose, {{{1, 0, 0}, {.w = 1}, {1, 1, 1}}, NODE_ELBOW});
    APPEND(asset, SCENE_ARRAY_KEYFRAME_VALUES, float, 0, 1, 0, /* at 3 */ 0, 0, 0, 1, 0, M_SQRT1_2, 0,
           M_SQRT1_2);
    APPEND(asset, SCENE_ARRAY_CHANNELS, AnimationChannel,
           {CHANNEL_ROTATION, 0, 0, 4, INTERPOLATION_LINEAR, 2, 0, 3},
           {CHANNEL_MORPH_WEIGHTS, 0, 0, 1, INTERPOLATION_LINEAR, 2, 0, 0},
           {CHANNEL_MATERIAL, 0, offsetof(Material, base_color), 1, INTERPOLATION_LINEAR, 2, 0, 1},
           {CHANNEL_VISIBILITY, NODE_MESH, 0, 1, INTERPOLATION_STEP, 2, 0, 1});
    APPEND(asset, SCENE_ARRAY_CLIPS, AnimationClip, {0, 0, 1, 1}, {0, 1, 2, 1}, {0, 3, 1, 1});
    return asset;
}

static SceneState *create_state(SceneAsset *asset, uint32_t clip) {
    Error error;
    SceneState *scene = scene_state_create(asset, &error);
    require(scene && scene_state_set_clip(scene, clip, 0, &error));
    scene_state_update(scene);
    return scene;
}

static tripod_vec3 get_vertex(const SceneState *scene, uint32_t vertex, tripod_vec3 origin) {
    return tripod_vec3_sub(
        affine_transform_point(&scene->instances[0].transform,
                               scene_state_get_mesh(scene, scene->instances)->positions[vertex]),
        origin);
}

TEST(skinning_ignores_the_mesh_node_and_is_precise_at_map_coordinates) {
    const tripod_vec3 origin = {500000.25, 4500000.125, 100};
    SceneState *scene = create_state(create_animated_arm_asset(origin), CLIP_BEND);
    assert_vec3_near(get_vertex(scene, 2, origin), 2, 1, 0);
    scene_state_animate(scene, 1);
    assert_vec3_near(get_vertex(scene, 0, origin), 0, 0, 0);
    assert_vec3_near(get_vertex(scene, 1, origin), 1, 0, 0);
    assert_vec3_near(get_vertex(scene, 2, origin), 1, 1, -1);
    tripod_vec3 normal =
        vec3_to_double(normal_unpack(scene_state_get_mesh(scene, scene->instances)->normals[0]));
    assert_near(tripod_vec3_distance(normal, (tripod_vec3){0, M_SQRT1_2, M_SQRT1_2}), 0, 0.003);
    scene_state_destroy(scene);
}

TEST(a_mirrored_skin_keeps_its_front_face) {
    for (int is_baked = 0; is_baked < 2; is_baked++) {
        SceneAsset *asset = (is_baked ? create_arm_asset : create_animated_arm_asset)((tripod_vec3){});
        asset->materials[0].double_sided = false;
        asset->nodes[NODE_MESH].transform.rows[0][0] = asset->nodes[NODE_SHOULDER].transform.rows[0][0] = -1;
        SceneState *scene = create_state(asset, is_baked ? NO_INDEX : CLIP_BEND);
        assert_vec3_near(get_vertex(scene, 2, (tripod_vec3){}), -2, 1, 0);
        Raycaster *raycaster = raycaster_create(scene, &(Error){});
        require(raycaster);
        for (int side = -1; side <= 1; side += 2) {
            Ray ray = {.origin = {-1, 0.25, side}, .direction = {0, 0, -side}, .max_distance = INFINITY};
            assert_int_equal(raycaster_cast(raycaster, ray, &(RayHit){}), side > 0);
        }
        raycaster_destroy(raycaster);
        scene_state_destroy(scene);
    }
}

TEST(playback_deforms_only_the_meshes_that_the_clip_animates) {
    // The second attachment has no skin and a constant weight.
    for (uint32_t clip = CLIP_BEND; clip <= CLIP_MORPH_AND_FADE; clip++) {
        SceneAsset *asset = create_animated_arm_asset((tripod_vec3){});
        APPEND(asset, SCENE_ARRAY_MORPH_WEIGHTS, float, 0.5f);
        APPEND(asset, SCENE_ARRAY_ATTACHMENTS, MeshAttachment,
               {.node = NODE_MESH, .skin = NO_INDEX, .first_morph_weight = 1});
        SceneState *scene = create_state(asset, clip);
        require(scene->deformed_mesh_count == 2);
        uint64_t start_version = scene->version;
        scene_state_animate(scene, 1);
        assert_vec3_near(get_vertex(scene, 2, (tripod_vec3){}), clip == CLIP_BEND ? 1 : 2, 1,
                         clip == CLIP_BEND ? -1 : 1);
        assert_int_equal(scene->deformed_meshes[0].version, start_version + 1);
        assert_int_equal(scene->deformed_meshes[1].version, start_version);
        assert_int_equal(scene->instances[1].version, start_version);
        scene_state_destroy(scene);
    }
}

TEST(bounds_grow_during_playback_and_tighten_on_update) {
    SceneState *scene = create_state(create_animated_arm_asset((tripod_vec3){}), CLIP_BEND);
    scene_state_animate(scene, 1);
    assert_vec3_near(scene->min, 0, 0, -1);
    assert_vec3_near(scene->max, 2, 1, 0);
    scene_state_update(scene);
    assert_vec3_near(scene->max, 1, 1, 0);
    scene_state_destroy(scene);
}

TEST(changing_the_clip_restores_the_rest_values) {
    Error error;
    SceneState *scene = create_state(create_animated_arm_asset((tripod_vec3){}), CLIP_BEND);
    scene_state_animate(scene, 1);
    require(scene_state_set_clip(scene, CLIP_MORPH_AND_FADE, 0.25, &error));
    scene_state_update(scene);
    assert_vec3_near(get_vertex(scene, 2, (tripod_vec3){}), 2, 1, 0.25);
    assert_near(scene->materials[0].base_color[0], 0.75, 0);

    require(scene_state_set_clip(scene, CLIP_BLINK, 1, &error));
    scene_state_update(scene);
    assert_vec3_near(get_vertex(scene, 2, (tripod_vec3){}), 2, 1, 0);
    assert_memory_equal(scene->materials, scene->asset->materials, sizeof(Material));
    assert_int_equal(scene->material_versions[0], scene->version);
    assert_int_equal(scene->visible_instance_count, 0);

    require(scene_state_set_clip(scene, NO_INDEX, 0, &error));
    scene_state_update(scene);
    assert_int_equal(scene->visible_instance_count, 1);
    scene_state_destroy(scene);
}

TEST(rays_hit_the_animated_pose) {
    for (int has_bvh = 0; has_bvh < 2; has_bvh++) {
        Error error;
        SceneState *scene = create_state(create_animated_arm_asset((tripod_vec3){}), CLIP_BEND);
        Raycaster *raycaster = raycaster_create(scene, &error);
        require(raycaster && (!has_bvh || raycaster_wait_for_bvh(raycaster)));
        Ray ray = {.origin = {0.9, 5, -0.5}, .direction = {0, -1, 0}, .max_distance = INFINITY};
        RayHit hit;
        assert_false(raycaster_cast(raycaster, ray, &hit));
        scene_state_animate(scene, 1);
        raycaster_update(raycaster);
        require(raycaster_cast(raycaster, ray, &hit));
        assert_near(hit.distance, 4.5, 1e-5);
        raycaster_destroy(raycaster);
        scene_state_destroy(scene);
    }
}

TEST(a_deformation_without_clips_is_baked_into_the_asset) {
    SceneAsset *asset = create_arm_asset((tripod_vec3){});
    asset->morph_weights[0] = 0.5f;
    asset->nodes[NODE_SHOULDER].transform = affine_from_translation((tripod_vec3){0, 10, 0});
    SceneState *scene = create_state(asset, NO_INDEX);
    assert_int_equal(scene->deformed_mesh_count, 0);
    assert_null(scene->asset->meshes[0].deformer_vertices);
    assert_vec3_near(get_vertex(scene, 2, (tripod_vec3){}), 2, 11, 0.5);
    scene_state_destroy(scene);
}

TEST(a_pose_that_overflows_hides_the_instance) {
    SceneAsset *asset = create_animated_arm_asset((tripod_vec3){});
    asset->morph_deltas[2].z = 3e38f;
    asset->channels[1].first_value = asset->keyframe_value_count;
    APPEND(asset, SCENE_ARRAY_KEYFRAME_VALUES, float, 0, 100);
    SceneState *scene = create_state(asset, CLIP_MORPH_AND_FADE);
    scene_state_animate(scene, 1);
    assert_int_equal(scene->visible_instance_count, 0);
    assert_vec3_near(scene->max, 2, 1, 0);
    scene_state_animate(scene, 0);
    assert_int_equal(scene->visible_instance_count, 1);
    scene_state_destroy(scene);
}

// Whatever one word of an array holds, the asset is rejected or plays within bounds, which ASan checks.
TEST(validation_guards_every_word_of_every_array) {
    const uint32_t values[] = {1, 3, 1000, 0x7FC00000, NO_INDEX};
    unsigned rejected_count = 0, accepted_count = 0;
    for (SceneArray array = SCENE_ARRAY_NODES; array < SCENE_ARRAY_COUNT; array++) {
        for (size_t i = 0;; i++) {
            SceneAsset *asset = create_animated_arm_asset((tripod_vec3){});
            uint32_t count;
            char *elements = scene_asset_get_array(asset, array, &count);
            size_t offset = i / G_N_ELEMENTS(values) * sizeof(uint32_t);
            if (offset >= count * SCENE_ARRAYS[array].element_size) {
                scene_asset_destroy(asset);
                break;
            }
            memcpy(elements + offset, &values[i % G_N_ELEMENTS(values)], sizeof(uint32_t));
            Error error;
            SceneState *scene = scene_state_create(asset, &error);
            rejected_count += !scene;
            accepted_count += scene != nullptr;
            for (uint32_t clip = 0; scene && clip < scene->asset->clip_count; clip++) {
                require(scene_state_set_clip(scene, clip, 0, &error));
                scene_state_update(scene);
                scene_state_animate(scene, 0.5);
                assert_true(isfinite(scene->min.x + scene->max.x));
            }
            scene_state_destroy(scene);
        }
    }
    assert_true(rejected_count > 200 && accepted_count > 200);
}

TEST(validation_names_the_field_and_its_bound) {
    SceneAsset *asset = create_animated_arm_asset((tripod_vec3){});
    asset->joints[1].node = 9;
    Error error;
    assert_null(scene_state_create(asset, &error));
    assert_string_equal(error.message, "joints[1].node is 9; it must be below 3");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_and_linear_sampling_clamp_to_the_keys),
        cmocka_unit_test(cubic_sampling_reproduces_a_cubic_polynomial),
        cmocka_unit_test(rotations_take_the_short_arc_at_constant_speed),
        cmocka_unit_test(skinning_ignores_the_mesh_node_and_is_precise_at_map_coordinates),
        cmocka_unit_test(a_mirrored_skin_keeps_its_front_face),
        cmocka_unit_test(playback_deforms_only_the_meshes_that_the_clip_animates),
        cmocka_unit_test(bounds_grow_during_playback_and_tighten_on_update),
        cmocka_unit_test(changing_the_clip_restores_the_rest_values),
        cmocka_unit_test(rays_hit_the_animated_pose),
        cmocka_unit_test(a_deformation_without_clips_is_baked_into_the_asset),
        cmocka_unit_test(a_pose_that_overflows_hides_the_instance),
        cmocka_unit_test(validation_guards_every_word_of_every_array),
        cmocka_unit_test(validation_names_the_field_and_its_bound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
