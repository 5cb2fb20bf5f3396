// One camera on a Document: a rig, and the state of the view around it. Any number of viewports may share a
// document. Every change applies at `time`, so the same calls give the same poses.
#pragma once

#include "input/actions.h"
#include "input/event.h"
#include "session/document.h"

#include <glib.h>
#include <tripod/rig.h>

typedef struct ViewportDesc {
    tripod_vec2 size; // in window units
    void *context;
    // Required. A controller's log message or fault.
    void (*on_notice)(void *context, tripod_notice kind, const char *text);
} ViewportDesc;

// Its owner advances `time` and may reset `rig_seconds`. The functions below change the other fields.
typedef struct Viewport {
    ViewportDesc desc;
    tripod_rig *rig;
    Document *document; // borrowed; nullptr until viewport_set_document
    double time;
    double rig_seconds; // wall-clock time spent in the rig, rays included

    tripod_vec2 size;
    bool z_up, is_pointer_captured;
    tripod_pose home;

    GArray *bookmarks;        // of tripod_pose
    GArray *bookmark_up_axes; // of UpAxis, parallel to `bookmarks`; UP_FROM_FILE is unknown
    size_t bookmark_number;   // 1-based, of the one that was last added or visited; 0 for none
} Viewport;

[[nodiscard]] Viewport *viewport_create(const ViewportDesc *desc, Error *error);

// Accepts nullptr.
void viewport_destroy(Viewport *viewport);

const tripod_controller *viewport_get_controller(const Viewport *viewport); // the active one

// None of these moves the camera. Set the document again after its bounds change. The other two need one.
void viewport_set_document(Viewport *viewport, Document *document);
void viewport_set_z_up(Viewport *viewport, bool z_up);
void viewport_set_home(Viewport *viewport, const tripod_pose *home);

// Sets the event's time.
void viewport_send(Viewport *viewport, tripod_event event);
void viewport_advance_to_frame(Viewport *viewport);

// Applies an EVENT_SIZE, EVENT_CURSOR, EVENT_SCROLL, EVENT_FOCUS, EVENT_MODIFIERS or EVENT_STICK.
void viewport_apply_input(Viewport *viewport, const Event *event);

// For actions that satisfy action_is_held.
void viewport_set_action_held(Viewport *viewport, Action action, bool is_held);

// Performs home, an axis view, isometric, orthographic or pointer capture, and ignores any other action.
void viewport_perform_view_action(Viewport *viewport, Action action);

// Returns the pose in which the geometry, or else its bounding box, fills the view. It keeps the direction
// that the camera is moving towards.
tripod_pose viewport_compute_fit(Viewport *viewport, bool fits_bounding_box);
