// The effect of each input under orbit, fps and focus.
#include "camera_fixture.h"

static constexpr double CUBE_RADIUS = 1.7320508075688772;

// Ten units in front of the cube, looking at it.
static tripod_pose init_facing_cube(RigHarness *harness, const char *name) {
    fixture_init(harness, name, nullptr);
    rig_harness_set_pose(harness,
                         make_look_at_pose(harness, (tripod_vec3){0, 0, 10}, (tripod_vec3){0, 0, 0}));
    return get_pose(harness);
}

static double get_pitch(tripod_pose pose) {
    return tripod_pose_pitch(&pose, (tripod_vec3){0, 1, 0});
}

static tripod_pose hold_key_and_settle(RigHarness *harness, tripod_axis axis, double seconds) {
    rig_harness_set_key(harness, axis, true);
    rig_harness_advance_time(harness, seconds);
    rig_harness_set_key(harness, axis, false);
    return advance_until_settled(harness);
}

TEST(orbit_drag_rotates_scene) {
    RigHarness harness;
    init_facing_cube(&harness, "orbit");
    rig_harness_drag_pointer(&harness, LEFT, 100, 50);
    tripod_pose pose = advance_until_settled(&harness);
    assert_near(get_azimuth(pose), -30, 1e-9);
    assert_near(get_pitch(pose), -15, 1e-9);
    assert_vec3_near(tripod_pose_target(&pose), 0, 0, 0, 1e-12);
    rig_harness_drag_pointer(&harness, LEFT, 0, 1000);
    assert_near(get_pitch(advance_until_settled(&harness)), -89, 1e-9);
    fixture_deinit(&harness);
}

TEST(orbit_pans_at_surface_or_target_depth) {
    double pixel_size_per_depth = 2 * tan(22.5 * TRIPOD_RADIANS) / 800;
    for (uint32_t button = MIDDLE; button <= RIGHT; button *= 2) {
        RigHarness harness;
        init_facing_cube(&harness, "orbit");
        rig_harness_drag_pointer(&harness, button, 10, 20);
        assert_vec3_near(advance_until_settled(&harness).eye, -10 * 9 * pixel_size_per_depth,
                         20 * 9 * pixel_size_per_depth, 10, 1e-12);
        rig_harness_move_pointer(&harness, 10, 10);
        rig_harness_drag_pointer(&harness, button, 10, 0);
        assert_near(advance_until_settled(&harness).eye.x, -10 * 19 * pixel_size_per_depth, 1e-12);
        fixture_deinit(&harness);
    }
}

TEST(orbit_zoom_is_geometric_and_clamped) {
    RigHarness harness;
    init_facing_cube(&harness, "orbit");
    tripod_vec3 background_point = {3, 2, 0};
    tripod_vec2 pixel = move_pointer_to_point(&harness, background_point);
    rig_harness_scroll_wheel(&harness, 2);
    assert_near(advance_until_settled(&harness).distance, 10 * 0.85 * 0.85, 1e-12);
    assert_between(measure_pixel_error(&harness, background_point, pixel), 0, 1e-9);

    tripod_pose before = get_pose(&harness);
    assert_true(rig_harness_set_parameter(&harness, "zoom_to_cursor", 0));
    rig_harness_scroll_wheel(&harness, 500);
    tripod_pose after = advance_until_settled(&harness);
    assert_near(after.distance, 1e-4 * CUBE_RADIUS, 1e-15);
    assert_between(tripod_vec3_distance(tripod_pose_target(&before), tripod_pose_target(&after)), 0, 1e-12);
    rig_harness_scroll_wheel(&harness, -500);
    assert_near(advance_until_settled(&harness).distance, 1e3 * CUBE_RADIUS, 1e-9);
    fixture_deinit(&harness);
}

TEST(limits_block_only_outward_motion) {
    RigHarness harness;
    init_facing_cube(&harness, "orbit");
    assert_true(rig_harness_set_parameter(&harness, "max_distance", 1) &&
                rig_harness_set_parameter(&harness, "max_yaw", 20) &&
                rig_harness_set_parameter(&harness, "min_pitch", 30));
    tripod_pose adopted = get_pose(&harness);
    rig_harness_scroll_wheel(&harness, -1);
    rig_harness_drag_pointer(&harness, LEFT, 0, -50);
    assert_true(are_poses_equal(advance_until_settled(&harness), adopted));
    rig_harness_drag_pointer(&harness, LEFT, 300, 10);
    rig_harness_scroll_wheel(&harness, 1);
    tripod_pose pose = advance_until_settled(&harness);
    assert_near(pose.distance, 8.5, 1e-12);
    assert_near(get_azimuth(pose), -20, 1e-9);
    assert_near(get_pitch(pose), -3, 1e-9);
    fixture_deinit(&harness);
}

TEST(input_interrupts_home_transition) {
    RigHarness harness;
    tripod_pose start = init_facing_cube(&harness, "orbit");
    send_simple_event(&harness, TRIPOD_EVENT_HOME);
    double total_angle = compute_angle_between(start, harness.home);
    assert_between(compute_angle_between(start, rig_harness_advance_time(&harness, 0.06)),
                   0.001 * total_angle, 0.05 * total_angle);
    assert_false(are_poses_equal(rig_harness_advance_time(&harness, 0.5), harness.home));
    assert_true(are_poses_equal(rig_harness_advance_time(&harness, 0.041), harness.home));

    rig_harness_set_pose(&harness, start);
    send_simple_event(&harness, TRIPOD_EVENT_HOME);
    tripod_pose midway = rig_harness_advance_time(&harness, 0.3);
    rig_harness_set_button(&harness, LEFT, true);
    assert_true(are_poses_equal(advance_until_settled(&harness), midway));
    fixture_deinit(&harness);
}

TEST(fps_drag_rotates_view) {
    RigHarness harness;
    init_facing_cube(&harness, "fps");
    rig_harness_move_pointer(&harness, 0, 0);
    rig_harness_drag_pointer(&harness, LEFT, 200, 100);
    assert_near(get_azimuth(advance_until_settled(&harness)), -30, 1e-9);
    assert_near(get_pitch(get_pose(&harness)), -15, 1e-9);
    rig_harness_send_event(&harness, (tripod_event){.kind = TRIPOD_EVENT_CAPTURE, .on = true});
    rig_harness_move_pointer(&harness, 0, 0);
    rig_harness_move_pointer(&harness, 0, -5000);
    assert_near(get_pitch(advance_until_settled(&harness)), 89, 1e-9);
    send_simple_event(&harness, TRIPOD_EVENT_HOME);
    assert_true(are_poses_equal(get_pose(&harness), harness.home));
    fixture_deinit(&harness);
}

TEST(fps_speed_scales_with_radius_shift_and_wheel) {
    RigHarness harness;
    tripod_pose start = init_facing_cube(&harness, "fps");
    assert_vec3_near(hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_Z, 1).eye, 0, 0, 10 - CUBE_RADIUS, 1e-9);
    assert_vec3_near(hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_X, 1).eye, CUBE_RADIUS, 0,
                     10 - CUBE_RADIUS, 1e-9);
    assert_vec3_near(hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_Y, 1).eye, CUBE_RADIUS, CUBE_RADIUS,
                     10 - CUBE_RADIUS, 1e-9);

    const struct {
        double notches, speed;
        uint32_t modifiers;
    } cases[] = {{0, 3, TRIPOD_SHIFT}, {2, 1.15 * 1.15, 0}, {100, 30, 0}, {-1, 30 / 1.15, 0}, {-100, 0.1, 0}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        rig_harness_set_pose(&harness, start);
        rig_harness_scroll_wheel(&harness, cases[i].notches);
        set_modifiers(&harness, cases[i].modifiers);
        assert_near(hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_X, 1).eye.x, cases[i].speed * CUBE_RADIUS,
                    1e-9);
    }
    fixture_deinit(&harness);
}

TEST(focus_rotates_360_degrees_per_viewport_without_pitch_limit) {
    for (uint32_t button = LEFT; button <= RIGHT; button *= 4) {
        RigHarness harness;
        tripod_pose pose = init_facing_cube(&harness, "focus");
        assert_vec3_near(tripod_pose_up(&pose), 0, 1, 0, 1e-12);
        rig_harness_drag_pointer(&harness, button, 250,
                                 200); // a quarter turn about up, then a quarter about the new right
        pose = advance_until_settled(&harness);
        assert_vec3_near(pose.eye, 0, 10, 0, 1e-9);
        assert_vec3_near(tripod_pose_right(&pose), 0, 0, 1, 1e-12);
        rig_harness_drag_pointer(&harness, button, 0, 200);
        pose = advance_until_settled(&harness);
        assert_vec3_near(pose.eye, 10, 0, 0, 1e-9);
        assert_vec3_near(tripod_pose_up(&pose), 0, -1, 0, 1e-12);
        fixture_deinit(&harness);
    }
}

TEST(focus_rotates_about_target_after_pan) {
    RigHarness harness;
    init_facing_cube(&harness, "focus");
    hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_X, 1);
    hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_Y, 2);
    tripod_pose pose = hold_key_and_settle(&harness, TRIPOD_AXIS_LOOK_X, 1);
    assert_vec3_near(tripod_pose_target(&pose), CUBE_RADIUS, 2 * CUBE_RADIUS, 0, 1e-9);
    assert_vec3_near(pose.eye, CUBE_RADIUS - 10, 2 * CUBE_RADIUS, 0, 1e-9);
    fixture_deinit(&harness);
}

TEST(focus_dolly_stops_at_min_distance) {
    RigHarness harness;
    init_facing_cube(&harness, "focus");
    rig_harness_scroll_wheel(&harness, 2);
    assert_vec3_near(advance_until_settled(&harness).eye, 0, 0, 8, 1e-12);
    assert_vec3_near(hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_Z, 1).eye, 0, 0, 8 - CUBE_RADIUS, 1e-9);
    rig_harness_scroll_wheel(&harness, 100);
    assert_vec3_near(advance_until_settled(&harness).eye, 0, 0, 0.3, 1e-12);
    assert_vec3_near(hold_key_and_settle(&harness, TRIPOD_AXIS_MOVE_Z, 1).eye, 0, 0, 0.3, 1e-12);
    fixture_deinit(&harness);
}

TEST(focus_control_wheel_changes_fov) {
    RigHarness harness;
    init_facing_cube(&harness, "focus");
    set_modifiers(&harness, TRIPOD_CONTROL);
    const double notches[] = {-5, 5, 100}, fovs[] = {45, 40, 1};
    for (size_t i = 0; i < ARRAY_LENGTH(fovs); i++) {
        rig_harness_scroll_wheel(&harness, notches[i]);
        assert_near(advance_until_settled(&harness).fov, fovs[i], 0);
    }
    assert_vec3_near(get_pose(&harness).eye, 0, 0, 10, 0);
    send_simple_event(&harness, TRIPOD_EVENT_HOME);
    assert_true(are_poses_equal(advance_until_settled(&harness), harness.home));
    assert_string_equal(get_active_name(&harness), "focus");
    fixture_deinit(&harness);
}

TEST(level_controllers_support_z_up) {
    FOR_EACH_NAME(name, "orbit", "fps", "map", "path", "walk") {
        RigHarness harness;
        fixture_init(&harness, name, &(RigHarnessDesc){.z_up = true});
        rig_harness_drag_pointer(&harness, strcmp(name, "map") == 0 ? RIGHT : LEFT, 170, 40);
        tripod_pose pose = advance_until_settled(&harness);
        assert_between(compute_angle_between(pose, harness.home), 20, 60);
        assert_near(tripod_pose_right(&pose).z, 0, 1e-12);
        assert_between(tripod_pose_up(&pose).z, 0.5, 1);
        fixture_deinit(&harness);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orbit_drag_rotates_scene),
        cmocka_unit_test(orbit_pans_at_surface_or_target_depth),
        cmocka_unit_test(orbit_zoom_is_geometric_and_clamped),
        cmocka_unit_test(limits_block_only_outward_motion),
        cmocka_unit_test(input_interrupts_home_transition),
        cmocka_unit_test(fps_drag_rotates_view),
        cmocka_unit_test(fps_speed_scales_with_radius_shift_and_wheel),
        cmocka_unit_test(focus_rotates_360_degrees_per_viewport_without_pitch_limit),
        cmocka_unit_test(focus_rotates_about_target_after_pan),
        cmocka_unit_test(focus_dolly_stops_at_min_distance),
        cmocka_unit_test(focus_control_wheel_changes_fov),
        cmocka_unit_test(level_controllers_support_z_up),
    };
    return cmocka_run_group_tests(tests, nullptr, unload_bundled_plugins);
}
