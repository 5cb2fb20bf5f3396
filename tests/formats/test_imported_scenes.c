// What `tripod info` cannot show of imported models: cameras, lights, normals and default materials.
#include "model_loading.h"

#define IMPORTED FILES "imported/"

// Checks the world-space direction of a node's -Z axis.
static void assert_direction(const SceneState *scene, uint32_t node, tripod_vec3 expected) {
    tripod_vec3 actual =
        affine_transform_vector(&scene->nodes[node].world_transform, (tripod_vec3){0, 0, -1});
    assert_near(tripod_vec3_distance(actual, expected), 0, 1e-6);
}

// Each file has a camera of 90 by 53.13 degrees, and an orange spot light with a cone of 40 degrees.
TEST(cameras_and_lights_have_scene_conventions) {
    const char *paths[] = {IMPORTED "components.fbx", IMPORTED "components.dae"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(SceneState) scene = load_file(paths[i]);
        require(scene->asset->camera_count > 0 && scene->asset->light_count == 1);
        assert_string_equal(scene->asset->names + scene->cameras[0].name_offset, "eye");
        assert_near(scene->cameras[0].vertical_fov, 2 * atan(0.5), 1e-6);
        assert_near(scene->cameras[0].aspect_ratio, 2, 1e-6);
        assert_near(scene->cameras[0].far_plane, 50, 0);
        assert_direction(scene, scene->cameras[0].node, (tripod_vec3){1, 0, 0});
        assert_int_equal(scene->lights[0].type, LIGHT_SPOT);
        assert_near(scene->lights[0].intensity, 2, 1e-6);
        assert_near(scene->lights[0].color[1], 0.5, 1e-6);
        assert_near(scene->lights[0].outer_cone_angle, 20 * G_PI / 180, 1e-6);
        assert_direction(scene, scene->lights[0].node, (tripod_vec3){0, -1, 0});
    }
}

TEST(collada_orthographic_camera_derives_width) {
    g_autoptr(SceneState) scene = load_file(IMPORTED "components.dae");
    require(scene->asset->camera_count == 2);
    assert_int_equal(scene->cameras[1].projection, CAMERA_ORTHOGRAPHIC);
    assert_near(scene->cameras[1].half_width, 6, 0);
    assert_near(scene->cameras[1].half_height, 3, 0);
}

// A square pyramid with its apex on +Z. Its +X and +Y faces share a smoothing group and the others are flat;
// the +X and -X faces have a material and the others have none.
TEST(autodesk_3ds_smooths_only_within_groups) {
    g_autoptr(SceneState) scene = load_file(IMPORTED "pyramid.3ds");
    require(scene->asset->mesh_count == 2);
    for (const Mesh *mesh = scene->asset->meshes; mesh < scene->asset->meshes + 2; mesh++) {
        for (uint32_t i = 0; i < mesh->index_count; i++) {
            tripod_vec3 expected = mesh_compute_face_normal(mesh, mesh->indices + i - i % 3);
            vec3s position = mesh->positions[mesh->indices[i]];
            if (expected.x + expected.y > 0 && position.x + position.y >= 0 && position.x == position.y)
                expected = (tripod_vec3){1, 1, 2};
            tripod_vec3 actual = vec3_to_double(normal_unpack(mesh->normals[mesh->indices[i]]));
            assert_near(tripod_vec3_distance(actual, tripod_vec3_normalize(expected)), 0, 0.01);
        }
    }
    assert_near(scene->materials[scene->asset->meshes[1].material].base_color[0],
                material_get_default().base_color[0], 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cameras_and_lights_have_scene_conventions),
        cmocka_unit_test(collada_orthographic_camera_derives_width),
        cmocka_unit_test(autodesk_3ds_smooths_only_within_groups),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
