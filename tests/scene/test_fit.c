#include "scene/fit.h"
#include "scene_fixtures.h"

#include <tripod/framing.h>
#include <tripod/helpers.h>

static constexpr uint32_t CLOUD_POINT_COUNT = 5000;

// Points on an ellipsoid, whose AABB has corners far from any of them.
static void add_ellipsoid(SceneAsset *asset, tripod_vec3 radii, tripod_vec3 center) {
    vec3s positions[CLOUD_POINT_COUNT];
    for (uint32_t i = 0; i < CLOUD_POINT_COUNT; i++) {
        double y = 1 - (2 * i + 1.0) / CLOUD_POINT_COUNT, angle = 2.399963229728653 * i,
               ring = sqrt(1 - y * y);
        positions[i] = (vec3s){{radii.x * ring * cos(angle), radii.y * y, radii.z * ring * sin(angle)}};
    }
    Mesh mesh = {.topology = TOPOLOGY_POINTS, .vertex_count = CLOUD_POINT_COUNT, .positions = positions};
    Error error;
    require(scene_asset_add_mesh_copy(asset, &mesh, &error) &&
            add_instance(asset, asset->mesh_count - 1, affine_from_translation(center)));
}

static SceneAsset *create_ellipsoid_asset(tripod_vec3 radii) {
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    require(asset && scene_asset_add_material(asset, material_get_default(), &error));
    add_ellipsoid(asset, radii, (tripod_vec3){});
    return asset;
}

// A unit sphere, and three more vertices as points or as one triangle.
static SceneAsset *create_sphere_with(PrimitiveTopology topology, vec3s positions[3]) {
    SceneAsset *asset = create_ellipsoid_asset((tripod_vec3){1, 1, 1});
    bool is_triangle = topology == TOPOLOGY_TRIANGLES;
    Mesh mesh = {.topology = topology,
                 .vertex_count = 3,
                 .positions = positions,
                 .index_count = is_triangle ? 3 : 0,
                 .indices = is_triangle ? (uint32_t[]){0, 1, 2} : nullptr};
    Error error;
    require(scene_asset_add_mesh_copy(asset, &mesh, &error) && add_instance(asset, 1, AFFINE_IDENTITY));
    return asset;
}

// Fits the view from 24 directions, in both projections and two aspect ratios. The first `instance_count`
// instances must be inside it and span 70 to 95% of its tighter side.
static void assert_fit_fills_view(SceneAsset *asset, uint32_t instance_count) {
    Error error;
    SceneState *scene = scene_state_create(asset, &error);
    require(scene);
    FitGeometry geometry = fit_geometry_compute(scene);
    tripod_scene bounds = {geometry.bounds.min, geometry.bounds.max, false};
    for (int view = 0; view < 96; view++) {
        tripod_vec2 viewport = view & 1 ? (tripod_vec2){1280, 720} : (tripod_vec2){400, 1200};
        tripod_pose pose = {.fov = 45,
                            .projection = view & 2 ? TRIPOD_ORTHOGRAPHIC : TRIPOD_PERSPECTIVE,
                            .orientation = tripod_look_along(
                                tripod_scene_direction(&bounds, 47 * (view >> 2), 7 * (view >> 2) - 80),
                                (tripod_vec3){0, 1, 0})};
        tripod_pose_fit_shape(&pose, &bounds, &(tripod_shape){&geometry, fit_geometry_find_extreme_point},
                              nullptr, viewport.x / viewport.y);
        tripod_vec2 min = {INFINITY, INFINITY}, max = {-INFINITY, -INFINITY};
        for (const MeshInstance *instance = scene->instances; instance < scene->instances + instance_count;
             instance++) {
            const Mesh *mesh = scene_state_get_mesh(scene, instance);
            for (uint32_t i = 0; i < mesh->vertex_count; i++) {
                tripod_vec2 pixel;
                require(tripod_pose_project(&pose, viewport,
                                            affine_transform_point(&instance->transform, mesh->positions[i]),
                                            &pixel));
                min = (tripod_vec2){fmin(min.x, pixel.x / viewport.x), fmin(min.y, pixel.y / viewport.y)};
                max = (tripod_vec2){fmax(max.x, pixel.x / viewport.x), fmax(max.y, pixel.y / viewport.y)};
            }
        }
        assert_between(fmin(min.x, min.y), 0, 1);
        assert_between(fmax(max.x, max.y), 0, 1);
        assert_between(fmax(max.x - min.x, max.y - min.y), 0.70, 0.95);
    }
    scene_state_destroy(scene);
}

TEST(round_and_elongated_geometry_fills_the_view) {
    assert_fit_fills_view(create_ellipsoid_asset((tripod_vec3){1, 1, 1}), 1);
    assert_fit_fills_view(create_ellipsoid_asset((tripod_vec3){10, 1, 0.5}), 1);
}

TEST(distant_points_and_slivers_are_ignored) {
    assert_fit_fills_view(
        create_sphere_with(TOPOLOGY_POINTS, (vec3s[]){{{900, 0, 0}}, {{0, -1e6f, 7}}, {{8, 8, 8}}}), 1);
    assert_fit_fills_view(
        create_sphere_with(TOPOLOGY_TRIANGLES, (vec3s[]){{{0, 0, 0}}, {{0, 0.02f, 0}}, {{300, 0, 0}}}), 1);
}

TEST(a_large_floor_and_a_second_object_are_kept) {
    assert_fit_fills_view(
        create_sphere_with(TOPOLOGY_TRIANGLES, (vec3s[]){{{-30, -1, 30}}, {{30, -1, 30}}, {{0, -1, -30}}}),
        2);
    SceneAsset *asset = create_ellipsoid_asset((tripod_vec3){1, 1, 1});
    add_ellipsoid(asset, (tripod_vec3){1, 1, 1}, (tripod_vec3){40, 3, 0});
    assert_fit_fills_view(asset, 2);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_and_elongated_geometry_fills_the_view),
        cmocka_unit_test(distant_points_and_slivers_are_ignored),
        cmocka_unit_test(a_large_floor_and_a_second_object_are_kept),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
