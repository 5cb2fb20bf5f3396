// The rig's behaviour that is common to all controllers, and the matrices.
#include "camera_fixture.h"

#include <tripod/projection.h>

static tripod_vec3 transform_point(const float matrix[16], tripod_vec3 point) {
    double result[4];
    for (int row = 0; row < 4; row++)
        result[row] =
            matrix[row] * point.x + matrix[4 + row] * point.y + matrix[8 + row] * point.z + matrix[12 + row];
    return (tripod_vec3){result[0] / result[3], result[1] / result[3], result[2] / result[3]};
}

TEST(projection_maps_frustum_to_clip_space) {
    tripod_pose pose = {.orientation = {0, 0, 0, 1}, .distance = 4, .fov = 90};
    float matrix[16];
    tripod_pose_projection(&pose, 2, 0.5, 0, TRIPOD_CLIP_VULKAN, matrix);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){1, 0.5, -0.5}), 1, -1, 1, 1e-6);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){0, 0, -1e9}), 0, 0, 0, 1e-6);
    tripod_pose_projection(&pose, 2, 0.5, 0, TRIPOD_CLIP_OPENGL, matrix);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){1, 0.5, -0.5}), 1, 1, -1, 1e-6);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){0, 0, -1e9}), 0, 0, 1, 1e-6);

    pose.projection = TRIPOD_ORTHOGRAPHIC;
    tripod_pose_projection(&pose, 2, -3, 7, TRIPOD_CLIP_VULKAN, matrix);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){8, 4, 3}), 1, -1, 1, 1e-6);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){-8, -4, -7}), -1, 1, 0, 1e-6);
    tripod_pose_projection(&pose, 2, -3, 7, TRIPOD_CLIP_OPENGL, matrix);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){8, 4, 3}), 1, 1, -1, 1e-6);
    assert_vec3_near(transform_point(matrix, (tripod_vec3){-8, -4, -7}), -1, -1, 1, 1e-6);
}

TEST(view_matrix_is_right_handed) {
    tripod_scene scene = {{-1, -1, -1}, {1, 1, 1}, false};
    tripod_pose pose;
    require(tripod_pose_start(&scene, 1, &(tripod_start){.eye = &(tripod_vec3){5, 0, 0}}, &pose));
    float view[16];
    tripod_pose_view(&pose, view);
    assert_vec3_near(transform_point(view, (tripod_vec3){-3, 2, -1}), 1, 2, -3, 1e-6);
    tripod_pose_world_view(&pose, view);
    assert_vec3_near(transform_point(view, (tripod_vec3){0, 2, -1}), 1, 2, -5, 1e-6);
}

TEST(start_pose_handles_degenerate_input) {
    tripod_scene scene = {{1, 1, 1}, {3, 3, 3}, true};
    const tripod_vec3 above = {2, 2, 9}, corner = {1, 1, 1};
    tripod_pose pose;
    require(tripod_pose_start(&scene, 1, &(tripod_start){.eye = &above, .fov = 30}, &pose));
    assert_vec3_near(tripod_pose_target(&pose), 2, 2, 2, 1e-12);
    assert_vec3_near(tripod_pose_up(&pose), 0, 1, 0, 1e-12);
    assert_near(pose.fov, 30, 0);
    require(tripod_pose_start(&scene, 1, &(tripod_start){.target = &corner}, &pose));
    assert_vec3_near(tripod_pose_target(&pose), 1, 1, 1, 1e-12);
    require(tripod_pose_start(&scene, 16 / 9.0, &(tripod_start){}, &pose));
    assert_vec3_near(tripod_pose_target(&pose), 2, 2, 2, 1e-12);
    assert_false(tripod_pose_start(&scene, 1, &(tripod_start){.eye = &corner, .target = &corner}, &pose));
    assert_false(tripod_pose_start(&scene, 1, &(tripod_start){.fov = 180}, &pose));
    scene.max = scene.min;
    assert_true(tripod_pose_start(&scene, 1, &(tripod_start){}, &pose));
}

TEST(smoothing_preserves_pivot_and_horizon) {
    RigHarness harness;
    fixture_init(&harness, "orbit", nullptr);
    rig_harness_set_button(&harness, LEFT, true);
    for (int frame = 0; frame < 40; frame++) {
        if (frame < 10)
            rig_harness_move_pointer(&harness, harness.pointer.x + 150, harness.pointer.y + 17);
        tripod_pose pose = rig_harness_advance_time(&harness, 1 / 60.0);
        assert_vec3_near(tripod_pose_target(&pose), 0, 0, 0, 1e-12);
        assert_near(tripod_pose_right(&pose).y, 0, 1e-12);
    }
    fixture_deinit(&harness);
}

TEST(level_controller_removes_roll_gradually) {
    FOR_EACH_NAME(name, "orbit", "fps", "map", "walk")
    for (int roll = 60; roll <= 180; roll += 120) {
        RigHarness harness;
        fixture_init(&harness, "focus", nullptr);
        tripod_pose rolled = harness.home;
        tripod_pose_rotate(&rolled, rolled.eye, tripod_quat_about(tripod_pose_forward(&rolled), roll));
        rig_harness_set_pose(&harness, rolled);
        assert_true(are_poses_equal(advance_until_settled(&harness), rolled));
        switch_controller(&harness, name);
        assert_between(compute_angle_between(get_pose(&harness), rolled), 0, 1e-9);
        assert_near(compute_angle_between(rig_harness_advance_time(&harness, 0.15), rolled), roll / 2.0,
                    1e-6);
        assert_between(compute_angle_between(rig_harness_advance_time(&harness, 0.151), harness.home), 0,
                       1e-9);
        assert_false(tripod_rig_moving(harness.rig));
        fixture_deinit(&harness);
    }
}

TEST(controllers_cycle_in_order_and_reselection_is_ignored) {
    RigHarness harness;
    fixture_init(&harness, "orbit", nullptr);
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        assert_string_equal(get_active_name(&harness), name);
        send_simple_event(&harness, TRIPOD_EVENT_NEXT);
    }
    rig_harness_drag_pointer(&harness, LEFT, 100, 0);
    switch_controller(&harness, "orbit");
    assert_near(compute_angle_between(advance_until_settled(&harness), harness.home), 30, 1e-9);
    send_simple_event(&harness, TRIPOD_EVENT_PREVIOUS);
    assert_string_equal(get_active_name(&harness), "walk");
    fixture_deinit(&harness);
}

TEST(switch_cancels_transition_and_view_changes_compose) {
    RigHarness harness;
    fixture_init(&harness, "orbit", nullptr);
    send_simple_event(&harness, TRIPOD_EVENT_ISOMETRIC);
    tripod_pose midway = rig_harness_advance_time(&harness, 0.3);
    switch_controller(&harness, "fps");
    assert_true(are_poses_equal(advance_until_settled(&harness), midway));

    send_simple_event(&harness, TRIPOD_EVENT_ISOMETRIC);
    send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
    send_simple_event(&harness, TRIPOD_EVENT_FIT);
    tripod_pose pose = advance_until_settled(&harness);
    assert_between(tripod_vec3_angle(pose.eye, (tripod_vec3){1, 1, 1}), 0, 1e-9);
    assert_int_equal(pose.projection, TRIPOD_ORTHOGRAPHIC);
    fixture_deinit(&harness);
}

TEST(pivot_marker_shows_during_rotation_and_after_pick) {
    RigHarness harness;
    tripod_vec3 pivot;
    fixture_init(&harness, "orbit", nullptr);
    rig_harness_set_button(&harness, LEFT, true);
    assert_false(tripod_rig_turning(harness.rig, &pivot));
    rig_harness_move_pointer(&harness, 510, 400);
    assert_true(tripod_rig_turning(harness.rig, &pivot));
    assert_vec3_near(pivot, 0, 0, 0, 1e-12);
    rig_harness_set_button(&harness, LEFT, false);
    assert_false(tripod_rig_turning(harness.rig, &pivot));

    advance_until_settled(&harness);
    move_pointer_to_point(&harness, (tripod_vec3){0.5, 0.5, 1});
    rig_harness_drag_pointer(&harness, LEFT, 0, 0);
    advance_until_settled(&harness);
    rig_harness_drag_pointer(&harness, LEFT, 0, 0); // too late for a double click
    assert_false(tripod_rig_turning(harness.rig, &pivot));
    advance_until_settled(&harness);
    rig_harness_drag_pointer(&harness, LEFT, 3, 0);
    rig_harness_drag_pointer(&harness, LEFT, 3, 0); // beyond the click tolerance
    assert_false(tripod_rig_turning(harness.rig, &pivot));
    advance_until_settled(&harness);
    move_pointer_to_point(&harness, (tripod_vec3){0.5, 0.5, 1});
    send_double_click(&harness);
    assert_true(tripod_rig_turning(harness.rig, &pivot));
    assert_vec3_near(pivot, 0.5, 0.5, 1, 1e-12);
    advance_until_settled(&harness);
    assert_false(tripod_rig_turning(harness.rig, &pivot) || tripod_rig_moving(harness.rig));
    fixture_deinit(&harness);
}

TEST(invalid_events_and_parameters_are_ignored) {
    RigHarness harness;
    fixture_init(&harness, "orbit", nullptr);
    rig_harness_set_button(&harness, LEFT, true);
    for (tripod_event_kind kind = TRIPOD_EVENT_VIEWPORT; kind <= TRIPOD_EVENT_VIEW_FROM; kind++)
        if (kind != TRIPOD_EVENT_NEXT && kind != TRIPOD_EVENT_PREVIOUS && kind != TRIPOD_EVENT_FIT)
            tripod_rig_send(
                harness.rig,
                &(tripod_event){NAN, kind, 1000, true, NAN, {NAN, INFINITY}, .direction = {NAN, 0, 0}});
    assert_false(rig_harness_set_parameter(&harness, "damping", NAN) ||
                 rig_harness_set_parameter(&harness, "damping", -1) ||
                 rig_harness_set_parameter(&harness, "zoom_to_cursor", 0.5) ||
                 rig_harness_set_parameter(&harness, "nothing", 1));
    assert_true(are_poses_equal(advance_until_settled(&harness), harness.home));
    assert_string_equal(get_active_name(&harness), "orbit");
    fixture_deinit(&harness);
}

static uint32_t step_without_effect(void *, tripod_step *) {
    return 0;
}

TEST(invalid_descriptors_are_rejected_with_reason) {
    tripod_rig *rig = tripod_rig_create(nullptr);
    require(rig);
    tripod_parameter parameters[] = {{"gain", "Gain", 1, 0, 2, nullptr, TRIPOD_NUMBER}, {}, {}};
    tripod_controller descriptor = {.abi_version = 7, .name = "two words", .parameters = parameters};
    assert_contains(tripod_rig_add(rig, &descriptor), "ABI version 7");
    descriptor.abi_version = TRIPOD_ABI_VERSION;
    assert_contains(tripod_rig_add(rig, &descriptor), "size");
    descriptor.size = sizeof descriptor + 64; // as a later version's would be
    assert_contains(tripod_rig_add(rig, &descriptor), "controller name");
    descriptor.name = "fps";
    assert_contains(tripod_rig_add(rig, &descriptor), "step function is NULL");
    descriptor.step = step_without_effect;
    assert_contains(tripod_rig_add(rig, &descriptor), "'fps' already");
    descriptor.name = "mine";

    const struct {
        tripod_parameter second;
        const char *expected_message;
    } cases[] = {{{"gain", "Again", 1, 0, 2, nullptr, TRIPOD_NUMBER}, "two parameters"},
                 {{"damping", "Mine", 1, 0, 2, nullptr, TRIPOD_NUMBER}, "every controller"},
                 {{"a.b", "Dotted", 1, 0, 2, nullptr, TRIPOD_NUMBER}, "must be"},
                 {{"out", "Out", 3, 0, 2, nullptr, TRIPOD_NUMBER}, "starts at 3"},
                 {{"wide", "Wide", 1, 0, INFINITY, nullptr, TRIPOD_NUMBER}, "finite range"},
                 {{"log", "Log", 1, 0, 2, nullptr, TRIPOD_LOGARITHMIC}, "above 0"},
                 {{"unlabelled", nullptr, 1, 0, 2, nullptr, TRIPOD_NUMBER}, "label"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        parameters[1] = cases[i].second;
        assert_contains(tripod_rig_add(rig, &descriptor), cases[i].expected_message);
    }
    parameters[1] = parameters[2];
    assert_null(tripod_rig_add(rig, &descriptor));
    assert_int_equal(tripod_rig_find_parameter(rig, 3, "damping"), 1);
    tripod_rig_destroy(rig);
}

TEST(random_input_causes_no_fault) {
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES) {
        RigHarness harness;
        fixture_init(&harness, name, nullptr);
        uint64_t seed = 99;
        for (int i = 0; i < 30000; i++) {
            if (i == 10000)
                rig_harness_add_bookmarks(&harness);
            rig_harness_send_random_event(&harness, &seed);
            tripod_pose pose = get_pose(&harness);
            assert_true(tripod_pose_valid(&pose));
        }
        fixture_deinit(&harness);
    }
}

TEST(standard_controllers_precede_others_in_any_load_order) {
    const tripod_controller base = {
        .abi_version = TRIPOD_ABI_VERSION, .size = sizeof base, .step = step_without_effect};
    const char *const names[] = {"zoom", "walk", "aerial", "map", "nudge", "path", "arcball"};
    tripod_controller descriptors[ARRAY_LENGTH(names)];
    tripod_rig *rig = tripod_rig_create(nullptr);
    require(rig);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        descriptors[i] = base;
        descriptors[i].name = names[i];
        assert_null(tripod_rig_add(rig, &descriptors[i]));
    }
    uint32_t index = 0;
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES, "aerial", "nudge", "zoom") {
        assert_string_equal(tripod_rig_controller(rig, index++)->name, name);
    }
    tripod_rig_destroy(rig);
}

// Checks that bookmark i has the distance i + 1, and returns the count as the pose's distance.
static uint32_t step_through_bookmarks(void *, tripod_step *step) {
    tripod_pose bookmark;
    for (uint32_t i = 0; step->host->bookmark(step->host, i, &bookmark); i++) {
        assert_near(bookmark.distance, i + 1, 0);
        step->pose.distance = bookmark.distance;
    }
    return TRIPOD_UNEASED;
}

TEST(added_bookmarks_follow_existing_ones_and_skip_invalid_poses) {
    const tripod_controller controller = {.abi_version = TRIPOD_ABI_VERSION,
                                          .size = sizeof controller,
                                          .name = "reader",
                                          .step = step_through_bookmarks};
    RigHarness harness;
    require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = &controller}));
    tripod_pose pose = harness.home;
    pose.distance = 1;
    require(tripod_rig_set_bookmarks(harness.rig, &pose, 1) &&
            tripod_rig_add_bookmark(harness.rig, &(tripod_pose){}));
    for (int distance = 2; distance <= 50000; distance++) {
        pose.distance = distance;
        require(tripod_rig_add_bookmark(harness.rig, &pose));
    }
    rig_harness_scroll_wheel(&harness, 1);
    assert_near(get_pose(&harness).distance, 50000, 0);
    fixture_deinit(&harness);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(projection_maps_frustum_to_clip_space),
        cmocka_unit_test(view_matrix_is_right_handed),
        cmocka_unit_test(start_pose_handles_degenerate_input),
        cmocka_unit_test(smoothing_preserves_pivot_and_horizon),
        cmocka_unit_test(level_controller_removes_roll_gradually),
        cmocka_unit_test(controllers_cycle_in_order_and_reselection_is_ignored),
        cmocka_unit_test(switch_cancels_transition_and_view_changes_compose),
        cmocka_unit_test(pivot_marker_shows_during_rotation_and_after_pick),
        cmocka_unit_test(invalid_events_and_parameters_are_ignored),
        cmocka_unit_test(invalid_descriptors_are_rejected_with_reason),
        cmocka_unit_test(random_input_causes_no_fault),
        cmocka_unit_test(standard_controllers_precede_others_in_any_load_order),
        cmocka_unit_test(added_bookmarks_follow_existing_ones_and_skip_invalid_poses),
    };
    return cmocka_run_group_tests(tests, nullptr, unload_bundled_plugins);
}
