// Node names, parents and transforms. Each files/hierarchy/car.* has a car at x = 10, its wheel at y = 5 and
// that wheel's bolt at z = 3, and a second root. Each but the car has the triangle (0,0,0), (1,0,0), (0,0,2).
#include "formats/common/model_limits.h"
#include "model_loading.h"
#include "temporary_directory.h"

#define HIERARCHY FILES "hierarchy/"

static uint32_t require_node(const SceneState *scene, const char *path) {
    uint32_t node = scene_asset_find_node(scene->asset, path, 0);
    if (node == NO_INDEX)
        print_error("there is no node %s\n", path);
    require(node != NO_INDEX);
    return node;
}

static void assert_vec3_equal(tripod_vec3 actual, tripod_vec3 expected) {
    assert_near(tripod_vec3_length(tripod_vec3_sub(actual, expected)), 0, 1e-9);
}

static void assert_world_translation(const SceneState *scene, const char *path, tripod_vec3 expected) {
    assert_vec3_equal(affine_get_translation(&scene->nodes[require_node(scene, path)].world_transform),
                      expected);
}

static uint32_t count_instances_without(SceneState *scene, const char *path) {
    uint32_t node = require_node(scene, path);
    scene_state_set_node_hidden(scene, node, true);
    scene_state_update(scene);
    uint32_t count = scene->visible_instance_count;
    scene_state_set_node_hidden(scene, node, false);
    scene_state_update(scene);
    return count;
}

static uint32_t count_named_nodes(const SceneAsset *asset) {
    uint32_t count = 0;
    for (uint32_t node = 0; node < asset->node_count; node++)
        count += *scene_asset_get_node_name(asset, node) != '\0';
    return count;
}

TEST(imported_formats_keep_names_parents_and_transforms) {
    const char *paths[] = {HIERARCHY "car.gltf",     HIERARCHY "car.glb", HIERARCHY "car.dae",
                           HIERARCHY "car.fbx",      HIERARCHY "car.3ds", HIERARCHY "car.3mf",
                           HIERARCHY "car-parts.3mf"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        print_message("%s\n", paths[i]);
        g_autoptr(SceneState) scene = load_file(paths[i]);
        assert_int_equal(count_named_nodes(scene->asset), 4);
        assert_int_equal(scene->asset->nodes[require_node(scene, "/car")].parent, NO_INDEX);
        assert_world_translation(scene, "/car", (tripod_vec3){10, 0, 0});
        assert_world_translation(scene, "/car/wheel", (tripod_vec3){10, 5, 0});
        assert_world_translation(scene, "/car/wheel/bolt", (tripod_vec3){10, 5, 3});
        assert_vec3_equal(scene->max, (tripod_vec3){11, 5, 5});
        assert_int_equal(count_instances_without(scene, "bolt"), 2);
        assert_int_equal(count_instances_without(scene, "car"), 1);
        assert_int_equal(count_instances_without(scene, "/spare & jack"), 2);
    }
}

TEST(autodesk_3ds_without_keyframes_uses_object_names) {
    g_autoptr(SceneState) scene = load_file(HIERARCHY "no-keyframes.3ds");
    assert_int_equal(count_named_nodes(scene->asset), 3);
    assert_int_equal(count_instances_without(scene, "/spare & jack"), 2);
    scene_state_set_node_hidden(scene, require_node(scene, "/bolt"), true);
    scene_state_update(scene);
    assert_vec3_equal(scene->max, (tripod_vec3){11, 5, 2});
}

TEST(object_names_of_3mf_span_read_blocks) {
    g_autoptr(SceneState) scene = load_file(HIERARCHY "long-names.3mf");
    assert_int_equal(scene->asset->node_count, 200);
    assert_int_equal(count_named_nodes(scene->asset), 200);
}

TEST(native_formats_have_one_root_named_after_file) {
    const char *names[] = {"everything.obj", "everything.ply", "everything.off", "three-solids.stl"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat(FILES, names[i], nullptr);
        g_autoptr(SceneState) scene = load_file(path);
        for (uint32_t node = 1; node < scene->asset->node_count; node++)
            assert_int_equal(scene->asset->nodes[node].parent, 0);
        assert_string_equal(scene_asset_get_node_name(scene->asset, 0), names[i]);
    }
}

// The triangle is skinned to a joint at (10, 6, 0) with the inverse bind translation (0, -1, 0). Its own node
// is at (19, 9, 9), under a node that has a rigid mesh and a rigid child.
TEST(skinned_mesh_ignores_node_transform_and_stays_in_hierarchy) {
    g_autoptr(SceneState) scene = load_file(HIERARCHY "skinned.gltf");
    const tripod_vec3 expected_first_vertices[] = {{10, 0, 0}, {10, 5, 0}, {10, 0, 7}};
    require(scene->instance_count == G_N_ELEMENTS(expected_first_vertices));
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const Mesh *mesh = scene_state_get_mesh(scene, &scene->instances[i]);
        assert_vec3_equal(
            affine_transform_point(&scene->instances[i].transform, mesh->positions[mesh->indices[0]]),
            expected_first_vertices[i]);
    }
    assert_world_translation(scene, "/figure/joint", (tripod_vec3){10, 6, 0});
    assert_int_equal(count_instances_without(scene, "/figure/body"), 2);
    assert_int_equal(count_instances_without(scene, "/figure"), 0);
}

// Loads a glTF file with the JSON array `nodes`, whose mesh 0 is the triangle `positions`.
static SceneState *load_gltf(const char *nodes, const float positions[9]) {
    g_autofree char *text = g_strdup_printf(
        "{'asset':{'version':'2.0'},'nodes':%s,'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
        "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':3}],"
        "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'uri':'data.bin','byteLength':36}]}",
        nodes);
    write_file("model.gltf", g_strdelimit(text, "'", '"'), -1);
    write_file("data.bin", (const char *)positions, sizeof(float[9]));
    return load_file("model.gltf");
}

static constexpr float TRIANGLE[9] = {0, 0, 0, 1, 0, 0, 0, 0, 2};

TEST(distant_mesh_keeps_origin) {
    g_autoptr(SceneState) scene =
        load_gltf("[{'mesh':0,'translation':[0,0.25,0]}]", (float[]){1e6f, 0, 0, 1e6f + 1, 0, 0, 1e6f, 0, 2});
    assert_vec3_equal(scene->asset->meshes[0].origin, (tripod_vec3){1e6, 0, 0});
    assert_vec3_equal(scene->min, (tripod_vec3){1e6, 0.25, 0});
}

TEST(names_are_sanitized_and_truncated_at_character_boundary) {
    g_autoptr(GString) long_name = g_string_new(nullptr);
    while (long_name->len < 2 * MAX_NODE_NAME_LENGTH)
        g_string_append(long_name, "\u8ECA");
    g_autofree char *nodes =
        g_strdup_printf("[{'mesh':0,'name':'a\\u001b[2J'},{'name':'%s'},{'name':7},{}]", long_name->str);
    g_autoptr(SceneState) scene = load_gltf(nodes, TRIANGLE);
    require(scene->asset->node_count == 4);
    assert_string_equal(scene_asset_get_node_name(scene->asset, 0), "a\uFFFD[2J");
    assert_string_equal(scene_asset_get_node_name(scene->asset, 1),
                        g_string_truncate(long_name, MAX_NODE_NAME_LENGTH - MAX_NODE_NAME_LENGTH % 3)->str);
    assert_int_equal(count_named_nodes(scene->asset), 2);
}

TEST(maximum_depth_loads) {
    g_autoptr(GString) nodes = g_string_new("[");
    for (int child = 1; child < MAX_NODE_DEPTH; child++)
        g_string_append_printf(nodes, "{'children':[%d],'translation':[0,1,0]},", child);
    g_autoptr(SceneState) scene = load_gltf(g_string_append(nodes, "{'mesh':0}]")->str, TRIANGLE);
    assert_int_equal(scene->asset->node_count, MAX_NODE_DEPTH);
    assert_near(scene->min.y, MAX_NODE_DEPTH - 1, 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imported_formats_keep_names_parents_and_transforms),
        cmocka_unit_test(autodesk_3ds_without_keyframes_uses_object_names),
        cmocka_unit_test(object_names_of_3mf_span_read_blocks),
        cmocka_unit_test(native_formats_have_one_root_named_after_file),
        cmocka_unit_test(skinned_mesh_ignores_node_transform_and_stays_in_hierarchy),
        TEST_IN_TEMPORARY_DIRECTORY(distant_mesh_keeps_origin),
        TEST_IN_TEMPORARY_DIRECTORY(names_are_sanitized_and_truncated_at_character_boundary),
        TEST_IN_TEMPORARY_DIRECTORY(maximum_depth_loads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
