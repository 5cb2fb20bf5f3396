// Common defects of camera controls, each tested on every controller to which it applies.
#include "camera_fixture.h"

static uint32_t get_rotate_button(const char *name) {
    return strcmp(name, "map") == 0 ? RIGHT : LEFT;
}

static uint32_t get_pan_button(const char *name) {
    return strcmp(name, "map") == 0 ? LEFT : MIDDLE;
}

static const tripod_vec3 SURFACE_POINT = {0.6, 0.5, 1};

TEST(drag_over_pole_is_continuous_and_reverses_immediately) {
    FOR_EACH_NAME(name, "orbit", "fps", "focus", "map", "path", "walk") {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        rig_harness_set_parameter(&harness, "damping", 0);
        rig_harness_drag_pointer(&harness, get_rotate_button(name), 0, 1);
        double pixels_per_degree = 1 / compute_angle_between(harness.home, get_pose(&harness));
        rig_harness_set_button(&harness, get_rotate_button(name), true);
        for (int i = 0; i <= 200; i++) {
            tripod_pose before = get_pose(&harness);
            rig_harness_move_pointer(&harness, harness.pointer.x,
                                     harness.pointer.y + (i < 200 ? pixels_per_degree : -pixels_per_degree));
            assert_between(compute_angle_between(before, rig_harness_advance_time(&harness, 0.01)),
                           i < 200 ? 0 : 0.9, 1.1);
        }
        fixture_deinit(&harness);
    }
}

TEST(top_view_is_exact_and_drag_from_it_is_continuous) {
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES)
    for (int variant = 0; variant < 6; variant++) {
        RigHarness harness;
        fixture_init(&harness, name, &(RigHarnessDesc){.z_up = variant % 2});
        tripod_vec3 up = tripod_scene_up(&harness.scene);
        rig_harness_send_event(&harness, (tripod_event){.kind = TRIPOD_EVENT_VIEW_FROM, .direction = up});
        tripod_pose top = advance_until_settled(&harness);
        assert_near(tripod_vec3_angle(tripod_pose_forward(&top), up), 180, 0.01);
        rig_harness_drag_pointer(&harness, get_rotate_button(name), variant < 2,
                                 (variant >= 4) - (variant == 2 || variant == 3));
        assert_between(compute_angle_between(top, advance_until_settled(&harness)), 0, 1);
        fixture_deinit(&harness);
    }
}

TEST(smoothing_is_frame_rate_independent_and_converges_exactly) {
    const double frame_rates[] = {30, 60, 240};
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        tripod_pose smoothed_poses[ARRAY_LENGTH(frame_rates)];
        for (size_t i = 0; i < ARRAY_LENGTH(frame_rates); i++) {
            RigHarness harness;
            fixture_init(&harness, name, &(RigHarnessDesc){.frame_rate = frame_rates[i]});
            rig_harness_drag_pointer(&harness, get_rotate_button(name), 200, 0);
            smoothed_poses[i] = rig_harness_advance_time(&harness, 0.2);
            assert_true(tripod_rig_moving(harness.rig));
            assert_between(compute_angle_between(smoothed_poses[i], smoothed_poses[0]), 0, 1e-9);
            tripod_pose final_pose = rig_harness_advance_time(&harness, 0.5);
            assert_false(tripod_rig_moving(harness.rig));
            assert_true(are_poses_equal(final_pose, advance_until_settled(&harness)));
            assert_between(compute_angle_between(smoothed_poses[i], final_pose), 1e-3,
                           0.02 * compute_angle_between(harness.home, final_pose));
            fixture_deinit(&harness);
        }
    }
}

static double measure_key_travel(const char *name, double frame_rate, bool is_diagonal) {
    RigHarness harness;
    fixture_init(&harness, name, &(RigHarnessDesc){.frame_rate = frame_rate});
    tripod_pose start = make_look_at_pose(&harness, (tripod_vec3){0, -1 + 0.1 * harness.radius, 30},
                                          (tripod_vec3){0, -1, 20});
    rig_harness_set_pose(&harness, start);
    rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_Z, true);
    rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_X, is_diagonal);
    double distance = compute_eye_distance(start, rig_harness_advance_time(&harness, 2));
    fixture_deinit(&harness);
    return distance;
}

TEST(key_speed_is_independent_of_frame_rate_and_direction) {
    FOR_EACH_NAME(name, "orbit", "fps", "focus", "map", "walk") {
        double reference = measure_key_travel(name, 60, false);
        assert_between(reference, 0.5, 30);
        assert_near(measure_key_travel(name, 30, false), reference, 1e-3 * reference);
        assert_near(measure_key_travel(name, 1000, false), reference, 1e-3 * reference);
        assert_between(measure_key_travel(name, 60, true), 0.9 * reference, 1.0001 * reference);
    }
}

TEST(drag_is_independent_of_event_granularity) {
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        tripod_pose endpoints[4];
        for (int variant = 0; variant < 4; variant++) {
            RigHarness harness;
            fixture_init(&harness, name, &(RigHarnessDesc){.frame_rate = variant % 2 ? 1000 : 5});
            int event_count = variant < 2 ? 1 : 300;
            rig_harness_set_button(&harness, get_rotate_button(name), true);
            for (int i = 0; i < event_count; i++) {
                rig_harness_move_pointer(&harness, harness.pointer.x + 300.0 / event_count,
                                         harness.pointer.y);
                harness.time += 1e-3;
            }
            endpoints[variant] = advance_until_settled(&harness);
            assert_between(compute_angle_between(endpoints[variant], harness.home), 40, 180);
            assert_between(compute_angle_between(endpoints[variant], endpoints[0]), 0, 1e-6);
            fixture_deinit(&harness);
        }
    }
}

TEST(stalled_frame_clamps_time_step) {
    FOR_EACH_NAME(name, "fps", "focus", "map", "walk")
    for (int event_count = 0; event_count <= 4; event_count += 4) {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_X, true);
        tripod_pose first = rig_harness_advance_time(&harness, 3),
                    second = rig_harness_advance_time(&harness, 0.25);
        double stall_end = harness.time + 5;
        for (int i = 0; i < event_count; i++) { // events during the stall must not extend the time budget
            harness.time += 1;
            rig_harness_move_pointer(&harness, i, i);
        }
        double distance = compute_eye_distance(second, tripod_rig_frame(harness.rig, stall_end));
        assert_between(distance, 0.1 * compute_eye_distance(first, second),
                       compute_eye_distance(first, second));
        fixture_deinit(&harness);
    }
}

TEST(first_motion_after_capture_is_ignored) {
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        rig_harness_set_button(&harness, get_rotate_button(name), true);
        const tripod_event capture_events[] = {{.kind = TRIPOD_EVENT_CAPTURE, .on = true},
                                               {.kind = TRIPOD_EVENT_FOCUS, .on = true},
                                               {.kind = TRIPOD_EVENT_CAPTURE}};
        for (size_t i = 0; i < ARRAY_LENGTH(capture_events); i++) {
            rig_harness_send_event(&harness, capture_events[i]);
            rig_harness_move_pointer(&harness, harness.pointer.x + 1e5, -1e5);
            assert_true(are_poses_equal(advance_until_settled(&harness), harness.home));
        }
        rig_harness_move_pointer(&harness, harness.pointer.x + 10, harness.pointer.y);
        assert_between(compute_angle_between(advance_until_settled(&harness), harness.home), 1, 5);
        fixture_deinit(&harness);
    }
}

TEST(controller_switch_preserves_pose) {
    FOR_EACH_NAME(first, ALL_CONTROLLER_NAMES) {
        const char *const others[] = {ALL_CONTROLLER_NAMES};
        for (size_t other = 0; other < ARRAY_LENGTH(others); other++) {
            if (strcmp(first, others[other]) == 0)
                continue;
            RigHarness harness;
            fixture_init(&harness, first, nullptr);
            rig_harness_drag_pointer(&harness, get_rotate_button(first), 120, 0);
            rig_harness_scroll_wheel(&harness, 1);
            tripod_pose start = rig_harness_advance_time(&harness, 0.03); // during smoothing
            for (int i = 0; i < 1000; i++) {
                switch_controller(&harness, i % 2 ? first : others[other]);
                rig_harness_advance_time(&harness, 0.001);
            }
            tripod_pose pose = advance_until_settled(&harness);
            assert_between(compute_eye_distance(start, pose), 0, 1e-9);
            assert_between(tripod_vec3_angle(tripod_pose_forward(&start), tripod_pose_forward(&pose)), 0,
                           1e-6);
            assert_near(pose.distance, start.distance, 0);
            fixture_deinit(&harness);
        }
    }
}

TEST(focus_loss_and_switch_reset_input_state) {
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES)
    for (int by_switch = 0; by_switch < 2; by_switch++) {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        move_pointer_to_point(&harness, SURFACE_POINT);
        rig_harness_drag_pointer(&harness, LEFT, 0, 0);
        rig_harness_set_button(&harness, LEFT, true);
        rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_Z, true);
        send_simple_event(&harness, by_switch ? TRIPOD_EVENT_NEXT : TRIPOD_EVENT_FOCUS);
        rig_harness_set_button(&harness, LEFT, false); // this would complete a double click
        rig_harness_move_pointer(&harness, 100, 100);
        assert_true(are_poses_equal(advance_until_settled(&harness), harness.home));
        assert_false(tripod_rig_moving(harness.rig));
        fixture_deinit(&harness);
    }
}

TEST(zoom_passes_pivot_and_approaches_surface) {
    const HarnessBox wall = {{-40, -40, -51}, {40, 40, -50}};
    const double pivots[] = {5, 0.01};
    FOR_EACH_NAME(name, "orbit", "arcball", "map")
    for (size_t i = 0; i < ARRAY_LENGTH(pivots); i++) {
        RigHarness harness;
        fixture_init(&harness, name, &(RigHarnessDesc){.boxes = &wall, .box_count = 1});
        rig_harness_set_pose(
            &harness, make_look_at_pose(&harness, (tripod_vec3){0, 0, 0}, (tripod_vec3){0, 0, -pivots[i]}));
        double previous_distance = 50;
        for (int notch = 0; notch < 40; notch++) {
            rig_harness_scroll_wheel(&harness, 1);
            double distance = rig_harness_advance_time(&harness, 1).eye.z + 50;
            assert_near(distance / previous_distance, 0.85, 1e-6);
            previous_distance = distance;
        }
        fixture_deinit(&harness);
    }
}

TEST(zoom_is_additive_and_reversible) {
    FOR_EACH_NAME(name, "orbit", "focus", "arcball", "map") {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        tripod_pose start = make_look_at_pose(&harness, (tripod_vec3){4, 8, 12}, (tripod_vec3){0, 0, 0});
        rig_harness_set_pose(&harness, start);
        move_pointer_to_point(&harness, SURFACE_POINT);
        rig_harness_scroll_wheel(&harness, 1);
        double single_notch_distance = advance_until_settled(&harness).distance;
        assert_between(single_notch_distance, 0.8 * start.distance, 0.95 * start.distance);
        rig_harness_set_pose(&harness, start);
        for (int i = 0; i < 10; i++)
            rig_harness_scroll_wheel(&harness, 0.1);
        assert_near(advance_until_settled(&harness).distance, single_notch_distance, 1e-9);
        for (int i = 0; i < 20; i++) {
            rig_harness_scroll_wheel(&harness, i < 10 ? 1 : -1);
            rig_harness_advance_time(&harness, 0.02);
        }
        assert_near(advance_until_settled(&harness).distance, single_notch_distance, 1e-9);
        fixture_deinit(&harness);
    }
}

TEST(pan_keeps_surface_under_pointer) {
    FOR_EACH_NAME(name, "orbit", "focus", "arcball", "map")
    for (int variant = 0; variant < 6; variant++) {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        double scale = 1 + 0.5 * (variant % 3);
        harness.viewport = (tripod_vec2){1000 * scale, 800 * scale};
        rig_harness_send_event(&harness,
                               (tripod_event){.kind = TRIPOD_EVENT_VIEWPORT, .point = harness.viewport});
        if (variant >= 3)
            send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
        move_pointer_to_point(&harness, SURFACE_POINT);
        rig_harness_drag_pointer(&harness, get_pan_button(name), 160, 120);
        advance_until_settled(&harness);
        assert_between(measure_pixel_error(&harness, SURFACE_POINT, harness.pointer), 0, 1e-6);
        fixture_deinit(&harness);
    }
}

TEST(pan_started_during_smoothing_keeps_surface_under_pointer) {
    FOR_EACH_NAME(name, "orbit", "focus", "arcball", "map") {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        rig_harness_scroll_wheel(&harness, 1);
        rig_harness_advance_time(&harness, 0.02);
        move_pointer_to_point(&harness, SURFACE_POINT);
        rig_harness_drag_pointer(&harness, get_pan_button(name), 160, 120);
        advance_until_settled(&harness);
        assert_between(measure_pixel_error(&harness, SURFACE_POINT, harness.pointer), 0, 1e-6);
        fixture_deinit(&harness);
    }
}

TEST(zoom_center_and_pivot_stay_fixed_on_screen) {
    FOR_EACH_NAME(name, "orbit", "focus", "arcball", "map")
    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        if (is_orthographic)
            send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
        tripod_vec2 pixel = move_pointer_to_point(&harness, SURFACE_POINT);
        for (int frame = 0; frame < 80; frame++) {
            if (frame < 3 && strcmp(name, "focus") != 0) // focus zooms toward its target
                rig_harness_scroll_wheel(&harness, 1);
            if (frame == 40)
                send_double_click(&harness);
            if (frame > 40 && frame < 44)
                rig_harness_drag_pointer(&harness, get_rotate_button(name), 60, 15);
            rig_harness_advance_time(&harness, 1 / 60.0);
            assert_between(measure_pixel_error(&harness, SURFACE_POINT, pixel), 0, 0.05);
        }
        assert_between(compute_angle_between(get_pose(&harness), harness.home), 30, 180);
        fixture_deinit(&harness);
    }
}

// Runs fixed gestures on a cube of any scale and center, and returns the pose in the default cube's space.
static tripod_pose run_gesture_sequence(const char *name, double scale, tripod_vec3 center) {
    const tripod_vec3 half_extent = {scale, scale, scale};
    const HarnessBox cube = {tripod_vec3_sub(center, half_extent), tripod_vec3_add(center, half_extent)};
    RigHarness harness;
    fixture_init(&harness, name, &(RigHarnessDesc){.boxes = &cube, .box_count = 1});
    rig_harness_scroll_wheel(&harness, 2);
    rig_harness_drag_pointer(&harness, MIDDLE, 30, 10);
    rig_harness_drag_pointer(&harness, LEFT, 90, 20);
    rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_X, true);
    tripod_pose pose = rig_harness_advance_time(&harness, 0.3);
    pose.eye = tripod_vec3_scale(tripod_vec3_sub(pose.eye, center), 1 / scale);
    fixture_deinit(&harness);
    return pose;
}

TEST(motion_is_invariant_to_scene_scale_and_position) {
    const tripod_vec3 origin = {0, 0, 0};
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        tripod_pose reference = run_gesture_sequence(name, 1, origin);
        const tripod_pose others[] = {run_gesture_sequence(name, 1e-6, origin),
                                      run_gesture_sequence(name, 1e6, origin),
                                      run_gesture_sequence(name, 1, (tripod_vec3){500000, 4500000, 100})};
        for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
            assert_between(compute_eye_distance(reference, others[i]) +
                               compute_angle_between(reference, others[i]),
                           0, 1e-6);
    }
}

static double measure_total_rotation(RigHarness *harness) {
    double degrees = 0;
    for (int frame = 0; frame < 90; frame++) {
        tripod_pose before = get_pose(harness);
        degrees += compute_angle_between(before, rig_harness_advance_time(harness, 1 / 90.0));
    }
    return degrees;
}

TEST(transitions_take_shortest_arc_and_drags_keep_direction) {
    FOR_EACH_NAME(name, "orbit", "fps", "focus", "map", "path", "walk") {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        rig_harness_set_pose(&harness, rig_harness_make_view(&harness, 179, 20));
        rig_harness_send_event(&harness, (tripod_event){.kind = TRIPOD_EVENT_FLY,
                                                        .pose = rig_harness_make_view(&harness, -179, 20)});
        assert_near(measure_total_rotation(&harness), 2, 1e-6);

        rig_harness_set_pose(&harness, harness.home);
        rig_harness_drag_pointer(&harness, get_rotate_button(name), 1, 0);
        double pixels_per_degree = 1 / measure_total_rotation(&harness);
        rig_harness_drag_pointer(&harness, get_rotate_button(name), 199 * pixels_per_degree, 0);
        assert_near(measure_total_rotation(&harness), 199, 1e-3);
        rig_harness_drag_pointer(&harness, get_rotate_button(name), (3 * 360 - 190) * pixels_per_degree, 0);
        advance_until_settled(&harness);
        send_simple_event(&harness, TRIPOD_EVENT_HOME);
        assert_between(measure_total_rotation(&harness), 0, 10.001);
        assert_true(are_poses_equal(get_pose(&harness), harness.home));
        fixture_deinit(&harness);
    }
}

TEST(orthographic_preserves_scale_at_pivot_and_zooms) {
    FOR_EACH_NAME(name, "orbit", "focus", "arcball", "map") {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        tripod_vec2 pixel = {700, 300};
        tripod_vec3 point_at_pivot_depth =
            tripod_pose_unproject(&harness.home, harness.viewport, pixel, harness.home.distance);
        send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
        assert_int_equal(advance_until_settled(&harness).projection, TRIPOD_ORTHOGRAPHIC);
        assert_between(measure_pixel_error(&harness, point_at_pivot_depth, pixel), 0, 1e-9);
        rig_harness_scroll_wheel(&harness, 1);
        advance_until_settled(&harness);
        assert_between(measure_pixel_error(&harness, point_at_pivot_depth, harness.pointer),
                       1.1 * hypot(200, 100), 1.3 * hypot(200, 100));
        fixture_deinit(&harness);
    }
}

TEST(first_person_look_preserves_eye) {
    FOR_EACH_NAME(name, "fps", "walk") {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        for (int i = 0; i < 100; i++) {
            rig_harness_drag_pointer(&harness, LEFT, 70, i % 20 < 10 ? 90 : -90);
            assert_near(compute_eye_distance(rig_harness_advance_time(&harness, 0.02), harness.home), 0, 0);
        }
        fixture_deinit(&harness);
    }
}

// The larger of the fractions of the viewport's width and height that the scene spans. All of it must be
// visible.
static double measure_viewport_fill(const RigHarness *harness) {
    tripod_pose pose = get_pose(harness);
    tripod_vec2 min = {1, 1}, max = {0, 0}, pixel;
    const tripod_vec3 endpoints[] = {harness->scene.min, harness->scene.max};
    for (int i = 0; i < 8; i++) {
        require(tripod_pose_project(
            &pose, harness->viewport,
            (tripod_vec3){endpoints[i & 1].x, endpoints[i >> 1 & 1].y, endpoints[i >> 2].z}, &pixel));
        min = (tripod_vec2){fmin(min.x, pixel.x / harness->viewport.x),
                            fmin(min.y, pixel.y / harness->viewport.y)};
        max = (tripod_vec2){fmax(max.x, pixel.x / harness->viewport.x),
                            fmax(max.y, pixel.y / harness->viewport.y)};
    }
    assert_between(fmin(min.x, min.y), 0, 1);
    assert_between(fmax(max.x, max.y), 0, 1);
    return fmax(max.x - min.x, max.y - min.y);
}

TEST(fit_fills_viewport_for_any_aspect_and_direction) {
    const HarnessBox long_box = {{0, 0, 0}, {10, 1, 1}};
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        RigHarness harness;
        fixture_init(&harness, name, &(RigHarnessDesc){.boxes = &long_box, .box_count = 1, .frame_rate = 1});
        for (int variant = 0; variant < 400; variant++) {
            harness.viewport = variant % 2 ? (tripod_vec2){400, 1200} : (tripod_vec2){1200, 400};
            rig_harness_send_event(&harness,
                                   (tripod_event){.kind = TRIPOD_EVENT_VIEWPORT, .point = harness.viewport});
            rig_harness_set_pose(
                &harness, variant < 4 ? harness.home
                                      : rig_harness_make_view(&harness, variant * 7, variant % 19 * 10 - 90));
            if (variant % 4 >= 2)
                send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
            send_simple_event(&harness, TRIPOD_EVENT_FIT);
            advance_until_settled(&harness);
            assert_between(measure_viewport_fill(&harness), 0.7, 0.95);
        }
        fixture_deinit(&harness);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drag_over_pole_is_continuous_and_reverses_immediately),
        cmocka_unit_test(top_view_is_exact_and_drag_from_it_is_continuous),
        cmocka_unit_test(smoothing_is_frame_rate_independent_and_converges_exactly),
        cmocka_unit_test(key_speed_is_independent_of_frame_rate_and_direction),
        cmocka_unit_test(drag_is_independent_of_event_granularity),
        cmocka_unit_test(stalled_frame_clamps_time_step),
        cmocka_unit_test(first_motion_after_capture_is_ignored),
        cmocka_unit_test(controller_switch_preserves_pose),
        cmocka_unit_test(focus_loss_and_switch_reset_input_state),
        cmocka_unit_test(zoom_passes_pivot_and_approaches_surface),
        cmocka_unit_test(zoom_is_additive_and_reversible),
        cmocka_unit_test(pan_keeps_surface_under_pointer),
        cmocka_unit_test(pan_started_during_smoothing_keeps_surface_under_pointer),
        cmocka_unit_test(zoom_center_and_pivot_stay_fixed_on_screen),
        cmocka_unit_test(motion_is_invariant_to_scene_scale_and_position),
        cmocka_unit_test(transitions_take_shortest_arc_and_drags_keep_direction),
        cmocka_unit_test(orthographic_preserves_scale_at_pivot_and_zooms),
        cmocka_unit_test(first_person_look_preserves_eye),
        cmocka_unit_test(fit_fills_viewport_for_any_aspect_and_direction),
    };
    return cmocka_run_group_tests(tests, nullptr, unload_bundled_plugins);
}
