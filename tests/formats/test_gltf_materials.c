// glTF's material extensions, images and variants.
#include "gltf_fixture.h"

#define MATERIAL_MESH                                                                                        \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}],"
// Image 0 is a black texel and a white one, image 1 is one orange texel, and image 2 is KTX2.
#define IMAGES                                                                                               \
    "'images':[{'uri':'data:,P5 2 1 255 "                                                                    \
    "%00%FF'},{'uri':'data:;base64,UDYgMSAxIDI1NSD/gAA'},{'uri':'data:,%ABKTX 20'}],"
#define TEXTURES IMAGES "'textures':[{'source':0},{'source':1}],"

TEST(extension_factors_and_textures_are_read) {
    const char *members = MATERIAL_MESH TEXTURES
        "'materials':[{'alphaMode':'MASK','extensions':{"
        "'KHR_materials_ior':{'ior':2},"
        "'KHR_materials_dispersion':{'dispersion':3},"
        "'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[4,5,6],"
        "'specularTexture':{'index':0},'specularColorTexture':{'index':0}},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':7,'clearcoatRoughnessFactor':0.25,"
        "'clearcoatTexture':{'index':0},'clearcoatRoughnessTexture':{'index':0},"
        "'clearcoatNormalTexture':{'index':0,'scale':8}},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0.5,0.25,1],'sheenRoughnessFactor':0.75,"
        "'sheenColorTexture':{'index':0},'sheenRoughnessTexture':{'index':0}},"
        "'KHR_materials_transmission':{'transmissionFactor':0.125,'transmissionTexture':{'index':0}},"
        "'KHR_materials_volume':{'thicknessFactor':9,'attenuationColor':[0,0.5,0.25],"
        "'attenuationDistance':10,'thicknessTexture':{'index':0}},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.75,"
        "'diffuseTransmissionColorFactor':[0.25,0,0.5],'diffuseTransmissionTexture':{'index':0},"
        "'diffuseTransmissionColorTexture':{'index':0}},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.5,'iridescenceIor':11,"
        "'iridescenceThicknessMinimum':12,'iridescenceThicknessMaximum':13,"
        "'iridescenceTexture':{'index':0},'iridescenceThicknessTexture':{'index':0}},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.25,'anisotropyRotation':-14,"
        "'anisotropyTexture':{'index':0}}}}]";
    g_autoptr(SceneState) scene = load_fixture(create_fixture(), members, nullptr);
    const Material *material = &scene->materials[0];
    const float expected[] = {2,     3,     0.5f, 4,     5,      6,  1,  1,    0.25f, 8,
                              0.5f,  0.25f, 1,    0.75f, 0.125f, 9,  0,  0.5f, 0.25f, 10,
                              0.75f, 0.25f, 0,    0.5f,  0.5f,   11, 12, 13,   0.25f, -14};
    static_assert(sizeof expected == offsetof(Material, alpha_mode) - offsetof(Material, ior));
    assert_memory_equal(&material->ior, expected, sizeof expected);
    for (TextureSlot slot = SHADER_TEXTURE_SLOT_COUNT; slot < TEXTURE_SLOT_COUNT; slot++)
        assert_int_equal(material->textures[slot].used, slot != TEXTURE_SLOT_SPECULAR_GLOSSINESS);
    assert_int_equal(scene->asset->texture_count, 1);
}

TEST(specular_glossiness_overrides_metallic_roughness) {
    g_autoptr(SceneState) scene = load_fixture(
        create_fixture(),
        MATERIAL_MESH TEXTURES "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,0],'"
                               "metallicRoughnessTexture':{'index':0}},"
                               "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,"
                               "'specularFactor':[0.5,0,0],'diffuseTexture':{'index':1}}}}]",
        nullptr);
    const Material *material = &scene->materials[0];
    assert_true(material->is_specular_glossiness && material->base_color[0] == 1 &&
                material->specular_color[0] == 0.5f && material->roughness == 0.25f &&
                material->metallic == 0);
    assert_true(material->textures[TEXTURE_SLOT_BASE_COLOR].used &&
                !material->textures[TEXTURE_SLOT_METALLIC_ROUGHNESS].used);
}

TEST(transmission_texture_becomes_base_color_alpha) {
    g_autoptr(SceneState) scene = load_fixture(
        create_fixture(),
        MATERIAL_MESH TEXTURES "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':1}},"
                               "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1,'"
                               "transmissionTexture':{'index':0}}}}]",
        nullptr);
    const Texture *texture =
        &scene->asset->textures[scene->materials[0].textures[TEXTURE_SLOT_BASE_COLOR].texture];
    require(texture->width == 2);
    assert_memory_equal(texture->texels, ((Color8[]){{255, 128, 0, 255}, {255, 128, 0, 64}}),
                        sizeof(Color8[2]));
    assert_int_equal(scene->materials[0].alpha_mode, ALPHA_BLEND);
    assert_int_equal(scene->asset->texture_count, 2);
}

TEST(any_two_texcoord_sets_are_usable) {
    GltfFixture fixture = create_fixture();
    ADD_ACCESSOR(&fixture, "VEC2", float, 2, 0, 2, 0, 2, 0);
    ADD_ACCESSOR(&fixture, "VEC2", float, 4, 0, 4, 0, 4, 0);
    g_autoptr(SceneState) scene = load_fixture(
        fixture,
        TEXTURES "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,'"
                 "TEXCOORD_2':1,'TEXCOORD_4':2}}]}],"
                 "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':4}},'"
                 "occlusionTexture':{'index':0,"
                 "'extensions':{'KHR_texture_transform':{'texCoord':2}}},'emissiveTexture':{'index':0}}]",
        "TEXCOORD_0 is skipped; the maximum is 2 sets");
    const TextureBinding *bindings = scene->materials[0].textures;
    assert_near(scene->asset->meshes[0].uvs[bindings[TEXTURE_SLOT_BASE_COLOR].uv_set][0].x, 4, 0);
    assert_near(scene->asset->meshes[0].uvs[bindings[TEXTURE_SLOT_OCCLUSION].uv_set][0].x, 2, 0);
}

TEST(ktx2_falls_back_with_a_warning) {
    const struct {
        const char *texture, *expected_warning;
        bool is_used;
    } cases[] = {
        {"'source':1,'extensions':{'KHR_texture_basisu':{'source':2}}", "fallback images", true},
        {"'extensions':{'KHR_texture_basisu':{'source':2}}", "colour factors", false},
        {"'source':2", "KTX2 images are not supported", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *members = g_strdup_printf(
            "%s'textures':[{%s}],'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]",
            MATERIAL_MESH IMAGES, cases[i].texture);
        g_autoptr(SceneState) scene = load_fixture(create_fixture(), members, cases[i].expected_warning);
        assert_int_equal(scene->materials[0].textures[TEXTURE_SLOT_BASE_COLOR].used, cases[i].is_used);
    }
}

TEST(variants_select_materials_and_unused_files_are_dependencies) {
    g_autoptr(SceneState) scene =
        load_fixture(create_fixture(),
                     "'nodes':[{'mesh':0}],'images':[{'uri':'unused.ktx2'}],'materials':[{'alphaCutoff':1},{'"
                     "alphaCutoff':2}],"
                     "'extensions':{'KHR_materials_variants':{'variants':[{'name':'day'},{'name':'night'}]}},"
                     "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0},'extensions':{'KHR_"
                     "materials_variants':{'mappings':[{'material':1,'variants':[1]}]}}}]}]",
                     nullptr);
    assert_string_equal(scene->asset->names + scene->asset->variants[1], "night");
    for (uint32_t variant = 0; variant < 2; variant++) {
        require(scene_state_set_variant(scene, variant, &(Error){}));
        assert_near(scene->materials[scene->instances[0].material].alpha_cutoff, variant + 1, 0);
    }
    require(scene->asset->dependency_count == 1);
    assert_contains(scene->asset->dependencies[0], "unused.ktx2");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extension_factors_and_textures_are_read),
        cmocka_unit_test(specular_glossiness_overrides_metallic_roughness),
        cmocka_unit_test(transmission_texture_becomes_base_color_alpha),
        cmocka_unit_test(any_two_texcoord_sets_are_usable),
        cmocka_unit_test(ktx2_falls_back_with_a_warning),
        cmocka_unit_test(variants_select_materials_and_unused_files_are_dependencies),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
