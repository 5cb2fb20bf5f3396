// The projection, as seen in rendered pixels.
#include "fixture.h"

#include <tripod/helpers.h>

static const int32_t PROJECTIONS[] = {TRIPOD_PERSPECTIVE, TRIPOD_ORTHOGRAPHIC};

TEST(positive_x_is_right_and_positive_y_is_up) {
    for (size_t i = 0; i < G_N_ELEMENTS(PROJECTIONS); i++) {
        SceneAsset *asset = create_asset();
        add_square(asset, make_unlit_material(1, 0, 0), (tripod_vec3){1, 0, 0}, 0.2f);
        add_square(asset, make_unlit_material(0, 1, 0), (tripod_vec3){0, 1, 0}, 0.2f);
        View view = make_view_from(0, 0, 4);
        view.pose.projection = PROJECTIONS[i];
        g_auto(HostImage) image = capture_scene(*state, create_state(asset), view);
        // One unit projected a distance of 4 is 60 / (4 * tan(22.5 degrees)) = 36 pixels.
        assert_pixel(&image, 80 + 36, 60, 255, 0, 0);
        assert_pixel(&image, 80, 60 - 36, 0, 255, 0);
        assert_pixel(&image, 80 - 36, 60, 0, 0, 0);
        assert_pixel(&image, 80, 60 + 36, 0, 0, 0);
    }
}

TEST(depth_test_keeps_nearest_face_in_any_draw_order) {
    for (int i = 0; i < 4; i++) {
        double first_z = i % 2 ? 1 : -1;
        SceneAsset *asset = create_asset();
        add_square(asset, make_unlit_material(1, 0, 0), (tripod_vec3){0, 0, first_z}, 1);
        add_square(asset, make_unlit_material(0, 0, 1), (tripod_vec3){0, 0, -first_z}, 1);
        View view = make_view_from(0, 0, 5);
        view.pose.projection = PROJECTIONS[i / 2];
        g_auto(HostImage) image = capture_scene(*state, create_state(asset), view);
        assert_pixel(&image, 80, 60, first_z > 0 ? 255 : 0, 0, first_z > 0 ? 0 : 255);
    }
}

TEST(back_face_culling_accounts_for_mirroring) {
    for (int i = 0; i < 8; i++) {
        bool is_behind = i & 1, is_mirrored = i & 2, double_sided = i & 4;
        Material white = make_unlit_material(1, 1, 1);
        white.double_sided = double_sided;
        SceneAsset *asset = create_asset();
        add_square(asset, white, (tripod_vec3){0, 0, 0}, 1);
        asset->nodes[0].transform.rows[0][0] = is_mirrored ? -1 : 1;
        View view = make_view_from(0, 0, is_behind ? -4 : 4);
        g_auto(HostImage) image = capture_scene(*state, create_state(asset), view);
        assert_int_equal(get_pixel(&image, 80, 60).r, is_behind && !double_sided ? 0 : 255);
    }
}

TEST(default_cube_is_orange_with_green_yellow_edges) {
    Error error;
    View view = make_view_from(3, 2.5, 5);
    view.background = GREY_BACKGROUND;
    g_auto(HostImage) image = capture_scene(*state, scene_state_create_cube(&error), view);
    assert_pixel(&image, 0, 0, 118, 118, 118);
    Pixel front = get_pixel(&image, 70, 68), side = get_pixel(&image, 100, 65);
    assert_true(front.r > 180 && front.g > 80 && front.g < 160 && front.b < 70);
    assert_true(side.r > side.g && side.g > side.b && abs(side.r - front.r) > 15);

    // The nearest vertical edge is visible along its whole length, and the farthest is occluded.
    for (int step = -8; step <= 8; step++) {
        for (int corner = -1; corner <= 1; corner += 2) {
            tripod_vec2 projected;
            require(tripod_pose_project(
                &view.pose, (tripod_vec2){160, 120},
                (tripod_vec3){corner, corner > 0 ? step / 10.0 : step / 40.0 - 0.5, corner}, &projected));
            bool has_green = false;
            for (int x = (int)projected.x - 1; x <= (int)projected.x + 1; x++)
                has_green |= get_pixel(&image, x, (int)projected.y).g > 240;
            assert_int_equal(has_green, corner > 0);
        }
    }
}

// Two plates a thousandth of the radius apart, the red one is_behind, seen obliquely.
static HostImage capture_plates(Fixture *fixture, double scale, tripod_vec3 origin, double azimuth,
                                int32_t projection) {
    SceneAsset *asset = create_asset();
    add_square(asset, make_unlit_material(1, 0, 0),
               tripod_vec3_add(origin, (tripod_vec3){0, 0, -0.0014 * scale}), 0.9 * scale);
    add_square(asset, make_unlit_material(0, 1, 0), origin, scale);
    View view = make_view(
        tripod_vec3_along(origin, (tripod_vec3){sin(azimuth), 0.3, cos(azimuth)}, 4 * scale), origin);
    view.pose.projection = projection;
    return capture_scene(fixture, create_state(asset), view);
}

static size_t count_red_pixels(const HostImage *image) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        count += image->pixels[3 * i] > 0;
    return count;
}

TEST(image_is_invariant_under_scale_and_translation) {
    const struct {
        double scale;
        tripod_vec3 origin;
    } cases[] = {
        {1e-6, {0, 0, 0}}, {1e6, {0, 0, 0}}, {0.01, {500000, 4500000, 100}}, {1e-20, {}}, {1e18, {}}};
    for (int step = 0; step < 6; step++) {
        double azimuth = 0.45 * step - 1.1;
        g_auto(HostImage) reference =
            capture_plates(*state, 1, (tripod_vec3){0, 0, 0}, azimuth, PROJECTIONS[step % 2]);
        assert_pixel(&reference, 80, 60, 0, 255, 0);
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
            g_auto(HostImage) transformed =
                capture_plates(*state, cases[i].scale, cases[i].origin, azimuth, PROJECTIONS[step % 2]);
            assert_int_equal(count_red_pixels(&transformed), 0);
            assert_in_range(count_differing_pixels(&reference, &transformed, 0), 0, 2);
        }
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positive_x_is_right_and_positive_y_is_up),
        cmocka_unit_test(depth_test_keeps_nearest_face_in_any_draw_order),
        cmocka_unit_test(back_face_culling_accounts_for_mirroring),
        cmocka_unit_test(default_cube_is_orange_with_green_yellow_edges),
        cmocka_unit_test(image_is_invariant_under_scale_and_translation),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
