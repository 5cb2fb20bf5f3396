// glTF's skins, morph targets, cameras, lights and animation.
#include "gltf_fixture.h"

static void set_time(SceneState *scene, uint32_t clip, double time) {
    Error error;
    require(scene_state_set_clip(scene, clip, time, &error));
    scene_state_update(scene);
}

TEST(each_interpolation_is_sampled) {
    GltfFixture fixture = create_fixture();
    ADD_ACCESSOR(&fixture, "SCALAR", float, 0, 2);
    ADD_ACCESSOR(&fixture, "VEC3", float, 0, 0, 0, 0, 0, 8);
    ADD_ACCESSOR(&fixture, "VEC3", float, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0);
#define TRANSLATION_CHANNEL "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]"
    g_autoptr(SceneState) scene = load_fixture(
        fixture,
        "'nodes':[{'mesh':0,'matrix':[0,2,0,0,3,0,0,0,0,0,1,0,0,0,5,1]}]," TRIANGLE_MESH ",'animations':["
        "{'name':'step'," TRANSLATION_CHANNEL ",'samplers':[{'input':1,'output':2,'interpolation':'STEP'}]},"
        "{" TRANSLATION_CHANNEL ",'samplers':[{'input':1,'output':2}]},"
        "{" TRANSLATION_CHANNEL ",'samplers':[{'input':1,'output':3,'interpolation':'CUBICSPLINE'}]}]",
        nullptr);
    assert_string_equal(scene->asset->names + scene->asset->clips[0].name_offset, "step");
    assert_near(scene->asset->clips[0].duration, 2, 0);
    assert_int_equal(scene->asset->keyframe_value_count, 2 + 6 + 18); // accessors are shared
    assert_point(scene->max, 3, 2, 5);
    set_time(scene, 0, 1);
    assert_point(scene->max, 3, 2, 0);
    set_time(scene, 1, 0.5);
    assert_point(scene->max, 3, 2, 2);
    set_time(scene, 2, 1);
    assert_point(scene->max, 3, 3, 4);
}

// Through the importer process. The triangle has one JOINTS set for each of two equally weighted joints. The
// second is outside the scene, at y = 10, and moves 4 along x. The target moves it 2 along z, from weight
// 0.25.
TEST(skin_and_morph_target_deform_the_mesh) {
    Error error;
    g_autoptr(SceneState) scene =
        model_load(&(ModelRequest){.path = FILES "animated.glb", .importer_directory = BUILD_DIR}, &error);
    require(scene);
    assert_int_equal(scene->asset->warning_count, 0);
    assert_int_equal(scene->asset->deformers[0].influences_per_vertex, 2);
    assert_point(scene->min, 0, 5, 0.5);
    set_time(scene, 0, 1);
    assert_point(scene->min, 2, 5, 2);
    assert_true(play_all_clips(scene));
}

#define POINTER(sampler, pointer)                                                                            \
    "{'sampler':" #sampler                                                                                   \
    ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer "'}}}}"

// Samplers 0, 1 and 2 have a scalar, a colour and a boolean.
static SceneState *load_pointer_fixture() {
    static const char *const CHANNELS[] = {
        POINTER(0, "/cameras/1/perspective/yfov"),
        POINTER(0, "/extensions/KHR_lights_punctual/lights/0/intensity"),
        POINTER(0, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength"),
        POINTER(0, "/materials/0/normalTexture/extensions/KHR_texture_transform/rotation"),
        POINTER(0, "/nodes/0/weights/1"),
        POINTER(1, "/materials/0/pbrMetallicRoughness/baseColorFactor"),
        POINTER(2, "/nodes/2/extensions/KHR_node_visibility/visible"),
        nullptr,
    };
    GltfFixture fixture = create_fixture();
    ADD_ACCESSOR(&fixture, "SCALAR", float, 0, 1);
    ADD_ACCESSOR(&fixture, "VEC4", float, 0, 0, 0, 0, 1, 0.5f, 0, 0);
    ADD_ACCESSOR(&fixture, "SCALAR", uint8_t, 0, 255);
    g_autofree char *channels = g_strjoinv(",", (char **)CHANNELS);
    g_autofree char *members = g_strdup_printf(
        "'nodes':[{'mesh':0,'camera':1,'name':'eye'},"
        "{'camera':1,'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'camera':0,'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}],"
        "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0},'targets':[{},{'POSITION':0}]}]}]"
        ","
        "'materials':[{'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}],"
        "'cameras':[{'name':'plan','type':'orthographic','orthographic':{'xmag':3,'ymag':2}},"
        "{'type':'perspective','perspective':{'yfov':0.75,'znear':0.5}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':"
        "[{'type':'spot','intensity':7,'spot':{'outerConeAngle':0.5}}]}},"
        "'animations':[{'samplers':[{'input':1,'output':1},{'input':1,'output':2},{'input':1,'output':3}],"
        "'channels':[%s]}]",
        channels);
    return load_fixture(fixture, members, nullptr);
}

TEST(pointers_animate_materials_cameras_lights_and_nodes) {
    g_autoptr(SceneState) scene = load_pointer_fixture();
    require(scene->asset->camera_count == 3 && scene->asset->light_count == 1);
    assert_string_equal(scene->asset->names + scene->cameras[0].name_offset, "plan");
    assert_string_equal(scene->asset->names + scene->cameras[1].name_offset, "eye");
    assert_true(scene->cameras[0].projection == CAMERA_ORTHOGRAPHIC && scene->cameras[0].half_width == 3);
    assert_true(scene->cameras[1].vertical_fov == 0.75f && scene->cameras[1].far_plane == 0);
    assert_true(scene->lights[0].type == LIGHT_SPOT && scene->lights[0].intensity == 7 &&
                scene->lights[0].outer_cone_angle == 0.5f);
    assert_int_equal(scene->visible_instance_count, 1);
    set_time(scene, 0, 0.5);
    const Material *material = &scene->materials[0];
    const float animated[] = {
        scene->cameras[1].vertical_fov, scene->cameras[2].vertical_fov,
        scene->lights[0].intensity,     material->emissive_strength,
        material->base_color[0],        material->textures[TEXTURE_SLOT_NORMAL].transform.rotation};
    for (size_t i = 0; i < G_N_ELEMENTS(animated); i++)
        assert_near(animated[i], 0.5, 1e-6);
    assert_near(material->base_color[3], 0.25, 0); // the transmission's approximation
    assert_point(scene->max, 1.5, 1.5, 0);
    assert_int_equal(scene->visible_instance_count, 1);
    set_time(scene, 0, 1);
    assert_int_equal(scene->visible_instance_count, 2);
}

TEST(invalid_channels_are_skipped_with_a_warning) {
    const struct {
        const char *sampler, *channel, *expected_warning;
    } cases[] = {
        {"'input':1,'output':0", POINTER(0, "/nodes/0/scale"), "output has 9 values; expected 6 for 2 keys"},
        {"'input':2,'output':0", POINTER(0, "/nodes/0/scale"), "ascending"},
        {"'input':3,'output':0", POINTER(0, "/nodes/0/scale"), "input: element 1 is not finite"},
        {"'input':1,'output':1", POINTER(1, "/nodes/0/scale"), "sampler is not an index below 1"},
        {"'input':1,'output':1", POINTER(0, "/nodes/1/scale"), "there are 1 nodes"},
        {"'input':1,'output':1", POINTER(0, "/nodes/0/matrix"), "'matrix' cannot be animated"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GltfFixture fixture = create_fixture();
        ADD_ACCESSOR(&fixture, "SCALAR", float, 0, 1);
        ADD_ACCESSOR(&fixture, "SCALAR", float, 0, 2, 1);
        ADD_ACCESSOR(&fixture, "SCALAR", float, 0, NAN, 1);
        g_autofree char *members = g_strdup_printf("'nodes':[{'mesh':0}]," TRIANGLE_MESH
                                                   ",'animations':[{'samplers':[{%s}],'channels':[%s]}]",
                                                   cases[i].sampler, cases[i].channel);
        g_autoptr(SceneState) scene = load_fixture(fixture, members, cases[i].expected_warning);
        assert_true(scene->asset->clip_count == 1 && scene->asset->channel_count == 0);
    }
}

TEST(joints_and_morph_targets_are_limited) {
    GltfFixture fixture = create_fixture();
    ADD_ACCESSOR(&fixture, "VEC4", uint8_t, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    assert_fixture_rejected(fixture,
                            "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],'meshes':[{'primitives':["
                            "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':1}}]}]",
                            "joint 1 is out of range: skins[0] has 1");
    g_autoptr(GString) members = g_string_new("'nodes':[{'mesh':0,'weights':[1]}],'meshes':[{'primitives':[{'"
                                              "attributes':{'POSITION':0},'targets':[");
    for (int i = 0; i < 10'000; i++)
        g_string_append(members, "{},");
    assert_fixture_rejected(create_fixture(), g_string_append(members, "{}]}]}]")->str,
                            "10001 targets; the maximum is 10000");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_is_sampled),
        cmocka_unit_test(skin_and_morph_target_deform_the_mesh),
        cmocka_unit_test(pointers_animate_materials_cameras_lights_and_nodes),
        cmocka_unit_test(invalid_channels_are_skipped_with_a_warning),
        cmocka_unit_test(joints_and_morph_targets_are_limited),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
