// Plugins in helper processes: equivalence with in-process execution, and fault handling.
#include "camera_fixture.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#define PROBE_PATH "tests/controllers/probe1.so"

TEST(isolated_poses_equal_in_process_poses) {
    FOR_EACH_NAME(file, "plugins/arcball.so", "plugins/map.so", "plugins/path.so", "plugins/walk.so") {
        Plugin *plugins[] = {load_built_plugin(file, false), load_built_plugin(file, true)};
        RigHarness harnesses[2];
        uint64_t seeds[] = {5, 5};
        for (int run_index = 0; run_index < 2; run_index++) {
            require(rig_harness_init(&harnesses[run_index],
                                     &(RigHarnessDesc){.plugin = plugin_get_controller(plugins[run_index])}));
            rig_harness_add_bookmarks(&harnesses[run_index]);
        }
        for (int i = 0; i < 600; i++) {
            rig_harness_send_random_event(&harnesses[0], &seeds[0]);
            rig_harness_send_random_event(&harnesses[1], &seeds[1]);
            assert_true(are_poses_equal(get_pose(&harnesses[0]), get_pose(&harnesses[1])));
        }
        assert_true(plugin_get_times(plugins[0]).isolation > 0 &&
                    plugin_get_times(plugins[1]).isolation == 0);
        for (int run_index = 0; run_index < 2; run_index++) {
            fixture_deinit(&harnesses[run_index]);
            plugin_unload(plugins[run_index]);
        }
    }
}

TEST(fault_falls_back_to_orbit_at_last_valid_pose) {
    const char *const faults[][2] = {{"crash", "crashed (Segmentation fault)"},
                                     {"exit", "exited with status 7"},
                                     {"hang", "hung (no answer"},
                                     {"spin", "it hung"},
                                     {"nan", "not finite"},
                                     {"invalid", "invalid pose"},
                                     {"init", "no joystick"},
                                     {"crash-on-load", "crashed"}};
    Plugin *plugin = load_built_plugin(PROBE_PATH, false);
    for (size_t i = 0; i < ARRAY_LENGTH(faults); i++) {
        setenv("PROBE_FAULT", faults[i][0], true);
        RigHarness harness;
        require(rig_harness_init(&harness,
                                 &(RigHarnessDesc){.name = "fps", .plugin = plugin_get_controller(plugin)}));
        rig_harness_drag_pointer(&harness, LEFT, 50, 20);
        tripod_pose last_valid_pose = advance_until_settled(&harness);
        switch_controller(&harness, "probe");
        if (!harness.fault.text[0])
            rig_harness_scroll_wheel(&harness, 1);
        assert_contains(harness.fault.text, "'probe'");
        assert_contains(harness.fault.text, faults[i][1]);
        assert_string_equal(get_active_name(&harness), "orbit");
        assert_true(are_poses_equal(advance_until_settled(&harness), last_valid_pose));
        assert_true(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD);

        unsetenv("PROBE_FAULT"); // selecting it again restarts it
        switch_controller(&harness, "probe");
        rig_harness_scroll_wheel(&harness, 1);
        assert_near(advance_until_settled(&harness).eye.x - last_valid_pose.eye.x, tanh(1), 1e-12);
        rig_harness_deinit(&harness);
    }
    plugin_unload(plugin);
}

TEST(failed_replacement_keeps_previous_controller) {
    Plugin *old_plugin = load_built_plugin(PROBE_PATH, false),
           *new_plugin = load_built_plugin("tests/controllers/probe2.so", false);
    RigHarness harness;
    require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = plugin_get_controller(old_plugin)}));
    setenv("PROBE_FAULT", "init", true);
    const char *error_message = tripod_rig_replace(harness.rig, 3, plugin_get_controller(new_plugin));
    unsetenv("PROBE_FAULT");
    require(error_message);
    assert_contains(error_message, "no joystick");
    rig_harness_scroll_wheel(&harness, 1);
    assert_near(advance_until_settled(&harness).eye.x - harness.home.eye.x, tanh(1), 1e-12);
    fixture_deinit(&harness);
    plugin_unload(old_plugin);
    plugin_unload(new_plugin);
}

TEST(abi_version_1_plugin_works) {
    for (int in_process = 0; in_process < 2; in_process++) {
        Plugin *plugin = load_built_plugin("tests/controllers/first.so", in_process);
        const tripod_controller *descriptor = plugin_get_controller(plugin);
        assert_string_equal(descriptor->parameters[1].unit, "m");
        assert_int_equal(descriptor->parameters[1].kind, TRIPOD_LOGARITHMIC);
        assert_string_equal(descriptor->actions[1].key, "t");
        assert_int_equal(descriptor->hints[0].inputs, TRIPOD_USES_WHEEL);
        assert_int_equal(descriptor->traits, TRIPOD_FIRST_PERSON);

        RigHarness harness;
        require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = descriptor}));
        set_modifiers(&harness, TRIPOD_ALT);
        rig_harness_set_key(&harness, TRIPOD_AXIS_MOVE_Z, true);
        rig_harness_scroll_wheel(&harness, 4);
        assert_vec3_near(get_pose(&harness).eye, 0.5, 12, 5, 0);
        assert_near(get_pose(&harness).distance, harness.radius, 0);
        rig_harness_add_bookmarks(&harness);
        rig_harness_trigger_action(&harness, 1);
        assert_near(compute_eye_distance(get_pose(&harness), rig_harness_make_view(&harness, 290, 20)), 0, 0);
        rig_harness_trigger_action(&harness, 0);
        assert_near(get_pose(&harness).distance, 200 * (101 + 300) / 2.0, 0);
        fixture_deinit(&harness);
        plugin_unload(plugin);
    }
}

static bool get_flag(void *flag) {
    return *(bool *)flag;
}

// Loads the probe as the window does.
static Plugin *load_interactive_probe(const char *fault, CancelCallback cancel) {
    setenv("PROBE_FAULT", fault, true);
    Plugin *plugin = plugin_load(&(PluginDesc){.path = BUILD_DIR "/" PROBE_PATH,
                                               .helper_path = BUILD_DIR "/tripod-plugin-host",
                                               .stops_slow_steps = true,
                                               .cancel_call = cancel},
                                 &(ErrorText){});
    require(plugin);
    return plugin;
}

static int clear_probe_fault(void **) {
    return unsetenv("PROBE_FAULT");
}

TEST(repeated_slow_steps_are_fault_only_when_interactive) {
    FOR_EACH_NAME(fault, "sleep", "compute")
    for (int is_interactive = 0; is_interactive < 2; is_interactive++) {
        setenv("PROBE_FAULT", fault, true);
        Plugin *plugin = is_interactive ? load_interactive_probe(fault, (CancelCallback){})
                                        : load_built_plugin(PROBE_PATH, false);
        RigHarness harness;
        require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = plugin_get_controller(plugin)}));
        int slow_step_count = 0;
        for (; slow_step_count < (is_interactive ? 20 : 4) && !harness.fault.text[0]; slow_step_count++) {
            rig_harness_scroll_wheel(&harness, 1);
            rig_harness_drag_pointer(&harness, LEFT, 1, 0); // fast steps in between
        }
        assert_true(slow_step_count >= 3);
        assert_string_equal(get_active_name(&harness), is_interactive ? "orbit" : "probe");
        assert_int_equal(strstr(harness.fault.text, "too slow") != nullptr, is_interactive);
        rig_harness_deinit(&harness);
        plugin_unload(plugin);
    }
}

static void sleep_past_slow_step_limit() {
    nanosleep(&(struct timespec){.tv_nsec = 200'000'000}, nullptr);
}

static bool cast_slow_ray(void *, const tripod_ray *, double *, tripod_vec3 *) {
    sleep_past_slow_step_limit();
    return false;
}

static pid_t stopped_helper_pid;

// The "stop" fault logs the helper's process ID before it stops itself.
static void store_helper_pid(void *, tripod_notice kind, const char *text) {
    assert_int_equal(kind, TRIPOD_NOTICE_LOG);
    stopped_helper_pid = (pid_t)strtol(text + strlen("probe: "), nullptr, 10);
}

// A CancelCallback that continues the stopped helper on every 20th poll, which is after at least 0.2 s.
static bool continue_helper_periodically(void *poll_count) {
    if (++*(int *)poll_count % 20 == 0 && stopped_helper_pid > 0)
        kill(stopped_helper_pid, SIGCONT);
    return false;
}

// A CancelCallback that blocks the viewer's thread, as SIGSTOP or a loaded system would.
static bool stall_viewer(void *) {
    sleep_past_slow_step_limit();
    return false;
}

TEST(delays_outside_plugin_do_not_count_as_slow_steps) {
    int poll_count = 0;
    const struct {
        const char *fault;
        CancelCallback cancel;
    } cases[] = {{"rays", {}},
                 {"stop", {continue_helper_periodically, &poll_count}},
                 {"short-sleep", {stall_viewer, nullptr}}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Plugin *plugin = load_interactive_probe(cases[i].fault, cases[i].cancel);
        tripod_rig *rig = tripod_rig_create(&(tripod_rig_services){nullptr, cast_slow_ray, store_helper_pid});
        require(rig && !tripod_rig_add(rig, plugin_get_controller(plugin)));
        tripod_rig_send(rig, &(tripod_event){.kind = TRIPOD_EVENT_PREVIOUS});
        for (int step = 0; step < 4; step++)
            tripod_rig_send(rig, &(tripod_event){.kind = TRIPOD_EVENT_WHEEL, .value = 1});
        assert_int_equal(tripod_rig_active(rig), tripod_rig_find(rig, "probe"));
        tripod_rig_destroy(rig);
        plugin_unload(plugin);
        stopped_helper_pid = 0;
    }
}

TEST(quitting_interrupts_blocked_step) {
    bool is_quitting = false;
    Plugin *plugin = load_interactive_probe("hang", (CancelCallback){get_flag, &is_quitting});
    RigHarness harness;
    require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = plugin_get_controller(plugin)}));
    is_quitting = true;
    rig_harness_scroll_wheel(&harness, 1);
    assert_contains(harness.fault.text, "request to quit");
    assert_true(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD);
    rig_harness_deinit(&harness);
    plugin_unload(plugin);
}

TEST(replacing_crashed_controller_resumes_it_unless_user_switched) {
    Plugin *crashing = load_built_plugin(PROBE_PATH, false);
    Plugin *fixed = load_built_plugin("tests/controllers/probe2.so", false);
    FOR_EACH_NAME(expected_name, "probe", "orbit", "fps") {
        setenv("PROBE_FAULT", "crash", true);
        RigHarness harness;
        require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = plugin_get_controller(crashing)}));
        rig_harness_scroll_wheel(&harness, 1);
        assert_string_equal(get_active_name(&harness), "orbit");
        rig_harness_drag_pointer(&harness, LEFT, 30, 0);
        tripod_pose pose = advance_until_settled(&harness);
        if (strcmp(expected_name, "probe") != 0)
            switch_controller(&harness, expected_name);

        unsetenv("PROBE_FAULT");
        assert_null(tripod_rig_replace(harness.rig, 3, plugin_get_controller(fixed)));
        assert_string_equal(get_active_name(&harness), expected_name);
        assert_true(are_poses_equal(advance_until_settled(&harness), pose));
        rig_harness_deinit(&harness);
    }
    plugin_unload(crashing);
    plugin_unload(fixed);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(isolated_poses_equal_in_process_poses, clear_probe_fault),
        cmocka_unit_test_teardown(fault_falls_back_to_orbit_at_last_valid_pose, clear_probe_fault),
        cmocka_unit_test_teardown(failed_replacement_keeps_previous_controller, clear_probe_fault),
        cmocka_unit_test_teardown(abi_version_1_plugin_works, clear_probe_fault),
        cmocka_unit_test_teardown(repeated_slow_steps_are_fault_only_when_interactive, clear_probe_fault),
        cmocka_unit_test_teardown(delays_outside_plugin_do_not_count_as_slow_steps, clear_probe_fault),
        cmocka_unit_test_teardown(quitting_interrupts_blocked_step, clear_probe_fault),
        cmocka_unit_test_teardown(replacing_crashed_controller_resumes_it_unless_user_switched,
                                  clear_probe_fault),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
