// Triangles, instances and changes of the scene state.
#include "raycast_fixture.h"

static constexpr uint32_t TERRAIN_SIZE = 20;
static constexpr uint32_t TERRAIN_INSTANCE_COUNT = 100;

TEST(single_sided_cube_is_hit_only_from_outside) {
    Error error;
    RaycastFixture fixture = fixture_create(scene_state_create_cube(&error));
    for (int face = 0; face < 6; face++) {
        double components[3] = {};
        components[face / 2] = face % 2 ? 1 : -1;
        tripod_vec3 normal = {components[0], components[1], components[2]};
        RayHit hit =
            fixture_cast(&fixture, (Ray){tripod_vec3_scale(normal, 5), tripod_vec3_scale(normal, -2), 9, {}});
        assert_near(hit.distance, 2, 0);
        assert_near(tripod_vec3_dot(hit.normal, normal), 1, 0);
        assert_miss(fixture_cast(&fixture, (Ray){.direction = normal, .max_distance = INFINITY}));
    }
    fixture_destroy(&fixture);
}

TEST(short_offset_and_invalid_rays_miss) {
    Error error;
    RaycastFixture fixture = fixture_create(scene_state_create_cube(&error));
    assert_near(fixture_cast(&fixture, (Ray){{0, 0, 5}, {0, 0, -1}, 4, {}}).distance, 4, 0);
    assert_miss(fixture_cast(&fixture, (Ray){{0, 0, 5}, {0, 0, -1}, 3.9, {}}));
    assert_miss(fixture_cast(&fixture, make_downward_ray(1.001, 0, 5)));
    assert_miss(fixture_cast(&fixture, make_downward_ray(NAN, 0, 5)));
    assert_miss(fixture_cast(&fixture, (Ray){{0, 0, 5}, {0, 0, 0}, INFINITY, {}}));
    fixture_destroy(&fixture);
}

TEST(mirrored_singular_and_distant_instances_keep_their_front_faces) {
    const Affine3d transforms[] = {{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                   {{{1, 0, 0, 10}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
                                   {{{1e-3, 0, 0, 5e5}, {0, 1e-3, 0, 45e5}, {0, 0, 1e-3, 2}}}};
    const tripod_vec3 targets[] = {{-0.5, 0.25, 0}, {10.5, 0.25, 1}, {5e5 + 5e-4, 45e5 + 2e-4, 2}};
    Mesh mesh = create_grid_mesh(1, nullptr);
    RaycastFixture fixture = fixture_create(create_mesh_scene(mesh, false, transforms, 3));
    for (uint32_t i = 0; i < 3; i++) {
        RayHit hit = fixture_cast(&fixture, make_downward_ray(targets[i].x, targets[i].y, 5));
        assert_int_equal(hit.instance, i);
        assert_near(hit.distance, 5 - targets[i].z, 1e-9);
        assert_near(hit.normal.z, 1, 1e-12);
        assert_miss(fixture_cast(&fixture, (Ray){{targets[i].x, targets[i].y, -5}, {0, 0, 1}, INFINITY, {}}));
    }
    fixture_destroy(&fixture);
    mesh_deinit(&mesh);
}

TEST(ties_go_to_lowest_instance_and_primitive) {
    Mesh mesh = create_grid_mesh(200, nullptr); // enough for brute force to use several threads
    const Affine3d transforms[] = {AFFINE_IDENTITY, AFFINE_IDENTITY};
    RaycastFixture fixture = fixture_create(create_mesh_scene(mesh, true, transforms, 2));
    for (uint32_t i = 3; i < 200; i += 7) {
        RayHit hit = fixture_cast(&fixture, make_downward_ray(i, i, 1));
        assert_int_equal(hit.instance, 0);
        assert_int_equal(hit.primitive, 2 * ((i - 1) * 200 + i - 1));
    }
    fixture_destroy(&fixture);
    mesh_deinit(&mesh);
}

static RaycastFixture create_random_terrains(GRand *random, const Mesh *terrain) {
    Affine3d transforms[TERRAIN_INSTANCE_COUNT];
    for (uint32_t i = 0; i < TERRAIN_INSTANCE_COUNT; i++)
        transforms[i] = make_random_transform(random, 90);
    return fixture_create(create_mesh_scene(*terrain, true, transforms, TERRAIN_INSTANCE_COUNT));
}

// A steep ray that reaches an interior vertex, where six triangles meet, at the distance 1.
static Ray make_ray_to_vertex(GRand *random, const Mesh *terrain, const Affine3d *transform) {
    uint32_t row = g_rand_int_range(random, 1, TERRAIN_SIZE),
             column = g_rand_int_range(random, 1, TERRAIN_SIZE);
    tripod_vec3 local_direction = make_random_vector(random, 9);
    local_direction.z = g_rand_boolean(random) ? 99 : -99;
    tripod_vec3 direction = affine_transform_vector(transform, local_direction);
    tripod_vec3 vertex =
        affine_transform_point(transform, terrain->positions[row * (TERRAIN_SIZE + 1) + column]);
    return (Ray){tripod_vec3_sub(vertex, direction), direction, INFINITY, {}};
}

TEST(intersection_is_watertight_and_bvh_matches_brute_force) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Mesh terrain = create_grid_mesh(TERRAIN_SIZE, get_terrain_height);
    RaycastFixture fixture = create_random_terrains(random, &terrain);
    for (uint32_t i = 0; i < 2000; i++) {
        const Affine3d *transform = &fixture.scene->instances[i % TERRAIN_INSTANCE_COUNT].transform;
        assert_between(fixture_cast(&fixture, make_ray_to_vertex(random, &terrain, transform)).distance, 0,
                       1 + 1e-9);
    }
    fixture_destroy(&fixture);
    mesh_deinit(&terrain);
}

TEST(hidden_subtree_is_not_hit) {
    Error error;
    Mesh mesh = create_grid_mesh(1, nullptr);
    SceneAsset *asset = scene_asset_create(&error);
    require(asset && scene_asset_add_material(asset, material_get_default(), &error) &&
            scene_asset_add_mesh(asset, &mesh, &error) && add_instance(asset, 0, AFFINE_IDENTITY) &&
            scene_asset_add_node(asset, "parent", NO_INDEX, affine_from_translation((tripod_vec3){0, 0, 2}),
                                 &error) &&
            scene_asset_add_node(asset, "child", 1, AFFINE_IDENTITY, &error) &&
            scene_asset_attach_mesh(asset, 2, 0, &error));
    RaycastFixture fixture = fixture_create(scene_state_create(asset, &error));
    Ray ray = make_downward_ray(0.5, 0.25, 5);
    assert_int_equal(fixture_cast(&fixture, ray).instance, 1);

    scene_state_set_node_hidden(fixture.scene, 1, true);
    fixture_update(&fixture);
    assert_int_equal(fixture_cast(&fixture, ray).instance, 0);

    scene_state_set_node_hidden(fixture.scene, 0, true);
    fixture_update(&fixture);
    assert_miss(fixture_cast(&fixture, ray));

    scene_state_set_node_hidden(fixture.scene, 1, false);
    fixture_update(&fixture);
    assert_near(fixture_cast(&fixture, ray).distance, 3, 0);
    fixture_destroy(&fixture);
}

TEST(refitted_bvh_matches_new_raycaster_after_nodes_move_and_hide) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    Mesh terrain = create_grid_mesh(TERRAIN_SIZE, get_terrain_height);
    RaycastFixture fixture = create_random_terrains(random, &terrain);
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < 10; i++) {
            // Odd rounds may move the scene's bounds, which are the origin of the instance bounds.
            Affine3d transform = make_random_transform(random, round % 2 ? 300 : 20);
            scene_state_set_node_transform(fixture.scene, g_rand_int_range(random, 0, TERRAIN_INSTANCE_COUNT),
                                           transform);
            scene_state_set_node_hidden(fixture.scene, g_rand_int_range(random, 0, TERRAIN_INSTANCE_COUNT),
                                        i < 4);
        }
        fixture_update(&fixture);
        Error error;
        Raycaster *reference = raycaster_create(fixture.scene, &error);
        require(reference);
        for (uint32_t i = 0; i < TERRAIN_INSTANCE_COUNT; i++) {
            const MeshInstance *instance = &fixture.scene->instances[i];
            Ray ray = make_ray_to_vertex(random, &terrain, &instance->transform);
            RayHit expected = cast_ray(reference, ray), actual = fixture_cast(&fixture, ray);
            assert_memory_equal(&actual, &expected, sizeof expected);
            if (instance->visible)
                assert_between(actual.distance, 0, 1 + 1e-9);
            else
                assert_int_not_equal(actual.instance, i);
        }
        raycaster_destroy(reference);
    }
    fixture_destroy(&fixture);
    mesh_deinit(&terrain);
}

TEST(cast_update_and_destroy_work_during_background_build) {
    Mesh mesh = create_grid_mesh(300, get_terrain_height);
    SceneState *scene = create_mesh_scene(mesh, true, nullptr, 0);
    Error error;
    Raycaster *raycaster = raycaster_create(scene, &error);
    require(raycaster);
    raycaster_start_bvh_build(raycaster);
    scene_state_set_node_transform(scene, 0, affine_from_translation((tripod_vec3){-500, 0, 1}));
    scene_state_update(scene);
    raycaster_update(raycaster);
    assert_near(cast_ray(raycaster, make_downward_ray(-493, 9, 10)).distance, 9.0 - get_terrain_height(7, 9),
                1e-6);
    raycaster_destroy(raycaster);
    scene_state_destroy(scene);
    mesh_deinit(&mesh);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_sided_cube_is_hit_only_from_outside),
        cmocka_unit_test(short_offset_and_invalid_rays_miss),
        cmocka_unit_test(mirrored_singular_and_distant_instances_keep_their_front_faces),
        cmocka_unit_test(ties_go_to_lowest_instance_and_primitive),
        cmocka_unit_test(intersection_is_watertight_and_bvh_matches_brute_force),
        cmocka_unit_test(hidden_subtree_is_not_hit),
        cmocka_unit_test(refitted_bvh_matches_new_raycaster_after_nodes_move_and_hide),
        cmocka_unit_test(cast_update_and_destroy_work_during_background_build),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
