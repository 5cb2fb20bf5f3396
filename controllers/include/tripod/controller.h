// The interface between tripod and a camera controller. This header is the whole plugin ABI.
//
// A controller is a descriptor and one function, `step`, which receives the pose and the input, and changes
// the pose. The host does the rest: smoothing, transitions (flights), time-step clamping, key bindings, help,
// and parameter storage.
//
// Version 1 is frozen. Structs that start with `size` may gain fields at the end, the others never change,
// and extensions are looked up by name. Ignore event kinds and bits that you do not know.
// Angles are in degrees, times in seconds, and positions in world space, which is the model's own
// coordinates. One thread at a time calls a controller.
#ifndef TRIPOD_CONTROLLER_H
#define TRIPOD_CONTROLLER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TRIPOD_ABI_VERSION 1

typedef struct tripod_vec2 {
    double x, y;
} tripod_vec2;

typedef struct tripod_vec3 {
    double x, y, z;
} tripod_vec3;

typedef struct tripod_quat {
    double x, y, z, w;
} tripod_quat;

enum { TRIPOD_PERSPECTIVE, TRIPOD_ORTHOGRAPHIC };

// The camera's position, orientation and lens, in world space.
typedef struct tripod_pose {
    tripod_vec3 eye;
    tripod_quat orientation; // unit; camera to world. The camera looks along -Z, with +Y up and +X right
    double distance;         // from the eye to the pivot, along the view; above 0
    double fov;              // vertical, in degrees. An orthographic view is as tall as this at the pivot
    int32_t projection;      // TRIPOD_PERSPECTIVE or TRIPOD_ORTHOGRAPHIC
} tripod_pose;

// ---- Host services ----

typedef struct tripod_ray {
    tripod_vec3 origin;
    tripod_vec3 direction; // unit
} tripod_ray;

typedef struct tripod_hit {
    tripod_vec3 point;
    tripod_vec3 normal; // unit, facing the ray's origin
    double distance;    // along the ray
} tripod_hit;

// Valid only during the call that it is passed to.
typedef struct tripod_host tripod_host;
struct tripod_host {
    uint32_t size;
    uint32_t bookmark_count;
    tripod_vec3 min, max; // the scene's bounds
    tripod_vec3 up;       // unit
    double radius;        // half the diagonal of the bounds; above 0. Scale every length by it
    void *context;        // private to the host

    // Finds the closest visible surface along the ray; culled back faces are skipped. In the viewer it also
    // hits points and lines within a few pixels, with a normal opposite to the ray. On a miss it returns
    // false and does not modify `hit`.
    bool (*cast_ray)(const tripod_host *host, const tripod_ray *ray, tripod_hit *hit);
    // Casts a batch of rays. In an isolated plugin, 128 rays cost one round trip to the viewer, as one
    // cast_ray does. A miss has an infinite distance.
    void (*cast_rays)(const tripod_host *host, const tripod_ray *rays, uint32_t count, tripod_hit *hits);
    // False if `index` is not below `bookmark_count`.
    bool (*bookmark)(const tripod_host *host, uint32_t index, tripod_pose *pose);
    // Shows the user one line. The host copies it.
    void (*log)(const tripod_host *host, const char *text);
    // A host extension by name, or NULL. Version 1 has none.
    const void *(*extension)(const tripod_host *host, const char *name);
};

// ---- One step ----

enum { TRIPOD_BUTTON_LEFT = 1, TRIPOD_BUTTON_MIDDLE = 2, TRIPOD_BUTTON_RIGHT = 4 };
enum { TRIPOD_SHIFT = 1, TRIPOD_CONTROL = 2, TRIPOD_ALT = 4 };

enum {
    TRIPOD_STEP_ADOPT,   // the host set the pose: keep it, and reset drags and velocity
    TRIPOD_STEP_TIME,    // `seconds` have passed. Sent while an axis or action is held, or TRIPOD_MOVING
    TRIPOD_STEP_PRESS,   // `button` went down
    TRIPOD_STEP_RELEASE, // `button` went up. A drag may also end with TRIPOD_STEP_ADOPT
    TRIPOD_STEP_MOTION,  // the pointer moved by `motion`, with a button held or while captured
    TRIPOD_STEP_WHEEL,   // the wheel turned by `notches`
    TRIPOD_STEP_ACTION,  // `action` was pressed
};

// Valid only during the call that it is passed to.
typedef struct tripod_step {
    uint32_t size;
    uint32_t kind; // TRIPOD_STEP_...
    const tripod_host *host;

    // The controller may change these.
    tripod_pose pose;   // the goal, toward which the displayed pose is smoothed
    tripod_vec3 pivot;  // the center of rotation: the picked point, else `distance` ahead.
                        // To rotate about another point, store it here
    tripod_vec3 turn;   // a rotation vector, initially zero. Add axis * degrees for each rotation, so that
                        // smoothing can follow one of over 180 degrees
    double *parameters; // the values, in the order of the controller's table; always within their ranges

    // The event. Each field is zero in steps of other kinds.
    double seconds;     // at most 0.2
    tripod_vec2 motion; // in window units, right and down
    double notches;     // positive is closer; may be fractional
    uint32_t button;    // one TRIPOD_BUTTON_...
    uint32_t action;    // an index into the controller's table

    // The current state.
    tripod_pose shown;    // the displayed pose; rays from the pointer start here
    tripod_vec2 viewport; // its size in window units
    tripod_vec2 pointer;  // from the top left; the centre while captured
    tripod_vec3 move;     // keys and stick: x right, y up, z forward; no longer than 1
    tripod_vec2 look;     // arrows and stick, like a drag: x right, y down; no longer than 1
    uint32_t buttons;     // those held
    uint32_t modifiers;   // TRIPOD_SHIFT, TRIPOD_CONTROL, TRIPOD_ALT
    uint32_t actions;     // bit i is set while action i is held
    uint32_t captured;    // 1 while the pointer is captured
} tripod_step;

// What `step` returns: 0, or any of these bits.
enum {
    TRIPOD_MOVING = 1,  // it keeps moving without input, so it needs TRIPOD_STEP_TIME
    TRIPOD_UNEASED = 2, // unsmoothed: this step's change is displayed immediately
    TRIPOD_FAILED = 4,  // a fatal error; the last logged line is the reason
};

// ---- The descriptor ----
// Names and keys are made of letters, digits, '_' and '-'. Each table ends with an entry of zeros.

enum { TRIPOD_MAX_NAME = 63, TRIPOD_MAX_PARAMETERS = 32, TRIPOD_MAX_ACTIONS = 16, TRIPOD_MAX_HINTS = 24 };

enum {
    TRIPOD_NUMBER,
    TRIPOD_LOGARITHMIC, // a number above 0 whose slider is logarithmic
    TRIPOD_TOGGLE,      // 0 or 1
};

typedef struct tripod_parameter {
    const char *key; // as in --set NAME.KEY=VALUE
    const char *label;
    double initial, min, max;
    const char *unit; // such as "deg/px" or "R/s"; may be NULL
    uint32_t kind;    // TRIPOD_NUMBER, TRIPOD_LOGARITHMIC or TRIPOD_TOGGLE
} tripod_parameter;

typedef struct tripod_action {
    const char *name;
    const char *label;
    // Its default keys, as scripts name them: "j", "shift+r, pad-a" or "none". The host's bindings take
    // precedence, and it leaves r, t, j, k, p, enter, pad-a and pad-b free.
    const char *key;
} tripod_action;

enum {
    TRIPOD_USES_LEFT_DRAG = 1 << 0,
    TRIPOD_USES_MIDDLE_DRAG = 1 << 1,
    TRIPOD_USES_RIGHT_DRAG = 1 << 2,
    TRIPOD_USES_WHEEL = 1 << 3,
    TRIPOD_USES_MOVE_X = 1 << 4,
    TRIPOD_USES_MOVE_Y = 1 << 5,
    TRIPOD_USES_MOVE_Z = 1 << 6,
    TRIPOD_USES_LOOK = 1 << 7,
    TRIPOD_USES_CAPTURE = 1 << 8, // motion of the captured pointer
};

// One line of help. The host names the keys and buttons that are bound to the inputs.
typedef struct tripod_hint {
    const char *effect;
    uint32_t inputs;    // TRIPOD_USES_...: any one of them has the effect
    uint32_t modifiers; // held with it. With no inputs, the line is about the modifiers alone
} tripod_hint;

enum {
    TRIPOD_LEVEL = 1,        // it keeps the horizon level, so the host removes roll before TRIPOD_STEP_ADOPT
    TRIPOD_FIRST_PERSON = 2, // it rotates about the eye: no pivot is picked, and home is a jump
};

// The table and all that it points to belong to the controller, and last as long as its code is loaded.
typedef struct tripod_controller tripod_controller;
struct tripod_controller {
    uint32_t abi_version; // TRIPOD_ABI_VERSION; nothing else is read unless it matches
    uint32_t size;        // sizeof(tripod_controller)
    const char *name;
    const char *summary;                // one line
    const tripod_parameter *parameters; // may be NULL
    const tripod_action *actions;       // may be NULL
    const tripod_hint *hints;           // may be NULL
    uint32_t traits;                    // TRIPOD_LEVEL, TRIPOD_FIRST_PERSON
    uint32_t state_size; // `state` is this many zeroed bytes, which the host owns; NULL if there are none

    // The first step after `init` is TRIPOD_STEP_ADOPT. So is the first after a change of scene.
    uint32_t (*step)(void *state, tripod_step *step);

    // Each of these may be NULL. One table may serve several states at once. `release` frees what `init`
    // acquired, and is not called if `init` failed.
    bool (*init)(void *state, const tripod_controller *controller, const tripod_host *host);
    void (*release)(void *state);
    const void *(*extension)(const char *name); // NULL for a name that it does not know
};

// An extension that serializes state across a reload. The bytes may come from an older build of the plugin.
#define TRIPOD_HANDOVER "tripod.handover"
enum { TRIPOD_MAX_HANDOVER = 16384 };

typedef struct tripod_handover {
    // Writes at most TRIPOD_MAX_HANDOVER bytes, and returns how many. They must not contain pointers.
    uint32_t (*save)(void *state, void *bytes);
    // Called on the new code after its first TRIPOD_STEP_ADOPT, if anything was saved.
    void (*restore)(void *state, const void *bytes, uint32_t size);
} tripod_handover;

// The one symbol that a plugin defines.
#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
extern const tripod_controller tripod_plugin;

#ifdef __cplusplus
}
#endif

#endif
