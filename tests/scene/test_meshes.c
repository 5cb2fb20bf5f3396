#include "math/aabb.h"
#include "scene/mesh.h"
#include "scene/statistics.h"
#include "scene_fixtures.h"

static float get_wave_height(float x, float y) {
    return sinf(x / 4) + cosf(y / 5);
}

static float get_ridge_height(float x, [[maybe_unused]] float y) {
    return -fabsf(x - 4);
}

// The cosine between a corner's normal and that of its triangle.
static double compute_normal_cosine(const Mesh *mesh, size_t corner) {
    tripod_vec3 face = mesh_compute_face_normal(mesh, &mesh->indices[corner - corner % 3]);
    return tripod_vec3_dot(tripod_vec3_normalize(face),
                           vec3_to_double(normal_unpack(mesh->normals[mesh->indices[corner]])));
}

TEST(smooth_normals_split_no_vertex_at_any_scale) {
    const float scales[] = {1e-12f, 1, 1e12f};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        Mesh mesh = create_grid_mesh(30, get_wave_height);
        for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++)
            for (int axis = 0; axis < 3; axis++)
                mesh.positions[vertex].raw[axis] *= scales[i];
        SceneState *scene = create_mesh_scene(mesh, true, nullptr, 0);
        assert_int_equal(scene->asset->meshes[0].vertex_count, mesh.vertex_count);
        assert_memory_equal(scene->asset->meshes[0].indices, mesh.indices,
                            mesh.index_count * sizeof(uint32_t));
        tripod_vec3 exact = tripod_vec3_normalize((tripod_vec3){-cos(10 / 4.0) / 4, sin(20 / 5.0) / 5, 1});
        assert_near(tripod_vec3_dot(
                        exact, vec3_to_double(normal_unpack(scene->asset->meshes[0].normals[20 * 31 + 10]))),
                    1, 0.002);
        scene_state_destroy(scene);
        mesh_deinit(&mesh);
    }
}

TEST(crease_vertices_are_split_with_their_attributes) {
    Mesh mesh = create_grid_mesh(8, get_ridge_height);
    mesh.uvs[0] = calloc(mesh.vertex_count, sizeof(vec2s));
    require(mesh.uvs[0]);
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++)
        mesh.uvs[0][vertex] = (vec2s){{mesh.positions[vertex].x, mesh.positions[vertex].y}};
    SceneState *scene = create_mesh_scene(mesh, true, nullptr, 0);
    const Mesh *result = &scene->asset->meshes[0];
    assert_int_equal(result->vertex_count, mesh.vertex_count + 9);
    for (size_t corner = 0; corner < result->index_count; corner++) {
        assert_near(compute_normal_cosine(result, corner), 1, 0.002);
        assert_memory_equal(&result->positions[result->indices[corner]],
                            &mesh.positions[mesh.indices[corner]], sizeof(vec3s));
        assert_memory_equal(&result->uvs[0][result->indices[corner]], &mesh.uvs[0][mesh.indices[corner]],
                            sizeof(vec2s));
    }
    scene_state_destroy(scene);
    mesh_deinit(&mesh);
}

TEST(mixed_winding_changes_only_the_sign_of_normals) {
    Mesh mesh = create_grid_mesh(12, get_wave_height);
    SceneState *consistent = create_mesh_scene(mesh, true, nullptr, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t corner = 0; corner < mesh.index_count; corner += 3) {
        if (g_rand_boolean(random)) {
            uint32_t second = mesh.indices[corner + 1];
            mesh.indices[corner + 1] = mesh.indices[corner + 2];
            mesh.indices[corner + 2] = second;
        }
    }
    SceneState *mixed = create_mesh_scene(mesh, true, nullptr, 0);
    for (size_t corner = 0; corner < mesh.index_count; corner++) {
        const Mesh *result = &mixed->asset->meshes[0];
        tripod_vec3 normal = vec3_to_double(normal_unpack(result->normals[result->indices[corner]]));
        tripod_vec3 expected =
            vec3_to_double(normal_unpack(consistent->asset->meshes[0].normals[mesh.indices[corner]]));
        assert_between(compute_normal_cosine(result, corner), 0.95, 1.002);
        assert_near(tripod_vec3_length(tripod_vec3_cross(normal, expected)), 0, 0.004);
    }
    scene_state_destroy(consistent);
    scene_state_destroy(mixed);
    mesh_deinit(&mesh);
}

TEST(the_cube_has_flat_outward_faces_and_twelve_edges) {
    Error error;
    SceneState *cube = scene_state_create_cube(&error);
    require(cube);
    const Mesh *faces = &cube->asset->meshes[0];
    assert_int_equal(faces->vertex_count, 24);
    for (size_t corner = 0; corner < faces->index_count; corner++) {
        uint32_t vertex = faces->indices[corner];
        assert_near(compute_normal_cosine(faces, corner), 1, 0);
        assert_near(tripod_vec3_dot(vec3_to_double(faces->positions[vertex]),
                                    vec3_to_double(normal_unpack(faces->normals[vertex]))),
                    1, 0);
    }
    assert_int_equal(scene_count_primitives(cube, TOPOLOGY_LINES), 12);
    assert_near(scene_compute_surface_area(cube), 24, 0);
    scene_state_destroy(cube);
}

TEST(bounds_and_area_follow_instance_transforms) {
    vec3s corners[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}};
    Mesh triangle = {
        .vertex_count = 3, .positions = corners, .index_count = 3, .indices = (uint32_t[]){0, 1, 2}};
    // The first is rotated by 45 degrees and scaled, so its transformed AABB is twice as high as the
    // triangle.
    const Affine3d transforms[] = {{{{1, -1, 0, 0}, {1, 1, 0, 0}, {0, 0, sqrt(2), 0}}},
                                   {{{-3, 0, 0, 0}, {0, 1.5, 0, 0}, {0, 0, 1, 7}}}};
    SceneState *scene = create_mesh_scene(triangle, true, transforms, 2);
    assert_memory_equal(&scene->min, (&(tripod_vec3){-3, 0, 0}), sizeof(tripod_vec3));
    assert_memory_equal(&scene->max, (&(tripod_vec3){1, 1.5, 7}), sizeof(tripod_vec3));
    assert_near(scene_compute_surface_area(scene), 1 + 2.25, 1e-12);
    assert_int_equal(scene_count_primitives(scene, TOPOLOGY_TRIANGLES), 2);
    scene_state_destroy(scene);
}

TEST(volume_requires_a_closed_surface_which_may_span_meshes) {
    vec3s positions[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const Affine3d mirror = {{{-2, 0, 0, 9}, {0, 3, 0, 0}, {0, 0, 1, 0}}};
    Error error;
    SceneAsset *asset = scene_asset_create(&error);
    require(asset && scene_asset_add_material(asset, material_get_default(), &error));
    for (uint32_t half = 0; half < 2; half++) {
        Mesh mesh = {
            .vertex_count = 4, .positions = positions, .index_count = 6, .indices = indices + 6 * half};
        require(scene_asset_add_mesh_copy(asset, &mesh, &error) &&
                add_instance(asset, half, AFFINE_IDENTITY) && add_instance(asset, half, mirror));
    }
    SceneState *scene = scene_state_create(asset, &error);
    require(scene);
    assert_true(scene_measure_surface(scene).is_closed);
    assert_near(scene_measure_surface(scene).volume, 1.0 / 6 + 1, 1e-12);

    // One half of each tetrahedron remains.
    scene_state_set_node_hidden(scene, 0, true);
    scene_state_set_node_hidden(scene, 3, true);
    scene_state_update(scene);
    assert_false(scene_measure_surface(scene).is_closed);
    scene_state_destroy(scene);
}

TEST(bounds_of_many_rotated_instances_equal_brute_force) {
    Affine3d transforms[200];
    for (size_t i = 0; i < G_N_ELEMENTS(transforms); i++)
        transforms[i] = affine_from_trs(
            &(Trs){{i % 7 * 0.1, 0, 0},
                   tripod_quat_about(tripod_vec3_normalize((tripod_vec3){1, i % 5, 2}), 37.0 * i),
                   {1, 1, 1}});
    Mesh mesh = create_grid_mesh(30, get_wave_height);
    SceneState *scene = create_mesh_scene(mesh, true, transforms, G_N_ELEMENTS(transforms));
    Aabb3d expected = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < G_N_ELEMENTS(transforms) * mesh.vertex_count; i++) {
        tripod_vec3 point =
            affine_transform_point(&transforms[i / mesh.vertex_count], mesh.positions[i % mesh.vertex_count]);
        expected = aabb3d_merge(expected, (Aabb3d){point, point});
    }
    assert_memory_equal(&scene->min, &expected.min, sizeof(tripod_vec3));
    assert_memory_equal(&scene->max, &expected.max, sizeof(tripod_vec3));
    scene_state_destroy(scene);
    mesh_deinit(&mesh);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_normals_split_no_vertex_at_any_scale),
        cmocka_unit_test(crease_vertices_are_split_with_their_attributes),
        cmocka_unit_test(mixed_winding_changes_only_the_sign_of_normals),
        cmocka_unit_test(the_cube_has_flat_outward_faces_and_twelve_edges),
        cmocka_unit_test(bounds_and_area_follow_instance_transforms),
        cmocka_unit_test(volume_requires_a_closed_surface_which_may_span_meshes),
        cmocka_unit_test(bounds_of_many_rotated_instances_equal_brute_force),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
