// The inputs that are held down. A reset, as on a switch or a loss of focus, zeroes the whole struct.
#pragma once

#include <tripod/helpers.h>
#include <tripod/rig.h>

typedef struct InputState {
    bool keys[TRIPOD_AXIS_COUNT][2]; // the negative key, then the positive key
    double sticks[TRIPOD_AXIS_COUNT];
    uint32_t buttons, actions; // bit masks
    bool is_rotating;          // a held input has rotated the view about the pivot

    bool is_clicking;     // the left button went down at `click_position`, and the pointer has stayed there
    bool has_first_click; // a click there ended at `click_time`, so the next may complete a double click
    tripod_vec2 click_position;
    double click_time;
} InputState;

// The sum of the axis's keys and stick, clamped to [-1, 1].
static inline double input_state_get_axis(const InputState *input, tripod_axis axis) {
    return tripod_clamp(input->keys[axis][1] - input->keys[axis][0] + input->sticks[axis], -1, 1);
}

// Whether an axis or an action is held. Unlike buttons, these need TRIPOD_STEP_TIME.
static inline bool input_state_needs_time_steps(const InputState *input) {
    for (tripod_axis axis = 0; axis < TRIPOD_AXIS_COUNT; axis++)
        if (input_state_get_axis(input, axis) != 0)
            return true;
    return input->actions;
}

static inline bool input_state_is_any_held(const InputState *input) {
    return input->buttons || input_state_needs_time_steps(input);
}
