// Smoothing and transitions when the field of view changes, with and without the distance.
#include "camera_fixture.h"

static double get_half_height(tripod_pose pose) {
    return pose.distance * tan(pose.fov * TRIPOD_RADIANS / 2);
}

// Multiplies the distance by `factor`, and keeps the target and its size on screen.
static void apply_dolly_zoom(tripod_pose *pose, double factor) {
    double half_height = get_half_height(*pose);
    tripod_pose_dolly(pose, pose->distance * factor);
    pose->fov = 2 * atan(half_height / pose->distance) / TRIPOD_RADIANS;
}

// The wheel and the forward key do a dolly zoom. With Shift the wheel changes only the distance, and with
// Control only the field of view.
static uint32_t dolly_zoom_step(void *, tripod_step *step) {
    double factor = exp2(-step->notches - step->move.z * step->seconds);
    if (step->modifiers & TRIPOD_SHIFT)
        tripod_pose_dolly(&step->pose, step->pose.distance * factor);
    else if (step->modifiers & TRIPOD_CONTROL)
        step->pose.fov *= factor;
    else if (factor != 1)
        apply_dolly_zoom(&step->pose, factor);
    tripod_step_turn(step, step->host->up, step->motion.x);
    return 0;
}

static tripod_controller make_controller(uint32_t traits) {
    return (tripod_controller){.abi_version = TRIPOD_ABI_VERSION,
                               .size = sizeof(tripod_controller),
                               .name = "dolly-zoom",
                               .traits = traits,
                               .step = dolly_zoom_step};
}

// Checks each frame of the next second. Returns the number of frames in which the field of view changed.
static int assert_target_size_is_constant(RigHarness *harness) {
    int moving_frame_count = 0;
    for (int frame = 0; frame < harness->desc.frame_rate; frame++) {
        double previous_fov = get_pose(harness).fov;
        tripod_pose pose = rig_harness_advance_time(harness, 1 / harness->desc.frame_rate);
        double target_depth = tripod_pose_depth(&pose, tripod_pose_target(&harness->home));
        assert_near(tripod_pose_half_height(&pose, target_depth) / get_half_height(harness->home), 1, 1e-9);
        moving_frame_count += pose.fov != previous_fov;
    }
    return moving_frame_count;
}

TEST(smoothed_dolly_zoom_keeps_target_size) {
    const uint32_t traits[] = {0, TRIPOD_LEVEL, TRIPOD_LEVEL | TRIPOD_FIRST_PERSON};
    for (size_t i = 0; i < ARRAY_LENGTH(traits); i++)
        for (int variant = 0; variant < 4; variant++) {
            const tripod_controller controller = make_controller(traits[i]);
            RigHarness harness;
            require(rig_harness_init(
                &harness, &(RigHarnessDesc){.plugin = &controller, .frame_rate = variant % 2 ? 240 : 30}));
            if (variant >= 2)
                send_simple_event(&harness, TRIPOD_EVENT_ORTHOGRAPHIC);
            if (!(traits[i] & TRIPOD_FIRST_PERSON))
                rig_harness_drag_pointer(&harness, LEFT, 40, 0);
            rig_harness_scroll_wheel(&harness, -3);
            assert_true(assert_target_size_is_constant(&harness) > 5);
            assert_false(tripod_rig_moving(harness.rig));
            assert_near(get_pose(&harness).distance, 8 * harness.home.distance, 1e-9);

            rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_Z, true);
            assert_int_equal(assert_target_size_is_constant(&harness), harness.desc.frame_rate);
            fixture_deinit(&harness);
        }
}

TEST(transition_through_dolly_zoom_keeps_target_size) {
    RigHarness harness;
    require(rig_harness_init(&harness, &(RigHarnessDesc){.name = "orbit"}));
    tripod_pose destination = harness.home;
    apply_dolly_zoom(&destination, 0.3);
    rig_harness_send_event(&harness, (tripod_event){.kind = TRIPOD_EVENT_FLY, .pose = destination});
    assert_true(are_poses_equal(tripod_rig_get_destination(harness.rig), destination));
    assert_true(assert_target_size_is_constant(&harness) > 30);
    assert_true(are_poses_equal(get_pose(&harness), destination));
    send_simple_event(&harness, TRIPOD_EVENT_HOME);
    assert_true(assert_target_size_is_constant(&harness) > 30);
    fixture_deinit(&harness);
}

TEST(path_through_dolly_zoom_keeps_target_size) {
    RigHarness harness;
    fixture_init(&harness, "path", nullptr);
    tripod_pose bookmarks[] = {harness.home, harness.home};
    apply_dolly_zoom(&bookmarks[0], 2);
    require(tripod_rig_set_bookmarks(harness.rig, bookmarks, 2) &&
            rig_harness_set_parameter(&harness, "speed", 10));
    rig_harness_trigger_action(&harness, 0);
    assert_true(assert_target_size_is_constant(&harness) > 30);
    fixture_deinit(&harness);
}

// Recordings depend on this, so it must also hold after an earlier dolly zoom has converged.
TEST(separate_fov_and_distance_steps_are_smoothed_linearly) {
    const tripod_controller controller = make_controller(0);
    RigHarness harness;
    require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = &controller}));
    rig_harness_scroll_wheel(&harness, -1);
    tripod_pose start = advance_until_settled(&harness);
    set_modifiers(&harness, TRIPOD_SHIFT);
    rig_harness_scroll_wheel(&harness, -1);
    set_modifiers(&harness, TRIPOD_CONTROL);
    rig_harness_scroll_wheel(&harness, 1);
    tripod_pose pose = rig_harness_advance_time(&harness, 0.04); // one time constant
    assert_near(pose.distance, start.distance * (2 - exp(-1)), 1e-9);
    assert_near(pose.fov, start.fov * (1 + exp(-1)) / 2, 1e-9);
    fixture_deinit(&harness);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoothed_dolly_zoom_keeps_target_size),
        cmocka_unit_test(transition_through_dolly_zoom_keeps_target_size),
        cmocka_unit_test(path_through_dolly_zoom_keeps_target_size),
        cmocka_unit_test(separate_fov_and_distance_steps_are_smoothed_linearly),
    };
    return cmocka_run_group_tests(tests, nullptr, unload_bundled_plugins);
}
