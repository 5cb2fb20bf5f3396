// glTF's JSON, accessors, primitives, nodes and limits.
#include "gltf_fixture.h"

#define ONE_NODE "'nodes':[{'mesh':0}],"
#define ACCESSOR_1_MESH ONE_NODE "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':1}}]}]"

TEST(numbers_may_have_any_notation_and_length) {
    g_autoptr(SceneState) scene = load_fixture(
        create_fixture(),
        "'nodes':[{'mesh':0.0e1,'id':123456789012345678901234567890,'extras':1e999,'name':'\\ud800',"
        "'translation':[-0.51626748576241543174100150833647,3.6e1,0.000123456789012345678901]}]"
        "," TRIANGLE_MESH,
        nullptr);
    assert_near(scene->min.x, -0.5162674857624154, 1e-15);
    assert_near(scene->min.y, 36, 0);
    assert_near(scene->min.z, 0.00012345678901234568, 1e-19);
    assert_near(scene->asset->unit_meters, 1, 0);
}

TEST(null_members_and_invalid_bounds_are_ignored) {
    GltfFixture fixture = create_fixture();
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 3, 0};
    add_accessor_bytes(&fixture,
                       "'type':'VEC3','componentType':5126,'count':3,'sparse':null,"
                       "'min':[NaN,-Infinity,0],'max':[1e999,0,0]",
                       "'byteStride':null,", positions, sizeof positions);
    g_autoptr(SceneState) scene = load_fixture(
        fixture,
        "'nodes':[{'mesh':0,'skin':null},{'mesh':null}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':1},'indices':null,'material':null}]}]",
        nullptr);
    assert_point(scene->max, 2, 3, 0);
}

// Enough points for several chunks and batches.
TEST(every_component_type_and_stride_round_trips) {
    static constexpr double MAX_VALUES[] = {INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX,
                                            INT32_MAX, UINT32_MAX, 1};
    constexpr size_t COUNT = 9001;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned trial = 0; trial < 4 * G_N_ELEMENTS(MAX_VALUES); trial++) {
        GltfComponentType type = GLTF_BYTE + trial / 4;
        bool is_normalized = trial & 1, is_signed = type % 2 == 0;
        size_t size = gltf_get_component_size(type), stride = trial & 2 ? 20 : 3 * size;
        g_autofree char *bytes = g_malloc0(COUNT * stride);
        g_autofree double *expected = g_new(double, 3 * COUNT);
        for (size_t i = 0; i < 3 * COUNT; i++) {
            int32_t value = g_rand_int_range(random, is_signed ? -127 : 0, is_signed ? 128 : 256);
            memcpy(bytes + i / 3 * stride + i % 3 * size,
                   type == GLTF_FLOAT ? (void *)&(float){(float)value} : &value, size);
            expected[i] = is_normalized ? value / MAX_VALUES[trial / 4] : value;
        }
        g_autofree char *accessor =
            g_strdup_printf("'type':'VEC3','componentType':%u,'count':%zu,'normalized':%s", type, COUNT,
                            is_normalized ? "true" : "false");
        GltfFixture fixture = create_fixture();
        add_accessor_bytes(&fixture, accessor, trial & 2 ? "'byteStride':20," : "", bytes, COUNT * stride);
        g_autoptr(SceneState) scene = load_fixture(fixture, ACCESSOR_1_MESH, nullptr);
        require(scene->asset->meshes[0].vertex_count == COUNT);
        for (size_t i = 0; i < 3 * COUNT; i++)
            assert_near(scene->asset->meshes[0].positions[i / 3].raw[i % 3], (float)expected[i], 0);
    }
}

TEST(matrix_columns_are_padded) {
    const uint8_t bytes[] = {1, 2, 3, 99, 4, 5, 6, 99, 7, 8, 9, 99};
    GltfAccessor accessor = {.buffers = &(GltfBuffers){.document = &(GltfDocument){}},
                             .count = 1,
                             .component_type = GLTF_UNSIGNED_BYTE,
                             .component_count = 9,
                             .row_count = 3,
                             .stride = sizeof bytes,
                             .span.source = byte_source_from_memory(bytes, sizeof bytes)};
    float values[9];
    require(gltf_accessor_read_floats(&accessor, 0, 1, values));
    assert_memory_equal(values, ((float[]){1, 2, 3, 4, 5, 6, 7, 8, 9}), sizeof values);
}

TEST(primitive_modes_become_lists) {
    const char *const expected_indices[] = {"",    "0123",      "0112233440", "01122334",
                                            "012", "012213234", "012023034"};
    for (size_t mode = 0; mode < G_N_ELEMENTS(expected_indices); mode++) {
        GltfFixture fixture = create_fixture();
        ADD_ACCESSOR(&fixture, "VEC3", float, 9, 9, 9, 0, 1, 0, 1, -1, 0, 2, 2, 0, 3, -2, 0, 4, 1, 0);
        ADD_ACCESSOR(&fixture, "SCALAR", uint8_t, 1, 2, 3, 4, 5);
        g_autofree char *members = g_strdup_printf(
            ONE_NODE "'meshes':[{'primitives':[{'mode':%zu,'indices':2,'attributes':{'POSITION':1}}]}]",
            mode);
        g_autoptr(SceneState) scene = load_fixture(fixture, members, nullptr);
        const Mesh *mesh = &scene->asset->meshes[0];
        char actual[16] = "";
        require(mesh->index_count < sizeof actual);
        for (uint32_t i = 0; i < mesh->index_count; i++)
            actual[i] = (char)('0' + (int)mesh->positions[mesh->indices[i]].x);
        assert_string_equal(actual, expected_indices[mode]);
        assert_near(scene->max.z, 0, 0);
    }
}

TEST(tangents_keep_handedness_and_invalid_attributes_are_skipped) {
    GltfFixture fixture = create_fixture();
    ADD_ACCESSOR(&fixture, "VEC3", float, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_ACCESSOR(&fixture, "VEC4", float, 0, 1, 0, -1, 0, 1, 0, 1, 0, 1, 0, 1);
    ADD_ACCESSOR(&fixture, "VEC2", float, 0, 0);
    g_autoptr(SceneState) scene = load_fixture(
        fixture,
        ONE_NODE
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TANGENT':2,'TEXCOORD_0':3}}]}]",
        "TEXCOORD_0 has 1 elements; expected 3");
    const Mesh *mesh = &scene->asset->meshes[0];
    PackedNormal up = normal_pack((vec3s){{0, 1, 0}});
    assert_int_equal(mesh->tangents[mesh->indices[0]], up | TANGENT_IS_MIRRORED);
    assert_int_equal(mesh->tangents[mesh->indices[1]], up);
    assert_null(mesh->uvs[0]);
}

TEST(instances_are_relative_to_their_node) {
    GltfFixture fixture = create_fixture();
    ADD_ACCESSOR(&fixture, "VEC4", int16_t, 0, 0, 0, 32767, 0, 0, 32767, 0, 0, 0, 0, 32767);
    g_autoptr(SceneState) scene =
        load_fixture(fixture,
                     "'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'"
                     "attributes':{'TRANSLATION':0,'ROTATION':1}}}}]," TRIANGLE_MESH,
                     nullptr);
    assert_int_equal(scene->instance_count, 3);
    assert_point(scene->min, 0, -2, 0);
    assert_point(scene->max, 2, 4, 0);
}

TEST(only_extensions_that_may_change_geometry_are_rejected) {
    g_autoptr(SceneState) scene =
        load_fixture(create_fixture(), "'extensionsRequired':['EXT_lights_ies']," ONE_NODE TRIANGLE_MESH,
                     "EXT_lights_ies is ignored");
    assert_fixture_rejected(create_fixture(),
                            "'extensionsRequired':['WEB3D_quantized_attributes']," ONE_NODE TRIANGLE_MESH,
                            "requires the glTF extension WEB3D_quantized_attributes");
    assert_fixture_rejected(create_fixture(), "'asset':{},'meshes':{}", "glTF 1 is not supported");
}

TEST(errors_name_the_field_and_its_bound) {
    const struct {
        const char *members, *expected_text;
    } cases[] = {
        {"'accessors':[{'type':'VEC3','componentType':5126,'count':2.5}]",
         "accessors[0].count is 2.5; it must be an integer"},
        {"'accessors':[{'type':'VEC3','componentType':5126,'count':1e30}]",
         "count is 1e+30; the maximum is 750000000"},
        {"'accessors':[{'type':'VEC3','componentType':5126,'count':1e8}]",
         "needs 1200000000 bytes; the maximum"},
        {"'accessors':[{'type':'VEC2','componentType':5126,'count':3}]",
         "POSITION has 2 components; expected 3"},
        {"'accessors':[{'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':4}}]",
         "sparse: count is 4; the maximum is 3"},
        {"'bufferViews':[{'buffer':0,'byteOffset':4,'byteLength':36}]",
         "it ends at byte 40, but its buffer ends at byte 36"},
        {"'bufferViews':[{'buffer':0,'byteStride':8,'byteLength':36}]",
         "byteStride is 8, but an element has 12 bytes"},
        {"'bufferViews':[{'extensions':{'EXT_meshopt_compression':{'buffer':0,'count':4e9,'byteStride':12}}}"
         "]",
         "needs 48000000000 bytes"},
        {"'meshes':[{'primitives':[{'mode':7,'attributes':{'POSITION':0}}]}]", "mode is 7; the maximum is 6"},
        {"'meshes':[{'primitives':[{'extensions':{'KHR_draco_mesh_compression':{'bufferView':0}}}]}]",
         "the Draco data is corrupt"},
        {"'nodes':[{'mesh':1}]", "nodes[0].mesh is 1, which is out of range: the file has 1 meshes"},
        {"'accessors':[{'type':'VEC3','componentType':5126,'count':3},{'type':'VEC3','componentType':5120,'"
         "count':2000001}],"
         "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}]",
         "2000001 instances; the maximum is 2000000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) { // of two members with one key, the first applies
        g_autofree char *members = g_strconcat(cases[i].members, "," ONE_NODE TRIANGLE_MESH, nullptr);
        assert_fixture_rejected(create_fixture(), members, cases[i].expected_text);
    }
}

TEST(every_truncation_is_rejected) {
    const char *paths[] = {FILES "animated.glb", FILES "draco.gltf",
                           TESTS_DIR "/formats/cases/gltf-meshopt/model.glb",
                           TESTS_DIR "/formats/cases/gltf-sparse-interleaved/model.gltf"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *bytes = nullptr;
        size_t size;
        require(g_file_get_contents(paths[i], &bytes, &size, nullptr));
        size = bytes[0] == '{' ? strlen(g_strchomp(bytes)) : size;
        for (size_t length = 0; length <= size; length++) {
            Error error = {};
            g_autoptr(SceneState) scene = read_gltf_bytes(bytes, length, &error);
            assert_int_equal(error.code, length == size ? ERROR_NONE : ERROR_FAILED);
            assert_int_equal(scene != nullptr, length == size);
        }
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_may_have_any_notation_and_length),
        cmocka_unit_test(null_members_and_invalid_bounds_are_ignored),
        cmocka_unit_test(every_component_type_and_stride_round_trips),
        cmocka_unit_test(matrix_columns_are_padded),
        cmocka_unit_test(primitive_modes_become_lists),
        cmocka_unit_test(tangents_keep_handedness_and_invalid_attributes_are_skipped),
        cmocka_unit_test(instances_are_relative_to_their_node),
        cmocka_unit_test(only_extensions_that_may_change_geometry_are_rejected),
        cmocka_unit_test(errors_name_the_field_and_its_bound),
        cmocka_unit_test(every_truncation_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
