// Deformed meshes, animated materials and material variants reach the image.
#include "fixture.h"

#include "../scene/displaced_sphere.h"

#include "shared.h"

// Adds a clip in which one float rises from 0 to 1 over a second.
static void add_ramp_clip(SceneAsset *asset, ChannelTarget target, uint32_t field_offset) {
    AnimationChannel channel = {target, 0, field_offset, 1, INTERPOLATION_LINEAR, 2, 0, 0};
    require_ok(scene_asset_append(asset, SCENE_ARRAY_KEYFRAME_VALUES, (float[]){0, 1}, 2, &error) &&
               scene_asset_append(asset, SCENE_ARRAY_CHANNELS, &channel, 1, &error) &&
               scene_asset_append(asset, SCENE_ARRAY_CLIPS, &(AnimationClip){0, 0, 1, 1}, 1, &error));
}

static void play_first_clip(Fixture *fixture, SceneAsset *asset) {
    set_scene(fixture, create_state(asset));
    require_ok(scene_state_set_clip(fixture->scene, 0, 0, &error));
    scene_state_update(fixture->scene);
}

// A sphere with a morph target that moves it by 1.5 along x, and a red square that it hides at weight 0.
static SceneAsset *create_morphing_asset(float weight) {
    SceneAsset *asset = create_asset();
    Mesh mesh = create_sphere_mesh(40, false);
    mesh.deformer_vertices = calloc(mesh.vertex_count, sizeof(uint32_t));
    Deformer deformer = {.vertex_count = 1, .morph_target_count = 1, .first_normal_delta = NO_INDEX};
    require_ok(scene_asset_add_material(asset, material_get_default(), &error) &&
               scene_asset_add_mesh(asset, &mesh, &error) && add_instance(asset, 0, AFFINE_IDENTITY) &&
               scene_asset_append(asset, SCENE_ARRAY_DEFORMERS, &deformer, 1, &error) &&
               scene_asset_append(asset, SCENE_ARRAY_MORPH_DELTAS, &(vec3s){{1.5f, 0, 0}}, 1, &error) &&
               scene_asset_append(asset, SCENE_ARRAY_MORPH_WEIGHTS, &weight, 1, &error));
    asset->attachments[0].first_morph_weight = 0;
    add_square(asset, make_unlit_material(1, 0, 0), (tripod_vec3){0, 0, -2}, 0.5f);
    return asset;
}

TEST(animated_pose_equals_the_baked_pose_at_every_detail) {
    Fixture *fixture = *state;
    View view = make_view_from(0, 0, 5);
    g_auto(HostImage) at_rest =
        capture_scene(fixture, create_state(create_morphing_asset(0)), with_detail(view, DETAIL_PLAIN));
    g_auto(HostImage) morphed =
        capture_scene(fixture, create_state(create_morphing_asset(1)), with_detail(view, DETAIL_PLAIN));
    assert_pixel(&morphed, 78, 60, 255, 0, 0);
    assert_true(get_pixel(&at_rest, 78, 60).g > 50);

    SceneAsset *asset = create_morphing_asset(0);
    add_ramp_clip(asset, CHANNEL_MORPH_WEIGHTS, 0);
    play_first_clip(fixture, asset);
    build_lods(fixture);
    for (int frame = 1; frame <= 6; frame++) {
        scene_state_animate(fixture->scene, frame % 2);
        draw_frame(fixture, with_detail(view, frame % 3));
        g_auto(HostImage) actual = read_frame(fixture);
        assert_images_match(frame % 2 ? &morphed : &at_rest, &actual, 2);
    }
}

static PFN_vkCmdCopyBuffer real_copy_buffer;
static VkDeviceSize copied_size;

static VKAPI_ATTR void VKAPI_CALL spy_on_copy(VkCommandBuffer commands, VkBuffer source, VkBuffer destination,
                                              uint32_t count, const VkBufferCopy *regions) {
    for (uint32_t i = 0; i < count; i++)
        copied_size += regions[i].size;
    real_copy_buffer(commands, source, destination, count, regions);
}

// With unified memory, a write through a mapping would also change the frame that is in flight.
TEST(deformed_vertices_are_copied_in_queue_order) {
    Fixture *fixture = *state;
    SceneAsset *asset = create_morphing_asset(0);
    add_ramp_clip(asset, CHANNEL_MORPH_WEIGHTS, 0);
    play_first_clip(fixture, asset);
    draw_frame(fixture, make_view_from(0, 0, 5));
    scene_state_animate(fixture->scene, 1);
    real_copy_buffer = vkCmdCopyBuffer;
    vkCmdCopyBuffer = spy_on_copy;
    draw_frame(fixture, make_view_from(0, 0, 5));
    vkCmdCopyBuffer = real_copy_buffer;
    assert_int_equal(copied_size, asset->meshes[0].vertex_count * (sizeof(vec3s) + sizeof(PackedNormal)) +
                                      sizeof(InstanceRecord));
}

TEST(animated_material_value_changes_the_colour) {
    Fixture *fixture = *state;
    SceneAsset *asset = create_asset();
    add_square(asset, make_unlit_material(1, 0, 1), (tripod_vec3){}, 1);
    add_ramp_clip(asset, CHANNEL_MATERIAL, offsetof(Material, base_color));
    play_first_clip(fixture, asset);
    for (int time = 0; time < 2; time++) {
        scene_state_animate(fixture->scene, time);
        g_auto(HostImage) image = capture_image(fixture, make_view_from(0, 0, 4));
        assert_pixel(&image, 80, 60, 255 * time, 0, 255);
    }
}

TEST(variant_may_make_an_opaque_instance_blend) {
    Fixture *fixture = *state;
    SceneAsset *asset = create_asset();
    add_square(asset, make_unlit_material(1, 0, 0), (tripod_vec3){0, 0, 1}, 0.5f);
    add_square(asset, make_unlit_material(0, 1, 0), (tripod_vec3){}, 1);
    Material glass = make_unlit_material(0, 0, 1);
    glass.alpha_mode = ALPHA_BLEND;
    glass.base_color[3] = 0.5f;
    require_ok(
        scene_asset_add_material(asset, glass, &error) &&
        scene_asset_append(asset, SCENE_ARRAY_VARIANTS, &(uint32_t){0}, 1, &error) &&
        scene_asset_append(asset, SCENE_ARRAY_VARIANT_MAPPINGS, &(VariantMapping){.material = 2}, 1, &error));
    set_scene(fixture, create_state(asset));
    for (int round = 0; round < 3; round++) {
        bool uses_variant = round == 1;
        require_ok(scene_state_set_variant(fixture->scene, uses_variant ? 0 : NO_INDEX, &error));
        scene_state_update(fixture->scene);
        g_auto(HostImage) image = capture_image(fixture, make_view_from(0, 0, 4));
        assert_pixel(&image, 80, 60, uses_variant ? 0 : 255, uses_variant ? 188 : 0, uses_variant ? 188 : 0);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(animated_pose_equals_the_baked_pose_at_every_detail),
        cmocka_unit_test(deformed_vertices_are_copied_in_queue_order),
        cmocka_unit_test(animated_material_value_changes_the_colour),
        cmocka_unit_test(variant_may_make_an_opaque_instance_blend),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
