// A rig in a scene of boxes, with a simulated clock and synthetic input, for `tripod check` and the tests.
#pragma once

#include "rig/error_text.h"

#include <tripod/helpers.h>
#include <tripod/rig.h>

typedef struct HarnessBox {
    tripod_vec3 min, max;
} HarnessBox;

typedef struct RigHarnessDesc {
    const char *name;                // the controller to activate; nullptr for `plugin`
    const tripod_controller *plugin; // added to the rig; may be nullptr
    const HarnessBox *boxes;         // borrowed; nullptr for the default cube
    size_t box_count;
    bool z_up;
    double frame_rate; // in Hz; 0 for 60
} RigHarnessDesc;

// The rig points to it, so it must not move.
typedef struct RigHarness {
    RigHarnessDesc desc;
    tripod_rig *rig;
    tripod_scene scene;
    tripod_pose home;
    double radius, time;
    tripod_vec2 viewport, pointer;
    ErrorText fault; // the first fault; empty if there was none
} RigHarness;

// Starts at the home pose, with the pointer at the center of a 1000x800 viewport. Deinitialize it even after
// a failure.
[[nodiscard]] bool rig_harness_init(RigHarness *harness, const RigHarnessDesc *desc);
void rig_harness_deinit(RigHarness *harness);

// These send their events at `harness->time`.
void rig_harness_send_event(RigHarness *harness, tripod_event event);
void rig_harness_move_pointer(RigHarness *harness, double x, double y);
void rig_harness_set_button(RigHarness *harness, uint32_t button, bool is_pressed);
void rig_harness_drag_pointer(RigHarness *harness, uint32_t button, double delta_x, double delta_y);
void rig_harness_scroll_wheel(RigHarness *harness, double notches);
void rig_harness_set_key(RigHarness *harness, tripod_axis axis, bool is_pressed); // the axis's positive key
void rig_harness_trigger_action(RigHarness *harness, uint32_t action);            // presses and releases it
void rig_harness_set_pose(RigHarness *harness, tripod_pose pose);

// Sets a parameter of the active controller. Returns false if the key or the value is invalid.
bool rig_harness_set_parameter(RigHarness *harness, const char *key, double value);

// Runs frames for `seconds` of simulated time, and returns the last pose.
tripod_pose rig_harness_advance_time(RigHarness *harness, double seconds);

// A level pose that looks at the scene's center from a distance of three radii. The angles are in degrees.
tripod_pose rig_harness_make_view(const RigHarness *harness, double azimuth, double elevation);

// Sets three bookmarks around the scene.
void rig_harness_add_bookmarks(RigHarness *harness);

// The angle between two orientations, in degrees.
double compute_rotation_angle(const tripod_pose *from, const tripod_pose *to);
