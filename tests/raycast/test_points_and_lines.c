// Hits on primitives that have no area.
#include "raycast_fixture.h"

#include "raycast/point_spacing.h"

#include <tripod/helpers.h>

static constexpr RayTolerance CONE = {.slope = 0.005};
static constexpr RayTolerance CYLINDER = {.radius = 0.05};

static Ray with_tolerance(Ray ray, RayTolerance tolerance) {
    ray.tolerance = tolerance;
    return ray;
}

static Mesh make_point_mesh(vec3s *positions, uint32_t count) {
    return (Mesh){.topology = TOPOLOGY_POINTS, .vertex_count = count, .positions = positions};
}

// Uniformly random points on the square [-1, 1] x [-1, 1] at the height z, outside a central hole.
static void scatter_points(GRand *random, vec3s *positions, uint32_t count, float z, double hole_radius) {
    for (uint32_t i = 0; i < count;) {
        tripod_vec3 point = make_random_vector(random, 1);
        if (hypot(point.x, point.y) >= hole_radius)
            positions[i++] = (vec3s){{point.x, point.y, z}};
    }
}

TEST(point_is_hit_within_tolerance_only) {
    vec3s positions[] = {{{0, 0, 0}}, {{0, 0, -3}}, {{5, 0, 0}}};
    RaycastFixture fixture =
        fixture_create(create_mesh_scene(make_point_mesh(positions, 3), false, nullptr, 0));
    assert_miss(fixture_cast(&fixture, make_downward_ray(0, 0, 10)));

    RayHit hit = fixture_cast(&fixture, with_tolerance(make_downward_ray(0.049, 0, 10), CONE));
    assert_int_equal(hit.primitive, 0);
    assert_near(hit.distance, 10, 1e-12);
    assert_near(hit.normal.z, 1, 0);
    assert_int_equal(fixture_cast(&fixture, with_tolerance(make_downward_ray(0.051, 0, 10), CONE)).primitive,
                     1);
    assert_miss(fixture_cast(&fixture, with_tolerance(make_downward_ray(0.066, 0, 10), CONE)));
    assert_miss(fixture_cast(&fixture, with_tolerance(make_downward_ray(0.051, 0, 99), CYLINDER)));

    // Behind the origin, beyond max_distance, and in multiples of the direction's length.
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(0, 0, -1), CYLINDER)).distance, 2,
                1e-12);
    assert_miss(fixture_cast(&fixture, (Ray){{0, 0, 10}, {0, 0, -1}, 9.9, CONE}));
    assert_near(fixture_cast(&fixture, (Ray){{0.049, 0, 10}, {0, 0, -4}, INFINITY, CONE}).distance, 2.5,
                1e-12);
    fixture_destroy(&fixture);
}

TEST(tolerance_is_in_world_units_under_scale_and_at_map_coordinates) {
    vec3s positions[] = {{{1, 1, 1}}};
    const Affine3d transform = {{{100, 0, 0, 5e5}, {0, 0.01, 0, 45e5}, {0, 0, 0, 7}}};
    RaycastFixture fixture =
        fixture_create(create_mesh_scene(make_point_mesh(positions, 1), false, &transform, 1));
    for (int degrees = 0; degrees < 360; degrees += 45) {
        double x = cos(degrees * TRIPOD_RADIANS), y = sin(degrees * TRIPOD_RADIANS);
        Ray inside = make_downward_ray(5e5 + 100 + 0.049 * x, 45e5 + 0.01 + 0.049 * y, 10);
        Ray outside = make_downward_ray(5e5 + 100 + 0.051 * x, 45e5 + 0.01 + 0.051 * y, 10);
        assert_near(fixture_cast(&fixture, with_tolerance(inside, CYLINDER)).distance, 3, 1e-9);
        assert_miss(fixture_cast(&fixture, with_tolerance(outside, CYLINDER)));
    }
    fixture_destroy(&fixture);
}

TEST(view_tolerance_is_a_few_pixels_in_both_projections) {
    tripod_pose pose = {.distance = 7, .fov = 40};
    const int32_t projections[] = {TRIPOD_PERSPECTIVE, TRIPOD_ORTHOGRAPHIC};
    for (int i = 0; i < 2; i++) {
        pose.projection = projections[i];
        for (int height = 100; height <= 1100; height += 500) {
            RayTolerance tolerance = ray_tolerance_from_view(&pose, height);
            for (int depth = 1; depth < 100; depth *= 5) {
                double pixel_size = tripod_pose_pixel_size(&pose, (tripod_vec2){height, height}, depth);
                assert_between((tolerance.radius + tolerance.slope * depth) / pixel_size, 3 * sqrt(2), 6.5);
            }
        }
    }
}

// Two layers, 1 apart. The near one has a hole of radius 0.4, and the points are about 0.03 apart.
static RaycastFixture create_layered_cloud(GRand *random) {
    constexpr uint32_t LAYER_SIZE = 4000;
    g_autofree vec3s *positions = g_new(vec3s, 2 * LAYER_SIZE);
    scatter_points(random, positions, LAYER_SIZE, -1, 0);
    scatter_points(random, positions + LAYER_SIZE, LAYER_SIZE, 0, 0.4);
    return fixture_create(create_mesh_scene(make_point_mesh(positions, 2 * LAYER_SIZE), false, nullptr, 0));
}

TEST(ray_does_not_pass_through_gaps_of_near_surface) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    RaycastFixture fixture = create_layered_cloud(random);
    const Mesh *mesh = fixture.scene->asset->meshes;
    uint32_t ray_count = 0;
    for (uint32_t i = 0; i < 1000;
         i++) { // exactly at a point of the far layer, with a cone far below the gaps
        vec3s target = mesh->positions[i];
        if (hypotf(target.x, target.y) < 0.55f || fmaxf(fabsf(target.x), fabsf(target.y)) > 0.85f)
            continue;
        Ray ray = with_tolerance(make_downward_ray(target.x, target.y, 0.25), CONE);
        assert_near(fixture_cast(&fixture, ray).distance, 0.25, 1e-9);
        ray_count++;
    }
    assert_in_range(ray_count, 300, 1000);
    fixture_destroy(&fixture);
}

TEST(ray_passes_through_openings_and_beside_silhouettes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    RaycastFixture fixture = create_layered_cloud(random);
    for (int i = -35; i <= 35; i++) {
        assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(i / 100.0, 0, 1), CONE)).distance,
                    2, 1e-9);
        assert_miss(fixture_cast(&fixture, with_tolerance(make_downward_ray(1.02, i / 40.0, 1), CONE)));
    }
    // Parallel to the near layer, and closer to it than its points are to each other.
    assert_miss(fixture_cast(&fixture, (Ray){{-1, 0.7, 0.02}, {1, 0, 0}, INFINITY, CONE}));
    fixture_destroy(&fixture);
}

TEST(oblique_ray_hits_within_a_few_point_spacings_of_surface) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    RaycastFixture fixture = create_layered_cloud(random);
    for (int i = -20; i <= 20; i++) {
        Ray ray = {{i / 40.0 - 0.4, 0.7, 0.2}, {2, 0, -1}, INFINITY, CONE};
        assert_near(fixture_cast(&fixture, ray).distance, 0.2, 0.04);
    }
    fixture_destroy(&fixture);
}

TEST(point_spacing_ignores_outliers_duplicates_and_order) {
    constexpr uint32_t ROW_LENGTH = 256;
    constexpr uint32_t COUNT = ROW_LENGTH * ROW_LENGTH;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree vec3s *positions = g_new(vec3s, COUNT);
    Mesh mesh = make_point_mesh(positions, COUNT);
    for (uint32_t row = 0; row < ROW_LENGTH; row++)
        for (uint32_t column = 0; column < ROW_LENGTH; column++)
            positions[row * ROW_LENGTH + column] = (vec3s){{column, row, 0}};
    assert_between(estimate_point_spacing(&mesh), 0.9, 1.3);

    scatter_points(random, positions, COUNT, 0, 0);
    for (uint32_t i = 0; i < COUNT; i += 50)
        positions[i].z = g_rand_double_range(random, -1e4, 1e4);
    assert_between(estimate_point_spacing(&mesh) * ROW_LENGTH / 2, 0.9, 1.3);

    memset(positions, 0, COUNT * sizeof *positions);
    assert_near(estimate_point_spacing(&mesh), 0, 0);
}

TEST(line_is_hit_where_it_is_nearest_on_screen) {
    vec3s positions[] = {{{-1, 0, 0}}, {{3, 0, -8}}, {{5, 0, 1}}, {{5, 0, 2}}, {{8, 0, -1}}, {{10, 0, 21}}};
    uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    Mesh mesh = {TOPOLOGY_LINES, .vertex_count = 6, .index_count = 6, .positions = positions,
                 .indices = indices};
    RaycastFixture fixture = fixture_create(create_mesh_scene(mesh, false, nullptr, 0));
    assert_miss(fixture_cast(&fixture, make_downward_ray(0, 0, 10)));
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(0, 0.049, 10), CYLINDER)).distance,
                12, 1e-9);
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(0, 0.059, 10), CONE)).distance, 12,
                1e-2);
    assert_miss(fixture_cast(&fixture, with_tolerance(make_downward_ray(0, 0.061, 10), CONE)));
    assert_miss(fixture_cast(&fixture, with_tolerance(make_downward_ray(-1.06, 0, 10), CYLINDER)));

    // End-on, and crossing the plane of the ray's origin.
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(5, 0, 10), CONE)).distance, 8, 1e-9);
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(8.5, 0, 10), CONE)).distance, 5.5,
                1e-9);
    assert_miss(fixture_cast(&fixture, with_tolerance(make_downward_ray(9.5, 0, 10), CONE)));
    fixture_destroy(&fixture);
}

TEST(cube_edges_are_hit_only_while_its_faces_are_hidden) {
    Error error;
    RaycastFixture fixture = fixture_create(scene_state_create_cube(&error));
    Ray beside_edge = with_tolerance(make_downward_ray(1.02, 0, 5), CYLINDER);
    assert_miss(fixture_cast(&fixture, beside_edge));
    scene_state_set_node_hidden(fixture.scene, scene_asset_find_node(fixture.scene->asset, "faces", 0), true);
    fixture_update(&fixture);
    assert_near(fixture_cast(&fixture, beside_edge).distance, 4, 1e-9);
    fixture_destroy(&fixture);
}

TEST(triangle_overrides_points_on_or_behind_it_but_not_in_front) {
    vec3s positions[] = {{{1, 4.5f, 0}}, {{4, 4.5f, 1}}, {{8, 4.5f, -1}}};
    Mesh points = make_point_mesh(positions, 3);
    Mesh triangles = create_grid_mesh(9, nullptr);
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    require(asset && scene_asset_add_material(asset, material_get_default(), &error) &&
            scene_asset_add_mesh_copy(asset, &points, &error) &&
            scene_asset_add_mesh(asset, &triangles, &error) && add_instance(asset, 0, AFFINE_IDENTITY) &&
            add_instance(asset, 1, AFFINE_IDENTITY));
    RaycastFixture fixture = fixture_create(scene_state_create(asset, &error));
    Ray ray = {{-3.97, 4.5, 5}, {1, 0, -1}, INFINITY, {}}; // meets the plane just beyond the first point
    RayHit expected = fixture_cast(&fixture, ray),
           actual = fixture_cast(&fixture, with_tolerance(ray, CYLINDER));
    assert_int_equal(expected.instance, 1);
    assert_memory_equal(&actual, &expected, sizeof expected);
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(4, 4.5, 5), CYLINDER)).distance, 4,
                1e-9);
    assert_near(fixture_cast(&fixture, with_tolerance(make_downward_ray(8, 4.5, 5), CYLINDER)).distance, 5,
                1e-9);
    fixture_destroy(&fixture);
}

static void check_random_rays(GRand *random, const Mesh *mesh) {
    constexpr uint32_t INSTANCE_COUNT = 20;
    constexpr uint32_t RAY_COUNT = 600;
    Affine3d transforms[INSTANCE_COUNT];
    for (uint32_t i = 0; i < INSTANCE_COUNT; i++)
        transforms[i] = make_random_transform(random, 60);
    RaycastFixture fixture = fixture_create(create_mesh_scene(*mesh, false, transforms, INSTANCE_COUNT));
    scene_state_set_node_hidden(fixture.scene, 0, true);
    scene_state_set_node_transform(fixture.scene, 1, make_random_transform(random, 200));
    fixture_update(&fixture);
    for (uint32_t i = 0; i < RAY_COUNT; i++) {
        const MeshInstance *instance = &fixture.scene->instances[i % INSTANCE_COUNT];
        uint32_t vertex = g_rand_int_range(random, 0, mesh->vertex_count);
        tripod_vec3 target = affine_transform_point(
            &instance->transform, mesh->positions[mesh->indices ? mesh->indices[vertex] : vertex]);
        tripod_vec3 direction = make_random_vector(random, 30);
        Ray ray = {tripod_vec3_sub(target, direction), direction, INFINITY, i % 3 ? CONE : CYLINDER};
        RayHit hit = fixture_cast(&fixture, ray);
        assert_int_not_equal(hit.instance, 0);
        if (instance->visible)
            assert_between(hit.distance, 0, 1 + 1e-9);
        ray.origin = tripod_vec3_add(ray.origin, make_random_vector(random, 0.3)); // near the cone's boundary
        fixture_cast(&fixture, ray);
    }
    fixture_destroy(&fixture);
}

TEST(bvh_matches_brute_force_for_points_and_lines) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Mesh mesh = create_grid_mesh(50, get_terrain_height);
    Mesh points = make_point_mesh(mesh.positions, mesh.vertex_count);
    check_random_rays(random, &points);
    mesh.topology = TOPOLOGY_LINES;
    mesh.index_count = 4000;
    check_random_rays(random, &mesh);
    mesh_deinit(&mesh);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(point_is_hit_within_tolerance_only),
        cmocka_unit_test(tolerance_is_in_world_units_under_scale_and_at_map_coordinates),
        cmocka_unit_test(view_tolerance_is_a_few_pixels_in_both_projections),
        cmocka_unit_test(ray_does_not_pass_through_gaps_of_near_surface),
        cmocka_unit_test(ray_passes_through_openings_and_beside_silhouettes),
        cmocka_unit_test(oblique_ray_hits_within_a_few_point_spacings_of_surface),
        cmocka_unit_test(point_spacing_ignores_outliers_duplicates_and_order),
        cmocka_unit_test(line_is_hit_where_it_is_nearest_on_screen),
        cmocka_unit_test(cube_edges_are_hit_only_while_its_faces_are_hidden),
        cmocka_unit_test(triangle_overrides_points_on_or_behind_it_but_not_in_front),
        cmocka_unit_test(bvh_matches_brute_force_for_points_and_lines),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
