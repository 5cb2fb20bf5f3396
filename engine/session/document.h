// A loaded model: its SceneState, its timeline and the structures that are derived from them. It holds all
// state that the viewports on one scene share.
#pragma once

#include "raycast/raycaster.h"
#include "session/playback_state.h"
#include "session/visibility.h"

#include <tripod/framing.h>

typedef struct Document Document;

// Takes ownership of `scene`, which is in its rest pose, even on failure.
[[nodiscard]] Document *document_create(SceneState *scene, Error *error);

// Accepts nullptr.
void document_destroy(Document *document);

// Valid until the document is destroyed.
const SceneState *document_get_scene(const Document *document);

// visibility_apply, followed by an update of the derived structures.
[[nodiscard]] bool document_set_visibility(Document *document, const VisibilityRule *rules, size_t rule_count,
                                           Error *error);

const PlaybackState *document_get_playback_state(const Document *document);

// Poses the scene at `run_time`.
[[nodiscard]] bool document_set_playback_state(Document *document, const PlaybackState *state,
                                               double run_time, Error *error);

// Sets the run time. A ray or a fit poses the scene for it if document_update_pose has not.
void document_advance(Document *document, double run_time);
void document_update_pose(Document *document);

// Starts to build the BVH in the background, which the first ray would otherwise do.
void document_build_bvh(Document *document, bool wait);

bool document_cast_ray(Document *document, Ray ray, RayHit *hit);

// The AABB of the visible instances over the whole clip. It does not change with time, so neither do the
// camera speeds and limits that are derived from it.
tripod_scene document_get_bounds(const Document *document, bool z_up);

// The AABB of the visible instances in the rest pose, which identifies the model whatever the clip.
tripod_scene document_get_rest_bounds(const Document *document);

// The AABB of the visible geometry in its current pose, without its distant outliers.
tripod_scene document_get_inlier_bounds(Document *document, bool z_up);

// Moves `pose` so that the visible geometry, without its distant outliers, fills the view. `target` is
// optional, and `aspect` is width over height.
void document_fit_pose(Document *document, tripod_pose *pose, const tripod_vec3 *target, double aspect);
