// Feeds the session from the window, or from --script.
#pragma once

#include "viewer/viewer.h"

// The active controller may have taken some of the chords that are bound to ACTION_QUIT.
ChordList viewer_get_quit_chords(const Viewer *viewer);

// Whether input, a visible animation or the camera's own motion calls for a frame. Always false under a
// script.
bool viewer_needs_camera_frame(const Viewer *viewer);

// When the script's next frame or its end is due, on clock_get_seconds(); INFINITY if no script is playing.
double viewer_get_script_due_time(const Viewer *viewer);

// The caller of the functions below holds OutputFiles.stream_mutex.

// Starts the session's clock on the first scene, and with it the script, the recording and the pose table.
[[nodiscard]] bool viewer_start_session(Viewer *viewer, Error *error);

// Sends the queued events to the overlay, and those that it does not consume to the session. They are
// discarded under a script, and before the first scene.
[[nodiscard]] bool viewer_dispatch_events(Viewer *viewer, Error *error);

// Advances the camera to the present if it needs a frame, or plays every frame of the script that is due.
[[nodiscard]] bool viewer_advance_camera(Viewer *viewer, Error *error);
