// The bundled plugins: walk, map, arcball and path.
#include "camera_fixture.h"

// A floor with a step at z = -2, a higher block beside it, and a wall at z = -8.
static const HarnessBox SCENE_BOXES[] = {{{-10, -1, -10}, {10, 0, 10}},
                                         {{-1, 0, -10}, {1, 0.3, -2}},
                                         {{4, 0, -10}, {6, 0.9, -2}},
                                         {{-10, 0, -9}, {10, 4, -8}}};

// Returns the height of the eye above the feet.
static double init_walk_with_desc(RigHarness *harness, const RigHarnessDesc *desc, tripod_vec3 feet) {
    fixture_init(harness, "walk", desc);
    double eye_height = 0.1 * harness->radius;
    tripod_vec3 eye = {feet.x, feet.y + eye_height, feet.z};
    rig_harness_set_pose(harness,
                         make_look_at_pose(harness, eye, (tripod_vec3){eye.x, eye.y - 0.5, eye.z - 1}));
    return eye_height;
}

static double init_walk(RigHarness *harness, tripod_vec3 feet, double frame_rate) {
    return init_walk_with_desc(harness,
                               &(RigHarnessDesc){.boxes = SCENE_BOXES,
                                                 .box_count = ARRAY_LENGTH(SCENE_BOXES),
                                                 .frame_rate = frame_rate},
                               feet);
}

static tripod_vec3 walk_forward(RigHarness *harness, double seconds) {
    rig_harness_set_key(harness, TRIPOD_AXIS_MOVE_Z, true);
    rig_harness_advance_time(harness, seconds);
    rig_harness_set_key(harness, TRIPOD_AXIS_MOVE_Z, false);
    return advance_until_settled(harness).eye;
}

TEST(walk_applies_gravity_after_first_input) {
    const double cases[][3] = {{-5, 6, 0}, {30, 6, -1}, {30, -9, -1}}; // x, y, and the ground there
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        RigHarness harness;
        double eye_height = init_walk(&harness, (tripod_vec3){cases[i][0], cases[i][1], 5}, 60);
        assert_near(advance_until_settled(&harness).eye.y, cases[i][1] + eye_height, 0);
        assert_near(walk_forward(&harness, 0.1).y, cases[i][2] + eye_height, 1e-9);
        assert_false(tripod_rig_moving(harness.rig));
        fixture_deinit(&harness);
    }
}

TEST(walk_climbs_steps_and_collides_with_walls) {
    for (int frame_rate = 10; frame_rate <= 1000; frame_rate *= 10) {
        RigHarness harness;
        double eye_height = init_walk(&harness, (tripod_vec3){0, 0, 0}, frame_rate);
        assert_vec3_near(walk_forward(&harness, 4), 0, 0.3 + eye_height, -8 + 0.15 * eye_height, 1e-9);
        fixture_deinit(&harness);
        init_walk(&harness, (tripod_vec3){5, 0, 0}, frame_rate);
        assert_vec3_near(walk_forward(&harness, 4), 5, eye_height, -2 + 0.15 * eye_height, 1e-9);
        fixture_deinit(&harness);
    }
}

TEST(walk_slides_along_wall_into_corner) {
    RigHarness harness;
    double eye_height = init_walk(&harness, (tripod_vec3){1.5, 0, -7.5}, 60);
    rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_X, true);
    assert_vec3_near(walk_forward(&harness, 3), 4 - 0.15 * eye_height, eye_height, -8 + 0.15 * eye_height,
                     1e-6);
    fixture_deinit(&harness);
}

TEST(walk_collides_with_thin_obstacles_and_narrow_gaps) {
    const HarnessBox obstacles[][2] = {
        {{{-5, 0.8, -2.05}, {5, 0.86, -2}}, SCENE_BOXES[0]},        // a rail
        {{{0.05, 0, -2.02}, {0.07, 2, -2}}, SCENE_BOXES[0]},        // a pole, off centre
        {{{-5, 0, -3}, {-0.1, 2, -2}}, {{0.1, 0, -3}, {5, 2, -2}}}, // a slit
    };
    for (size_t i = 0; i < ARRAY_LENGTH(obstacles); i++)
        for (int frame_rate = 5; frame_rate <= 500; frame_rate *= 10) {
            const HarnessBox boxes[] = {SCENE_BOXES[0], obstacles[i][0], obstacles[i][1]};
            RigHarness harness;
            double eye_height = init_walk_with_desc(
                &harness,
                &(RigHarnessDesc){.boxes = boxes, .box_count = ARRAY_LENGTH(boxes), .frame_rate = frame_rate},
                (tripod_vec3){0, 0, 0});
            assert_vec3_near(walk_forward(&harness, 1), 0, eye_height, -2 + 0.15 * eye_height, 1e-9);
            fixture_deinit(&harness);
        }
}

TEST(walk_climbs_stairs_with_gap_at_any_frame_rate) {
    HarnessBox boxes[22] = {SCENE_BOXES[0]};
    for (int i = 0; i < 10; i++) { // two adjacent staircases, with a gap under the eye
        boxes[1 + 2 * i] = (HarnessBox){{-2, 0, -10}, {-0.01, 0.16 * (i + 1), -1 - 0.25 * i}};
        boxes[2 + 2 * i] = (HarnessBox){{0.01, 0, -10}, {2, 0.16 * (i + 1), -1 - 0.25 * i}};
    }
    boxes[21] = SCENE_BOXES[3];
    for (int frame_rate = 5; frame_rate <= 500; frame_rate *= 10) {
        RigHarness harness;
        double eye_height = init_walk_with_desc(
            &harness,
            &(RigHarnessDesc){.boxes = boxes, .box_count = ARRAY_LENGTH(boxes), .frame_rate = frame_rate},
            (tripod_vec3){0, 0, 0});
        set_modifiers(&harness, TRIPOD_SHIFT);
        assert_vec3_near(walk_forward(&harness, 0.6), 0, 1.6 + eye_height, -0.6 * 2.5 * 0.25 * harness.radius,
                         1e-9);
        fixture_deinit(&harness);
    }
}

TEST(walk_moves_away_from_penetrated_wall) {
    RigHarness harness;
    double eye_height = init_walk(&harness, (tripod_vec3){-5, 0, -7.99}, 60);
    rig_harness_drag_pointer(&harness, LEFT, 100 / 0.15, 0); // face 10 degrees away from the wall
    advance_until_settled(&harness);
    double length = 0.25 * harness.radius, angle = 10 * TRIPOD_RADIANS;
    assert_vec3_near(walk_forward(&harness, 1), -5 + length * cos(angle), eye_height,
                     -7.99 + length * sin(angle), 1e-9);
    fixture_deinit(&harness);
}

TEST(walk_jumps_only_when_grounded) {
    RigHarness harness;
    double eye_height = init_walk(&harness, (tripod_vec3){-5, 0, 0}, 240), max_height = 0;
    rig_harness_set_parameter(&harness, "damping", 0);
    for (int frame = 0; frame < 100; frame++) {
        rig_harness_trigger_action(&harness, 0); // ignored while airborne
        max_height = fmax(max_height, rig_harness_advance_time(&harness, 1 / 240.0).eye.y);
    }
    assert_near(max_height, 1.6 * eye_height, 1e-3);
    assert_near(advance_until_settled(&harness).eye.y, eye_height, 1e-9);
    fixture_deinit(&harness);
}

TEST(map_pan_keeps_ground_under_pointer_and_eye_height) {
    RigHarness harness;
    fixture_init(&harness, "map", nullptr);
    const tripod_vec3 floor_point = {2, -1, -1};
    move_pointer_to_point(&harness, floor_point);
    rig_harness_drag_pointer(&harness, LEFT, -150, 90);
    tripod_pose pose = advance_until_settled(&harness);
    assert_between(measure_pixel_error(&harness, floor_point, harness.pointer), 0, 1e-6);
    assert_near(pose.eye.y, harness.home.eye.y, 1e-12);
    rig_harness_drag_pointer(&harness, LEFT, 0, -5000); // far above the horizon
    assert_between(compute_eye_distance(pose, advance_until_settled(&harness)), 1, 50);
    rig_harness_drag_pointer(&harness, RIGHT, 100, -5000);
    pose = advance_until_settled(&harness);
    assert_near(tripod_pose_pitch(&pose, (tripod_vec3){0, 1, 0}), -5, 1e-9);
    assert_near(get_azimuth(pose), get_azimuth(harness.home) - 30, 1e-9);
    fixture_deinit(&harness);
}

TEST(map_pans_with_horizontal_view) {
    RigHarness harness;
    fixture_init(&harness, "map", nullptr);
    rig_harness_set_pose(&harness, rig_harness_make_view(&harness, 0, 0));
    rig_harness_drag_pointer(&harness, LEFT, 100, 0);
    assert_between(advance_until_settled(&harness).eye.x, -2, -0.4);
    fixture_deinit(&harness);
}

TEST(arcball_is_path_independent_and_rolls_outside_sphere) {
    RigHarness harness;
    fixture_init(&harness, "arcball", nullptr);
    rig_harness_drag_pointer(&harness, LEFT, 120, -60);
    tripod_pose direct_drag_pose = advance_until_settled(&harness);
    assert_between(get_azimuth(direct_drag_pose), get_azimuth(harness.home) - 60,
                   get_azimuth(harness.home) - 20);

    rig_harness_set_pose(&harness, harness.home);
    rig_harness_move_pointer(&harness, 500, 400);
    rig_harness_set_button(&harness, LEFT, true);
    for (int i = 0; i < 50; i++)
        rig_harness_move_pointer(&harness, 500 + 9 * i * cos(i), 400 + 9 * i * sin(i));
    rig_harness_move_pointer(&harness, 620, 340);
    rig_harness_set_button(&harness, LEFT, false);
    assert_between(compute_angle_between(advance_until_settled(&harness), direct_drag_pose) +
                       compute_eye_distance(get_pose(&harness), direct_drag_pose),
                   0, 1e-9);

    rig_harness_move_pointer(&harness, 900, 400);
    rig_harness_drag_pointer(&harness, LEFT, 0, 400);
    assert_near(compute_angle_between(advance_until_settled(&harness), direct_drag_pose), 90, 1e-9);
    assert_between(compute_eye_distance(get_pose(&harness), direct_drag_pose), 0, 1e-9);
    fixture_deinit(&harness);
}

TEST(path_without_bookmarks_is_pausable_turntable) {
    RigHarness harness;
    fixture_init(&harness, "path", nullptr);
    rig_harness_trigger_action(&harness, 0);
    tripod_pose pose = rig_harness_advance_time(&harness, 2);
    assert_near(get_azimuth(pose), get_azimuth(harness.home) + 60, 1e-9);
    assert_vec3_near(tripod_pose_target(&pose), 0, 0, 0, 1e-9);
    rig_harness_trigger_action(&harness, 0);
    assert_true(are_poses_equal(advance_until_settled(&harness), pose));
    fixture_deinit(&harness);
}

TEST(path_interpolates_bookmarks_at_constant_speed) {
    for (uint32_t count = 2; count <= 4; count++) {
        RigHarness harness;
        fixture_init(&harness, "path", nullptr);
        const tripod_pose bookmarks[] = {
            rig_harness_make_view(&harness, 100, 10), rig_harness_make_view(&harness, 170, 50),
            make_look_at_pose(&harness, (tripod_vec3){-9, 1, 0}, (tripod_vec3){0, 1, 0}), harness.home};
        require(tripod_rig_set_bookmarks(harness.rig, bookmarks, count));
        rig_harness_trigger_action(&harness, 0);
        double step_length = harness.radius / 600;
        uint32_t passed_count = 0;
        tripod_vec3 heading = {0, 0, 0};
        for (int frame = 0; frame < 60000 && passed_count < 2 * count; frame++) {
            tripod_pose before = get_pose(&harness), pose = rig_harness_advance_time(&harness, 1 / 600.0);
            assert_near(compute_eye_distance(before, pose), step_length, 0.01 * step_length);
            assert_between(tripod_vec3_angle(heading, tripod_vec3_sub(pose.eye, before.eye)), 0, 1);
            assert_between(compute_angle_between(before, pose), 0, 0.1);
            assert_near(tripod_pose_right(&pose).y, 0, 1e-9);
            heading = tripod_vec3_sub(pose.eye, before.eye);
            passed_count += compute_eye_distance(pose, bookmarks[passed_count % count]) < step_length &&
                            compute_angle_between(pose, bookmarks[passed_count % count]) < 1;
        }
        assert_int_equal(passed_count, 2 * count);
        fixture_deinit(&harness);
    }
}

TEST(path_orbits_common_target) {
    RigHarness harness;
    fixture_init(&harness, "path", nullptr);
    const tripod_pose bookmarks[] = {rig_harness_make_view(&harness, 0, 20),
                                     rig_harness_make_view(&harness, 170, 20),
                                     rig_harness_make_view(&harness, 260, 20)};
    for (uint32_t count = 2; count <= 3; count++) {
        require(tripod_rig_set_bookmarks(harness.rig, bookmarks, count));
        rig_harness_set_pose(&harness, bookmarks[1]);
        rig_harness_trigger_action(&harness, 0);
        for (int frame = 0; frame < 600; frame++) {
            tripod_pose pose = rig_harness_advance_time(&harness, 0.1);
            assert_between(tripod_vec3_length(pose.eye), 2 * harness.radius, 4.5 * harness.radius);
            assert_between(tripod_vec3_angle(tripod_pose_forward(&pose), pose.eye), 180 - pose.fov / 2, 180);
        }
    }
    fixture_deinit(&harness);
}

TEST(path_handles_duplicate_bookmarks_and_stops_without_loop) {
    RigHarness harness;
    fixture_init(&harness, "path", nullptr);
    const tripod_pose bookmarks[] = {harness.home, harness.home, rig_harness_make_view(&harness, 60, 10)};
    require(tripod_rig_set_bookmarks(harness.rig, bookmarks, 2));
    rig_harness_trigger_action(&harness, 0);
    assert_between(compute_eye_distance(advance_until_settled(&harness), harness.home), 0, 1e-12);
    require(tripod_rig_set_bookmarks(harness.rig, bookmarks, 3) &&
            rig_harness_set_parameter(&harness, "loop", 0));
    assert_between(compute_eye_distance(rig_harness_advance_time(&harness, 10), bookmarks[2]), 0, 1e-12);
    assert_false(tripod_rig_moving(harness.rig));
    fixture_deinit(&harness);
}

TEST(path_preserves_toggled_projection) {
    RigHarness harness;
    fixture_init(&harness, "path", nullptr);
    rig_harness_add_bookmarks(&harness);
    rig_harness_trigger_action(&harness, 0);
    rig_harness_advance_time(&harness, 0.5);
    send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
    assert_int_equal(rig_harness_advance_time(&harness, 10).projection, TRIPOD_ORTHOGRAPHIC);
    fixture_deinit(&harness);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walk_applies_gravity_after_first_input),
        cmocka_unit_test(walk_climbs_steps_and_collides_with_walls),
        cmocka_unit_test(walk_slides_along_wall_into_corner),
        cmocka_unit_test(walk_collides_with_thin_obstacles_and_narrow_gaps),
        cmocka_unit_test(walk_climbs_stairs_with_gap_at_any_frame_rate),
        cmocka_unit_test(walk_moves_away_from_penetrated_wall),
        cmocka_unit_test(walk_jumps_only_when_grounded),
        cmocka_unit_test(map_pan_keeps_ground_under_pointer_and_eye_height),
        cmocka_unit_test(map_pans_with_horizontal_view),
        cmocka_unit_test(arcball_is_path_independent_and_rolls_outside_sphere),
        cmocka_unit_test(path_without_bookmarks_is_pausable_turntable),
        cmocka_unit_test(path_interpolates_bookmarks_at_constant_speed),
        cmocka_unit_test(path_orbits_common_target),
        cmocka_unit_test(path_handles_duplicate_bookmarks_and_stops_without_loop),
        cmocka_unit_test(path_preserves_toggled_projection),
    };
    return cmocka_run_group_tests(tests, nullptr, unload_bundled_plugins);
}
