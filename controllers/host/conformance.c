#include "conformance.h"

#include "monotonic_clock.h"
#include "random_input.h"

#include "rig/rig_state.h"

static constexpr int RANDOM_EVENT_COUNT = 800;
static constexpr int MAX_TIMING_SAMPLES = 31;
static constexpr int GESTURE_FRAME_COUNT = 10;

// All in seconds.
static constexpr double MAX_FRAME_TIME = 1e-3;
static constexpr double MAX_CHECKABLE_FRAME_TIME = 4e-3;
static constexpr double TIMING_BUDGET = 2; // for one gesture
static constexpr double MAX_SETTLING_TIME = 10;

// A floor and a cube.
static const HarnessBox SCENE_BOXES[] = {{{-3, -1.1, -3}, {3, -1, 3}}, {{-1, -1, -1}, {1, 1, 1}}};

[[nodiscard]] static bool begin_check(RigHarness *harness, const RigHarnessDesc *subject, double frame_rate) {
    RigHarnessDesc desc = {subject->name, subject->plugin, SCENE_BOXES,
                           sizeof SCENE_BOXES / sizeof *SCENE_BOXES, .frame_rate = frame_rate};
    return rig_harness_init(harness, &desc);
}

// A controller fault is the root cause of any other failure, so it takes precedence.
[[nodiscard]] static bool finish_check(RigHarness *harness, bool has_passed, ErrorText *error) {
    rig_harness_deinit(harness);
    return harness->fault.text[0] ? FAIL_WITH_TEXT(error, "%s", harness->fault.text) : has_passed;
}

// About 1 for a translation by one radius or a rotation by one radian.
static double compute_pose_distance(const RigHarness *harness, const tripod_pose *first,
                                    const tripod_pose *second) {
    return tripod_vec3_distance(first->eye, second->eye) / harness->radius +
           (compute_rotation_angle(first, second) + fabs(first->fov - second->fov)) * TRIPOD_RADIANS +
           fabs(log(first->distance / second->distance)) + (first->projection != second->projection);
}

// ---- Gestures: one input at a time ----

// A gesture index selects a drag with one of the three buttons, the wheel, an axis key or an action.
static constexpr uint32_t GESTURE_WHEEL = 3;
static constexpr uint32_t GESTURE_FIRST_KEY = GESTURE_WHEEL + 1;
static constexpr uint32_t GESTURE_FIRST_ACTION = GESTURE_FIRST_KEY + TRIPOD_AXIS_COUNT;

static uint32_t get_gesture_count(const RigHarness *harness) {
    return GESTURE_FIRST_ACTION + rig_get_active_instance(harness->rig)->action_count;
}

static const char *get_gesture_name(uint32_t gesture) {
    static const char *const names[] = {
        "a left drag",     "a middle drag",        "a right drag",    "the wheel",      "the move-right key",
        "the move-up key", "the move-forward key", "the right arrow", "the down arrow", "one of its actions"};
    return names[gesture < GESTURE_FIRST_ACTION ? gesture : GESTURE_FIRST_ACTION];
}

// With a `scale` of 1 it lasts a third of a second, and its events coincide with frames at 30 Hz.
static void perform_gesture(RigHarness *harness, uint32_t gesture, double scale) {
    rig_harness_move_pointer(harness, 520, 380);
    if (gesture < GESTURE_WHEEL)
        rig_harness_set_button(harness, 1U << gesture, true);
    else if (gesture >= GESTURE_FIRST_ACTION)
        rig_harness_trigger_action(harness, gesture - GESTURE_FIRST_ACTION);
    else if (gesture >= GESTURE_FIRST_KEY)
        rig_harness_set_key(harness, gesture - GESTURE_FIRST_KEY, true);

    for (int i = 0; i < GESTURE_FRAME_COUNT; i++) {
        if (gesture < GESTURE_WHEEL)
            rig_harness_move_pointer(harness, harness->pointer.x + 10 * scale,
                                     harness->pointer.y + 4 * scale);
        else if (gesture == GESTURE_WHEEL)
            rig_harness_scroll_wheel(harness, 0.2 * scale);
        rig_harness_advance_time(harness, scale / 30);
    }

    if (gesture < GESTURE_WHEEL)
        rig_harness_set_button(harness, 1U << gesture, false);
    else if (gesture >= GESTURE_FIRST_KEY && gesture < GESTURE_FIRST_ACTION)
        rig_harness_set_key(harness, gesture - GESTURE_FIRST_KEY, false);
}

// ---- Checks ----

[[nodiscard]] static bool check_adopted_pose(RigHarness *harness, tripod_pose pose, const char *pose_name,
                                             ErrorText *error) {
    constexpr double TOLERANCE = 5e-3;
    for (uint32_t gesture = 0; gesture < GESTURE_FIRST_ACTION; gesture++) {
        rig_harness_set_pose(harness, pose);
        if (compute_pose_distance(harness, &harness->rig->smoother.goal, &harness->rig->adopt_result) >
            TOLERANCE)
            return FAIL_WITH_TEXT(error,
                                  "it modifies %s on TRIPOD_STEP_ADOPT; that step must not change step->pose",
                                  pose_name);
        tripod_pose initial_goal = harness->rig->smoother.goal;
        tripod_pose before = rig_harness_advance_time(harness, 0.4); // longer than ROLL_REMOVAL_DURATION
        if (compute_pose_distance(harness, &initial_goal, &before) > TOLERANCE)
            return FAIL_WITH_TEXT(error, "it moves from %s before any input", pose_name);

        perform_gesture(harness, gesture, 1e-4);
        tripod_pose after = rig_harness_advance_time(harness, 0);
        if (compute_pose_distance(harness, &before, &after) > TOLERANCE)
            return FAIL_WITH_TEXT(
                error,
                "from %s, a minimal input with %s rotates the view by %.3g degrees and moves it by %.3g R; "
                "start each step from step->pose, limit with tripod_limit, and set TRIPOD_LEVEL if it cannot "
                "roll",
                pose_name, get_gesture_name(gesture), compute_rotation_angle(&before, &after),
                tripod_vec3_distance(before.eye, after.eye) / harness->radius);
    }
    return true;
}

[[nodiscard]] static bool check_adopted_poses(RigHarness *harness, ErrorText *error) {
    tripod_pose rolled = rig_harness_make_view(harness, -70, 30),
                orthographic = rig_harness_make_view(harness, 160, 40);
    tripod_pose_rotate(&rolled, rolled.eye, tripod_quat_about(tripod_pose_forward(&rolled), 130));
    orthographic.projection = TRIPOD_ORTHOGRAPHIC;
    orthographic.fov = 70;
    rig_harness_set_parameter(harness, "damping", 0);
    if (!check_adopted_pose(harness, harness->home, "the starting view", error) ||
        !check_adopted_pose(harness, rig_harness_make_view(harness, 0, 90), "a view straight down", error) ||
        !check_adopted_pose(harness, rig_harness_make_view(harness, 0, -90), "a view straight up", error) ||
        !check_adopted_pose(harness, rolled, "a rolled view", error) ||
        !check_adopted_pose(harness, orthographic, "a wide orthographic view", error))
        return false;

    const tripod_vec3 offset = {500000, 4500000, 100};
    harness->scene = (tripod_scene){tripod_vec3_add(harness->scene.min, offset),
                                    tripod_vec3_add(harness->scene.max, offset), true};
    tripod_pose distant = rig_harness_make_view(harness, 20, 30);
    tripod_rig_set_scene(harness->rig, &harness->scene, &distant);
    return check_adopted_pose(harness, distant, "a view far from the origin, with Z up", error);
}

[[nodiscard]] static bool run_adopt_check(const RigHarnessDesc *subject, ErrorText *error) {
    RigHarness harness;
    return finish_check(&harness, begin_check(&harness, subject, 60) && check_adopted_poses(&harness, error),
                        error);
}

// The rig reports a non-finite pose as a fault.
[[nodiscard]] static bool run_finite_check(const RigHarnessDesc *subject, ErrorText *error) {
    RigHarness harness;
    uint64_t seed = 1;
    bool is_started = begin_check(&harness, subject, 60);
    for (int i = 0; i < 2 * RANDOM_EVENT_COUNT && !harness.fault.text[0]; i++) {
        if (i == RANDOM_EVENT_COUNT)
            rig_harness_add_bookmarks(&harness);
        rig_harness_send_random_event(&harness, &seed);
    }
    return finish_check(&harness, is_started, error);
}

[[nodiscard]] static bool check_identical_poses(RigHarness *first, RigHarness *second, ErrorText *error) {
    uint64_t first_seed = 2, second_seed = 2;
    rig_harness_add_bookmarks(first);
    rig_harness_add_bookmarks(second);
    for (int i = 1; i <= RANDOM_EVENT_COUNT; i++) {
        rig_harness_send_random_event(first, &first_seed);
        rig_harness_send_random_event(second, &second_seed);
        tripod_pose first_pose = tripod_rig_pose(first->rig), second_pose = tripod_rig_pose(second->rig);
        if (!tripod_pose_equal(&first_pose, &second_pose))
            return FAIL_WITH_TEXT(
                error,
                "two runs with the same input differ after %d events, so recordings would not replay; "
                "read no clock, no address and no unseeded random number",
                i);
    }
    return true;
}

typedef bool PairCheck(RigHarness *first, RigHarness *second, ErrorText *error);

[[nodiscard]] static bool run_pair_check(const RigHarnessDesc *subject, double second_frame_rate,
                                         PairCheck *check, ErrorText *error) {
    RigHarness first, second = {};
    bool has_passed = begin_check(&first, subject, 30) && begin_check(&second, subject, second_frame_rate) &&
                      check(&first, &second, error);
    return finish_check(&first, finish_check(&second, has_passed, error), error);
}

[[nodiscard]] static bool run_determinism_check(const RigHarnessDesc *subject, ErrorText *error) {
    return run_pair_check(subject, 30, check_identical_poses, error);
}

[[nodiscard]] static bool check_similar_motion(RigHarness *slow, RigHarness *fast, ErrorText *error) {
    RigHarness *harnesses[] = {slow, fast};
    for (uint32_t gesture = 0; gesture < get_gesture_count(slow); gesture++) {
        tripod_pose end_poses[2];
        for (int i = 0; i < 2; i++) {
            rig_harness_set_pose(harnesses[i], harnesses[i]->home);
            perform_gesture(harnesses[i], gesture, 1);
            end_poses[i] = rig_harness_advance_time(harnesses[i], 0.2);
        }
        double motion = fmax(compute_pose_distance(slow, &slow->home, &end_poses[0]),
                             compute_pose_distance(slow, &slow->home, &end_poses[1]));
        double difference = compute_pose_distance(slow, &end_poses[0], &end_poses[1]);
        if (difference > 0.05 * motion + 1e-4)
            return FAIL_WITH_TEXT(
                error,
                "after %s, 30 and 240 frames a second differ by %.0f%% of the motion; multiply speeds by "
                "step->seconds, and decay them with exp(-step->seconds / time)",
                get_gesture_name(gesture), 100 * difference / motion);
    }
    return true;
}

[[nodiscard]] static bool run_frame_rate_check(const RigHarnessDesc *subject, ErrorText *error) {
    return run_pair_check(subject, 240, check_similar_motion, error);
}

[[nodiscard]] static bool check_motion_stops(RigHarness *harness, ErrorText *error) {
    for (uint32_t gesture = 0; gesture < get_gesture_count(harness); gesture++) {
        rig_harness_set_pose(harness, harness->home);
        perform_gesture(harness, gesture, 1);
        if (gesture >= GESTURE_FIRST_ACTION) // the action may toggle playback
            perform_gesture(harness, gesture, 1);
        rig_harness_advance_time(harness, MAX_SETTLING_TIME);
        if (tripod_rig_moving(harness->rig))
            return FAIL_WITH_TEXT(
                error,
                "%g s after %s it still returns TRIPOD_MOVING, so the viewer can never idle; set the "
                "velocity to zero below a threshold",
                MAX_SETTLING_TIME, get_gesture_name(gesture));
    }
    return true;
}

[[nodiscard]] static bool run_rest_check(const RigHarnessDesc *subject, ErrorText *error) {
    RigHarness harness;
    return finish_check(&harness, begin_check(&harness, subject, 30) && check_motion_stops(&harness, error),
                        error);
}

// Uses the minimum of up to MAX_TIMING_SAMPLES samples, since system load only adds time.
[[nodiscard]] static bool check_frame_time(RigHarness *harness, double limit, ErrorText *error) {
    for (uint32_t gesture = 0; gesture < get_gesture_count(harness); gesture++) {
        double min_time = INFINITY;
        for (int i = 0; i < MAX_TIMING_SAMPLES && min_time > limit &&
                        !(i > 2 && i * min_time * GESTURE_FRAME_COUNT > TIMING_BUDGET);
             i++) {
            rig_harness_set_pose(harness, harness->home);
            double start_time = get_monotonic_seconds();
            perform_gesture(harness, gesture, 1);
            min_time = fmin(min_time, (get_monotonic_seconds() - start_time) / GESTURE_FRAME_COUNT);
        }
        if (min_time > limit)
            return FAIL_WITH_TEXT(
                error,
                "with %s a frame takes %.3g ms, and the limit is %g ms; do less in step, or cast fewer rays",
                get_gesture_name(gesture), min_time * 1e3, MAX_FRAME_TIME * 1e3);
    }
    return true;
}

[[nodiscard]] static bool run_speed_check(const RigHarnessDesc *subject, ErrorText *error) {
    RigHarness harness;
    return finish_check(
        &harness, begin_check(&harness, subject, 30) && check_frame_time(&harness, MAX_FRAME_TIME, error),
        error);
}

bool conformance_exceeds_time_limit(const RigHarnessDesc *subject, ErrorText *error) {
    RigHarness harness;
    bool is_too_slow =
        begin_check(&harness, subject, 30) && !check_frame_time(&harness, MAX_CHECKABLE_FRAME_TIME, error);
    rig_harness_deinit(&harness);
    return is_too_slow && !harness.fault.text[0];
}

const ConformanceCheck conformance_checks[] = {
    {"adopt", "adopts any pose without a jump", run_adopt_check},
    {"finite", "stays finite under random input and extreme time steps", run_finite_check},
    {"deterministic", "gives the same poses for the same input", run_determinism_check},
    {"frame-rate", "moves the same at any frame rate", run_frame_rate_check},
    {"rest", "comes to rest", run_rest_check},
    {"speed", "takes under 1 ms a step", run_speed_check},
    {},
};
