// An overlay over a rig with the built-in controllers, in a window of 1280x720.
#pragma once

#include "overlay/overlay.h"

#include <glib.h>
#include <stdlib.h>

typedef struct OverlayFixture {
    Overlay *overlay;
    tripod_rig *rig;
    Bindings *bindings;
    KeyLayout key_layout;
    OverlayDesc desc;
    OverlayBatch batch; // of the last layout
} OverlayFixture;

// Returns whether the batch changed.
static inline bool update_layout(OverlayFixture *fixture) {
    bool has_changed;
    fixture->batch = overlay_update_layout(fixture->overlay, &fixture->desc, &has_changed);
    return has_changed;
}

static inline void open_all_panels(OverlayFixture *fixture) {
    for (Action action = ACTION_HELP; action <= ACTION_FRAME_TIMES; action++)
        overlay_handle_action(fixture->overlay, action);
    update_layout(fixture);
}

static inline OverlayFixture *overlay_fixture_create() {
    Error error;
    OverlayFixture *fixture = g_new0(OverlayFixture, 1);
    fixture->overlay = overlay_create(&error);
    fixture->rig = tripod_rig_create(nullptr);
    if (!fixture->overlay || !fixture->rig)
        abort();
    fixture->bindings = bindings_create();
    fixture->desc = (OverlayDesc){.rig = fixture->rig,
                                  .bindings = fixture->bindings,
                                  .key_layout = &fixture->key_layout,
                                  .width = 1280,
                                  .height = 720,
                                  .pixels_per_unit = 1,
                                  .scale = 1,
                                  .has_scene = true};
    update_layout(fixture);
    return fixture;
}

static inline void overlay_fixture_destroy(OverlayFixture *fixture) {
    overlay_destroy(fixture->overlay);
    tripod_rig_destroy(fixture->rig);
    bindings_destroy(fixture->bindings);
    g_free(fixture);
}
