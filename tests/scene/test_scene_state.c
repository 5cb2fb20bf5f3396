#include "scene/albedo.h"
#include "scene/statistics.h"
#include "scene_fixtures.h"

enum {
    NODE_CAR,
    NODE_UNNAMED,
    NODE_FRONT_WHEEL,
    NODE_FRONT_BOLT,
    NODE_REAR_WHEEL,
    NODE_REAR_BOLT,
    NODE_SIGN
};

// Every named node has a unit right triangle, and is one unit along x from its parent. The car's are black
// and the sign's is white.
static SceneState *create_car_scene() {
    const struct {
        const char *name;
        uint32_t parent;
    } nodes[] = {{"car", NO_INDEX},          {"", NODE_CAR},     {"front", NODE_UNNAMED},
                 {"bolt", NODE_FRONT_WHEEL}, {"rear", NODE_CAR}, {"bolt", NODE_REAR_WHEEL},
                 {"a/b\x1b", NO_INDEX}};
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    require(asset);
    for (uint32_t i = 0; i < 2; i++) {
        Material material = material_get_default();
        material.base_color[0] = material.base_color[1] = material.base_color[2] = (float)i;
        Mesh mesh = {.material = i,
                     .vertex_count = 3,
                     .index_count = 3,
                     .origin = {0, 5, 0},
                     .positions = (vec3s[]){{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}},
                     .indices = (uint32_t[]){0, 1, 2}};
        require(scene_asset_add_material(asset, material, &error) &&
                scene_asset_add_mesh_copy(asset, &mesh, &error));
    }
    for (uint32_t i = 0; i < G_N_ELEMENTS(nodes); i++) {
        require(scene_asset_add_node(asset, nodes[i].name, nodes[i].parent,
                                     affine_from_translation((tripod_vec3){1, 0, 0}), &error));
        require(i == NODE_UNNAMED || scene_asset_attach_mesh(asset, i, i == NODE_SIGN, &error));
    }
    SceneState *scene = scene_state_create(asset, &error);
    require(scene);
    return scene;
}

// A bit for each node whose instance changed after `version`.
static unsigned get_changed_nodes(const SceneState *scene, uint64_t version) {
    unsigned mask = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        mask |= (unsigned)(scene->instances[i].version > version) << scene->instances[i].node;
    return mask;
}

TEST(nodes_are_found_by_name_path_and_index) {
    SceneState *scene = create_car_scene();
    const struct {
        const char *pattern;
        uint32_t first_node, expected;
    } cases[] = {
        {"bolt", 0, NODE_FRONT_BOLT},
        {"bolt", NODE_FRONT_BOLT + 1, NODE_REAR_BOLT},
        {"rear/bolt", 0, NODE_REAR_BOLT},
        {"/car/front/bolt", 0, NODE_FRONT_BOLT},
        {"/front", 0, NO_INDEX},
        {"car/bolt", 0, NO_INDEX},
        {"ear/bolt", 0, NO_INDEX},
        {"xbolt", 0, NO_INDEX},
        {"", 0, NO_INDEX},
        {"/", 0, NO_INDEX},
        {"a/b\uFFFD", 0, NODE_SIGN},
        {"#1", 0, NODE_UNNAMED},
        {"#1", 2, NO_INDEX},
        {"#7", 0, NO_INDEX},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(scene_asset_find_node(scene->asset, cases[i].pattern, cases[i].first_node),
                         cases[i].expected);
    scene_state_destroy(scene);
}

TEST(transforms_propagate_to_descendants_only) {
    SceneState *scene = create_car_scene();
    assert_memory_equal(&scene->min, (&(tripod_vec3){1, 5, 0}), sizeof(tripod_vec3));
    assert_memory_equal(&scene->max, (&(tripod_vec3){5, 6, 0}), sizeof(tripod_vec3));
    uint64_t version = scene->version;
    scene_state_set_node_transform(scene, NODE_REAR_WHEEL,
                                   (Affine3d){{{10, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 1, -3}}});
    scene_state_update(scene);
    assert_memory_equal(&scene->min, (&(tripod_vec3){1, 5, -3}), sizeof(tripod_vec3));
    assert_memory_equal(&scene->max, (&(tripod_vec3){21, 12, 0}), sizeof(tripod_vec3));
    assert_int_equal(get_changed_nodes(scene, version), 1 << NODE_REAR_WHEEL | 1 << NODE_REAR_BOLT);
    scene_state_destroy(scene);
}

TEST(hiding_affects_the_subtree_the_bounds_and_the_totals) {
    SceneState *scene = create_car_scene();
    uint64_t version = scene->version;
    scene_state_set_node_hidden(scene, NODE_UNNAMED, false);
    scene_state_update(scene);
    assert_int_equal(scene->version, version);

    scene_state_set_node_hidden(scene, NODE_UNNAMED, true);
    scene_state_update(scene);
    assert_int_equal(get_changed_nodes(scene, version), 1 << NODE_FRONT_WHEEL | 1 << NODE_FRONT_BOLT);
    assert_int_equal(scene_count_primitives(scene, TOPOLOGY_TRIANGLES), 4);
    assert_near(scene_compute_surface_area(scene), 2, 0);
    assert_near(scene->max.x, 4, 0);

    scene_state_set_node_meshes_hidden(scene, NODE_CAR, true);
    scene_state_set_node_hidden(scene, NODE_UNNAMED, false);
    scene_state_update(scene);
    assert_int_equal(scene->visible_instance_count, 5);
    assert_false(scene->instances[0].visible);
    assert_near(scene->max.x, 5, 0);
    scene_state_destroy(scene);
}

TEST(darkness_is_weighted_by_visible_area) {
    SceneState *scene = create_car_scene();
    assert_true(scene_is_mostly_dark(scene));
    scene_state_set_node_transform(scene, NODE_SIGN, (Affine3d){{{3, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 3, 0}}});
    scene_state_update(scene);
    assert_false(scene_is_mostly_dark(scene));
    scene_state_set_node_hidden(scene, NODE_SIGN, true);
    scene_state_update(scene);
    assert_true(scene_is_mostly_dark(scene));
    scene_state_destroy(scene);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_are_found_by_name_path_and_index),
        cmocka_unit_test(transforms_propagate_to_descendants_only),
        cmocka_unit_test(hiding_affects_the_subtree_the_bounds_and_the_totals),
        cmocka_unit_test(darkness_is_weighted_by_visible_area),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
