// The user interface over the scene: the toolbar, the timeline, the panels, the axis gizmo and notifications.
// It needs no GPU: a layout produces shapes for the renderer, and a click produces an event for the session.
#pragma once

#include "base/frame_stats.h"
#include "image/overlay_batch.h"
#include "input/event.h"
#include "overlay/overlay_desc.h"

typedef struct Overlay Overlay;

[[nodiscard]] Overlay *overlay_create(Error *error);

// Accepts nullptr.
void overlay_destroy(Overlay *overlay);

// The batch is valid until the next layout. `*has_changed` is whether it differs from the previous one.
OverlayBatch overlay_update_layout(Overlay *overlay, const OverlayDesc *desc, bool *has_changed);

// When the layout next changes without input, on the clock of OverlayDesc.time; INFINITY for never.
double overlay_get_next_change_time(const Overlay *overlay);

typedef enum OverlayResult : uint8_t {
    OVERLAY_IGNORED,  // forward the event to the session
    OVERLAY_CONSUMED, // do not forward it
    OVERLAY_REPLACED, // forward `*replacement` instead. Its text is valid until the next call
} OverlayResult;

// Tests an event against the last layout.
OverlayResult overlay_handle_event(Overlay *overlay, const Event *event, Event *replacement);

// Whether the timeline's knob is held.
bool overlay_is_scrubbing(const Overlay *overlay);

// Handles ACTION_HELP, ACTION_PARAMETERS, ACTION_FRAME_TIMES and ACTION_HIDE_OVERLAY, and ignores the others.
void overlay_handle_action(Overlay *overlay, Action action);

// Shows `text` for a few seconds. An error stays longer, and shows even while the overlay is hidden.
void overlay_add_notification(Overlay *overlay, bool is_error, const char *text);

void overlay_add_frame_stats(Overlay *overlay, const FrameStats *stats);
