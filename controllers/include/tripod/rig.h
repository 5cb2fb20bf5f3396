// The rig owns the camera's pose and a set of controllers. Send it timestamped events, advance it once a
// frame, and draw the pose that it returns. It reads no clock: the same calls give the same poses, bit for
// bit. One thread at a time may use a rig.
#ifndef TRIPOD_RIG_H
#define TRIPOD_RIG_H

#include <tripod/framing.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tripod_rig tripod_rig;

// ---- Creation ----

typedef enum tripod_notice {
    TRIPOD_NOTICE_LOG,   // a controller's own message
    TRIPOD_NOTICE_FAULT, // a controller failed; orbit has taken over from the last valid pose
} tripod_notice;

// Callbacks of the embedding program. Either function may be NULL, and neither may call the rig.
typedef struct tripod_rig_services {
    void *context;
    // The distance to the nearest surface along the ray, and its unit normal, which may face either way.
    bool (*cast_ray)(void *context, const tripod_ray *ray, double *distance, tripod_vec3 *normal);
    // `text` names the controller and lasts for the call. It comes from plugins, so it may hold any bytes.
    void (*notice)(void *context, tripod_notice kind, const char *text);
} tripod_rig_services;

// A rig at time 0 with orbit (active), fps and focus, which looks at a cube of side 2 through a viewport of
// 1280 by 720. `services` is copied and may be NULL. Returns NULL when out of memory.
tripod_rig *tripod_rig_create(const tripod_rig_services *services);
void tripod_rig_destroy(tripod_rig *rig);

// Sets the scene and its home view. The camera stays; send TRIPOD_EVENT_JUMP to start from `home`.
void tripod_rig_set_scene(tripod_rig *rig, const tripod_scene *scene, const tripod_pose *home);

// Copies the bookmarks that controllers may read. False when out of memory.
bool tripod_rig_set_bookmarks(tripod_rig *rig, const tripod_pose *poses, uint32_t count);

// Appends one bookmark in amortized constant time. False when out of memory.
bool tripod_rig_add_bookmark(tripod_rig *rig, const tripod_pose *pose);

// ---- Events and frames ----

typedef enum tripod_axis {
    TRIPOD_AXIS_MOVE_X, // positive is right
    TRIPOD_AXIS_MOVE_Y, // up
    TRIPOD_AXIS_MOVE_Z, // forward
    TRIPOD_AXIS_LOOK_X, // right
    TRIPOD_AXIS_LOOK_Y, // down
    TRIPOD_AXIS_COUNT
} tripod_axis;

// Each comment names the fields that the event uses. Events with invalid values are ignored. A flight is an
// eased transition between two poses.
typedef enum tripod_event_kind {
    TRIPOD_EVENT_VIEWPORT,  // `point`: its size, in the pointer's units
    TRIPOD_EVENT_POINTER,   // `point`: where it is, from the top left; unbounded while captured
    TRIPOD_EVENT_BUTTON,    // `code`: one TRIPOD_BUTTON_...; `on`. A left double click picks the pivot
    TRIPOD_EVENT_WHEEL,     // `value`: notches; positive is closer
    TRIPOD_EVENT_MODIFIERS, // `code`: all of TRIPOD_SHIFT, TRIPOD_CONTROL and TRIPOD_ALT that are now held
    TRIPOD_EVENT_KEY,       // `code`: a tripod_axis; `value`: which of its two keys, -1 or 1; `on`
    TRIPOD_EVENT_STICK,     // `code`: a tripod_axis; `value`: -1 to 1, after the dead zone
    TRIPOD_EVENT_ACTION,    // `code`: an index into the active controller's actions; `on`
    TRIPOD_EVENT_CAPTURE,   // `on`. The pointer's next motion is dropped
    TRIPOD_EVENT_FOCUS,     // `on`. Losing it releases every input, and later releases are ignored

    // These reset held keys and drags, and cancel a flight.
    TRIPOD_EVENT_SWITCH,    // `code`: a controller's index. Nothing happens if it is the active one
    TRIPOD_EVENT_NEXT,      // the next controller, wrapping around
    TRIPOD_EVENT_PREVIOUS,  // the previous controller, wrapping around
    TRIPOD_EVENT_JUMP,      // `pose`: displays it immediately
    TRIPOD_EVENT_FLY,       // `pose`: flies there. Input interrupts any flight
    TRIPOD_EVENT_HOME,      // flies there; a first-person controller jumps
    TRIPOD_EVENT_FIT,       // flies to tripod_pose_fit of the scene's bounds
    TRIPOD_EVENT_VIEW_FROM, // `direction`: orbits the target until the eye is on that side of it
    TRIPOD_EVENT_ISOMETRIC, // the same, from the front, right and above in equal parts

    TRIPOD_EVENT_ORTHOGRAPHIC, // toggles the projection
    TRIPOD_EVENT_PICK_PIVOT,   // as a double click does
} tripod_event_kind;

typedef struct tripod_event {
    double time; // in seconds; a time in the past means now
    tripod_event_kind kind;
    uint32_t code;
    bool on; // pressed, captured or focused
    double value;
    tripod_vec2 point;
    tripod_vec3 direction;
    tripod_pose pose;
} tripod_event;

// Advances to the event's time, then applies it.
void tripod_rig_send(tripod_rig *rig, const tripod_event *event);

// Advances to a frame's time and returns the pose to draw. From one frame to the next a controller gets at
// most 0.2 s, which bounds the motion after a stall.
tripod_pose tripod_rig_frame(tripod_rig *rig, double time);

// The displayed pose.
tripod_pose tripod_rig_pose(const tripod_rig *rig);

// The pose at which the current flight or smoothing ends. View changes start from it, so that they compose.
tripod_pose tripod_rig_get_destination(const tripod_rig *rig);

// Whether a later frame may differ without any new event. If not, there is nothing to draw.
bool tripod_rig_moving(const tripod_rig *rig);

// Whether to mark the pivot: the user is rotating about it, or has just picked it.
bool tripod_rig_turning(const tripod_rig *rig, tripod_vec3 *pivot);

// ---- Controllers ----
// Indices start at 0: orbit, fps, focus, then any of arcball, map, path and walk, then the others by name.
// Adding a controller may change the indices after focus.

// The rig borrows the table until the rig is destroyed or the table replaced. These return NULL on success,
// and otherwise an error message that is valid until the next call on the rig.
const char *tripod_rig_add(tripod_rig *rig, const tripod_controller *controller);
// Replaces the code, and keeps the pose, modified parameters and TRIPOD_HANDOVER state. If the controller has
// failed and no switch has been requested since, it becomes active again.
const char *tripod_rig_replace(tripod_rig *rig, uint32_t index, const tripod_controller *controller);

uint32_t tripod_rig_count(const tripod_rig *rig);
uint32_t tripod_rig_active(const tripod_rig *rig);

// -1 if no controller has the name.
int32_t tripod_rig_find(const tripod_rig *rig, const char *name);

// A controller's descriptor, valid until the next add or replace. Its summary and tables are never NULL,
// and its parameters end with those that the rig gives every controller: `damping` and `flight_time`.
const tripod_controller *tripod_rig_controller(const tripod_rig *rig, uint32_t index);

// -1 if the controller has no such parameter.
int32_t tripod_rig_find_parameter(const tripod_rig *rig, uint32_t controller, const char *key);
double tripod_rig_parameter(const tripod_rig *rig, uint32_t controller, uint32_t parameter);

// False, and nothing changes, if the value is out of range or a toggle's is neither 0 nor 1.
bool tripod_rig_set_parameter(tripod_rig *rig, uint32_t controller, uint32_t parameter, double value);

#ifdef __cplusplus
}
#endif

#endif
