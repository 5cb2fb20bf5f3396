// The events that drive a session. The window produces them, and each line of a script is one.
#pragma once

#include <tripod/controller.h>

// Each comment names the fields that the event uses.
typedef enum EventKind : uint32_t {
    // Raw device input, which input_translator.h converts to the next group.
    EVENT_PRESS,   // `code`: a Key
    EVENT_RELEASE, // `code`: a Key
    EVENT_AXIS,    // `code`: an Axis; `value`: -1 to 1 for sticks, 0 to 1 for triggers

    // Input that is independent of the bindings.
    EVENT_SIZE,      // `point`: in window units; `value`: pixels per unit
    EVENT_CURSOR,    // `point`: in window units from the top left
    EVENT_SCROLL,    // `value`: wheel notches
    EVENT_FOCUS,     // `code`: 1 or 0
    EVENT_MODIFIERS, // `code`: the held subset of TRIPOD_SHIFT, TRIPOD_CONTROL and TRIPOD_ALT
    EVENT_STICK,     // `code`: a tripod_axis; `value`: -1 to 1, with the dead zone removed
    EVENT_ACTION,    // `text`: its name; `code`: 1 when it begins, 0 when a held action ends
    EVENT_SWITCH,    // `text`: a controller's name
    EVENT_SET,       // `text`: NAME.KEY; `value`

    // State changes.
    EVENT_OPEN,     // `text`: a model's path
    EVENT_HIDE,     // `text`: a node pattern
    EVENT_ISOLATE,  // `text`: a node pattern
    EVENT_RELOAD,   // `text`: the name of the plugin whose code is replaced
    EVENT_RADIUS,   // `value`: of the scene that the script was recorded on
    EVENT_UP,       // `code`: 0 for Y, 1 for Z
    EVENT_HOME,     // `pose`: the destination of the home action
    EVENT_JUMP,     // `pose`: shown without a transition
    EVENT_FIT,      // `pose`: the result of a fit action
    EVENT_BOOKMARK, // `pose`: appended to the bookmarks; `code`: its UpAxis, which a script omits
    EVENT_CLEAR_BOOKMARKS,

    // Playback.
    EVENT_ANIMATION, // `text`: a clip's name or index, or "none"; it starts at time 0
    EVENT_TIME,      // `value`: in the clip, in seconds
    EVENT_SPEED,     // `value`: clip seconds per second
    EVENT_PAUSE,     // `code`: 1 or 0
    EVENT_VARIANT,   // `text`: a material variant's name or index, or "none"

    // Script structure and timing.
    EVENT_FORMAT, // `value`: the format version
    EVENT_START,  // the events before it are the starting state
    EVENT_FRAME,
    EVENT_STALL, // `value`: seconds
    EVENT_END,
    EVENT_KIND_COUNT
} EventKind;

typedef struct Event {
    double time; // in seconds from the start of the run
    EventKind kind;
    uint32_t code;
    uint32_t line;    // 1-based in its script; 0 for a live event
    const char *text; // borrowed
    double value;
    union {
        tripod_vec2 point;
        tripod_pose pose;
    };
} Event;
