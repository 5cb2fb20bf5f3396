// A RigHarness with the built-in and bundled controllers, and measurements of its poses.
#pragma once

#include "check.h"

#include "host/plugin.h"
#include "host/random_input.h"

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))

// Runs the statement that follows for each name.
#define FOR_EACH_NAME(name, ...)                                                                             \
    for (const char *const *name_iterator = (const char *const[]){__VA_ARGS__, nullptr}, *(name);            \
         ((name) = *name_iterator); name_iterator++)

#define ALL_CONTROLLER_NAMES "orbit", "fps", "focus", "arcball", "map", "path", "walk"

constexpr uint32_t LEFT = TRIPOD_BUTTON_LEFT;
constexpr uint32_t MIDDLE = TRIPOD_BUTTON_MIDDLE;
constexpr uint32_t RIGHT = TRIPOD_BUTTON_RIGHT;

// Fails the test if it does not load. `relative_path` is relative to the build directory.
Plugin *load_built_plugin(const char *relative_path, bool in_process);

// Initializes a harness with the bundled plugins, and activates `name`. `desc` may be nullptr.
void fixture_init(RigHarness *harness, const char *name, const RigHarnessDesc *desc);

// Fails the test if a controller had a fault.
void fixture_deinit(RigHarness *harness);

// The group teardown for tests that call fixture_init.
int unload_bundled_plugins(void **state);

void switch_controller(RigHarness *harness, const char *name);
void send_simple_event(RigHarness *harness, tripod_event_kind kind);
void set_modifiers(RigHarness *harness, uint32_t modifiers);
void send_double_click(RigHarness *harness);
const char *get_active_name(const RigHarness *harness);

tripod_pose get_pose(const RigHarness *harness);
tripod_pose advance_until_settled(RigHarness *harness);
tripod_pose make_look_at_pose(const RigHarness *harness, tripod_vec3 eye, tripod_vec3 target);

// The eye's azimuth in degrees, counter-clockwise from +Z about +Y.
double get_azimuth(tripod_pose pose);

// The distance from the projection of `point` to `pixel`.
double measure_pixel_error(const RigHarness *harness, tripod_vec3 point, tripod_vec2 pixel);

// Moves the pointer to the projection of `point`, and returns that.
tripod_vec2 move_pointer_to_point(RigHarness *harness, tripod_vec3 point);

#define assert_vec3_near(point, x, y, z, tolerance)                                                          \
    assert_between(tripod_vec3_distance(point, (tripod_vec3){x, y, z}), 0, tolerance)

static inline double compute_eye_distance(tripod_pose first, tripod_pose second) {
    return tripod_vec3_distance(first.eye, second.eye);
}

static inline double compute_angle_between(tripod_pose first, tripod_pose second) {
    return compute_rotation_angle(&first, &second);
}

static inline bool are_poses_equal(tripod_pose first, tripod_pose second) {
    return tripod_pose_equal(&first, &second);
}
