// The rig's private state. Its source files form layers, and each calls only those below it:
//
//     rig.c                  creation, destruction and the scene
//     events.c, registry.c   input events; the list of controllers
//     update.c               time, smoothing, transitions and fault recovery
//     dispatch.c             one validated call of a controller's `step`
//     host_services.c        the tripod_host callbacks
//     displayed_pose.c       read-only queries
#pragma once

#include "controller_instance.h"
#include "input_state.h"
#include "pose_smoother.h"
#include "pose_transition.h"

// The most time, in seconds, that a controller is stepped by between two frames.
static constexpr double MAX_FRAME_DURATION = 0.2;

// The time, in seconds, over which roll is removed for a TRIPOD_LEVEL controller.
static constexpr double ROLL_REMOVAL_DURATION = 0.3;

// The index of orbit, which takes over after a fault.
static constexpr uint32_t FALLBACK_CONTROLLER_INDEX = 0;

typedef struct PointerState {
    tripod_vec2 position;
    bool has_position; // if not, the next motion only sets the position
    bool is_captured, is_unfocused;
} PointerState;

struct tripod_rig {
    tripod_rig_services services;
    tripod_host host;
    tripod_scene scene;
    tripod_pose home;
    tripod_pose *bookmarks; // `host.bookmark_count` of them
    size_t bookmark_capacity;

    ControllerInstance **instances;
    uint32_t instance_count, active_index;
    const ControllerInstance *faulted_instance; // resumes when it is replaced; a switch resets this
    bool is_controller_moving;                  // the last step returned TRIPOD_MOVING
    tripod_pose adopt_result; // the output of the last TRIPOD_STEP_ADOPT, for the conformance checks

    double time;
    double frame_time_budget; // what remains of MAX_FRAME_DURATION
    PoseSmoother smoother;
    PoseTransition transition;
    bool is_in_transition;
    double roll, roll_start_time; // degrees removed from the goal that still fade out of the displayed pose

    tripod_vec2 viewport;
    PointerState pointer;
    uint32_t modifiers;
    InputState input;
    bool is_pivot_picked; // by the user; otherwise `pivot` is the center of the last rotation
    tripod_vec3 pivot;
    double pivot_marker_end_time;

    const char *running_controller_name;
    char pending_log_line[512]; // becomes a notice, or the reason if the step fails
    ErrorText message;          // the current notice or error
};

static inline ControllerInstance *rig_get_active_instance(const tripod_rig *rig) {
    return rig->instances[rig->active_index];
}

static inline bool rig_has_trait(const tripod_rig *rig, uint32_t trait) {
    return rig_get_active_instance(rig)->controller->traits & trait;
}

static inline bool rig_needs_time_steps(const tripod_rig *rig) {
    return rig->is_controller_moving || input_state_needs_time_steps(&rig->input);
}
