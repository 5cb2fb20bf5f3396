// The actions that keys and buttons can be bound to.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <tripod/controller.h>

// DO(identifier, name, default keys)
// clang-format off
#define FOR_EACH_HELD_ACTION(DO) \
    DO(DRAG_LEFT, "left-drag", "mouse-left") \
    DO(DRAG_MIDDLE, "middle-drag", "mouse-middle") \
    DO(DRAG_RIGHT, "right-drag", "mouse-right") \
    /* In pairs, in the order of tripod_axis: negative, then positive. */ \
    DO(MOVE_LEFT, "move-left", "a") DO(MOVE_RIGHT, "move-right", "d") \
    DO(MOVE_DOWN, "move-down", "q") DO(MOVE_UP, "move-up", "e") \
    DO(MOVE_BACK, "move-back", "s") DO(MOVE_FORWARD, "move-forward", "w") \
    DO(LOOK_LEFT, "look-left", "left") DO(LOOK_RIGHT, "look-right", "right") \
    DO(LOOK_UP, "look-up", "up") DO(LOOK_DOWN, "look-down", "down")

#define FOR_EACH_CAMERA_ACTION(DO) \
    DO(NEXT_CONTROLLER, "next-controller", "space, pad-right-bumper") \
    DO(PREVIOUS_CONTROLLER, "previous-controller", "shift+space, pad-left-bumper") \
    DO(CONTROLLER_1, "controller-1", "1") DO(CONTROLLER_2, "controller-2", "2") \
    DO(CONTROLLER_3, "controller-3", "3") DO(CONTROLLER_4, "controller-4", "4") \
    DO(CONTROLLER_5, "controller-5", "5") DO(CONTROLLER_6, "controller-6", "6") \
    DO(CONTROLLER_7, "controller-7", "7") DO(CONTROLLER_8, "controller-8", "8") \
    DO(CONTROLLER_9, "controller-9", "9") \
    DO(HOME, "home", "f, pad-y") \
    DO(FIT, "fit", "c, pad-x") \
    /* In pairs: from the positive side of an axis, then from the negative side. */ \
    DO(VIEW_X, "view-x", "x") DO(VIEW_MINUS_X, "view-minus-x", "shift+x") \
    DO(VIEW_Y, "view-y", "y") DO(VIEW_MINUS_Y, "view-minus-y", "shift+y") \
    DO(VIEW_Z, "view-z", "z") DO(VIEW_MINUS_Z, "view-minus-z", "shift+z") \
    DO(ISOMETRIC, "isometric", "i, pad-up") \
    DO(ORTHOGRAPHIC, "orthographic", "o, pad-down") \
    DO(UP_AXIS, "up-axis", "ctrl+u") \
    DO(ADD_BOOKMARK, "add-bookmark", "b") \
    DO(REMOVE_BOOKMARK, "remove-bookmark", "shift+delete") \
    DO(PREVIOUS_BOOKMARK, "previous-bookmark", "left-bracket, pad-left") \
    DO(NEXT_BOOKMARK, "next-bookmark", "right-bracket, pad-right") \
    DO(CAPTURE_POINTER, "capture-pointer", "tab") \
    DO(RELEASE_POINTER, "release-pointer", "escape")

#define FOR_EACH_PLAYBACK_ACTION(DO) \
    DO(PAUSE, "pause", "m, pad-left-stick") \
    DO(STEP_BACK, "step-back", "comma") DO(STEP_FORWARD, "step-forward", "period") \
    DO(SLOWER, "slower", "minus") DO(FASTER, "faster", "equal") \
    DO(PREVIOUS_CLIP, "previous-clip", "shift+n") DO(NEXT_CLIP, "next-clip", "n") \
    DO(NEXT_VARIANT, "next-variant", "v")

#define FOR_EACH_DISPLAY_ACTION(DO) \
    DO(HELP, "help", "f1, pad-start") \
    DO(PARAMETERS, "parameters", "f2") \
    DO(FRAME_TIMES, "frame-times", "f3") \
    DO(HIDE_OVERLAY, "hide-overlay", "h, pad-back") \
    DO(GRID, "grid", "g") \
    DO(STYLE, "style", "l")

// These have side effects outside the session, so recordings omit them.
#define FOR_EACH_PROGRAM_ACTION(DO) \
    DO(PREVIOUS_FILE, "previous-file", "page-up") \
    DO(NEXT_FILE, "next-file", "page-down") \
    DO(COPY_VIEW, "copy-view", "ctrl+c") \
    DO(SCREENSHOT, "screenshot", "f12") \
    DO(SAVE_PARAMETERS, "save-parameters", "ctrl+s") \
    DO(QUIT, "quit", "ctrl+q")

#define FOR_EACH_ACTION(DO) \
    FOR_EACH_HELD_ACTION(DO) FOR_EACH_CAMERA_ACTION(DO) FOR_EACH_PLAYBACK_ACTION(DO) \
    FOR_EACH_DISPLAY_ACTION(DO) FOR_EACH_PROGRAM_ACTION(DO)
#define ACTION_ENUMERATOR(id, name, keys) ACTION_##id,

// The active controller's own actions follow: its first is ACTION_COUNT, and is named "NAME.ACTION".
typedef enum Action : uint32_t {
    FOR_EACH_ACTION(ACTION_ENUMERATOR)
    ACTION_COUNT,
    ACTION_NONE = ACTION_COUNT + TRIPOD_MAX_ACTIONS
} Action;
// clang-format on

// Whether it lasts until its key is released.
static inline bool action_is_held(Action action) {
    return action < ACTION_NEXT_CONTROLLER || action >= ACTION_COUNT;
}

static inline bool action_switches_controller(Action action) {
    return action >= ACTION_NEXT_CONTROLLER && action <= ACTION_CONTROLLER_9;
}

static inline bool action_controls_playback(Action action) {
    return action >= ACTION_PAUSE && action <= ACTION_NEXT_VARIANT;
}

static inline bool action_is_recorded(Action action) {
    return action < ACTION_PREVIOUS_FILE || action >= ACTION_COUNT;
}

typedef struct ActionName {
    char text[2 * TRIPOD_MAX_NAME + 2];
} ActionName;

// The number of built-in actions plus the controller's. In these functions `controller` may be nullptr.
Action action_get_count(const tripod_controller *controller);
ActionName action_get_name(Action action, const tripod_controller *controller);
[[nodiscard]] bool action_parse(const char *name, const tripod_controller *controller, Action *action,
                                Error *error);

// Returns a comma-separated list of chords.
const char *action_get_default_keys(Action action, const tripod_controller *controller);
