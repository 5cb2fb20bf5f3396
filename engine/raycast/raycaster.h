// Closest-hit ray queries against the visible instances of a scene, in world space.
//
// The acceleration structure is a two-level BVH: one over the instances, and one for each mesh. Until it is
// built, queries test every primitive; the hit is bit-identical either way.
//
// Any number of threads may call raycaster_cast at once. The other functions belong to the thread that owns
// the SceneState, and must not overlap a cast.
#pragma once

#include "raycast/ray.h"
#include "scene/scene_state.h"

typedef struct Raycaster Raycaster;

// `scene` must outlive the raycaster. This builds no BVH.
[[nodiscard]] Raycaster *raycaster_create(const SceneState *scene, Error *error);

// Cancels a build that is in progress. Accepts nullptr.
void raycaster_destroy(Raycaster *raycaster);

// Refits the BVHs of the instances and the deformed meshes. Call it between a change of the scene and the
// next cast; it returns at once if SceneState.version is unchanged.
void raycaster_update(Raycaster *raycaster);

// Starts to build the BVH in the background. Later calls do nothing.
void raycaster_start_bvh_build(Raycaster *raycaster);

// Starts the build if necessary and waits for it. False if memory or threads ran out, which only makes casts
// slower.
bool raycaster_wait_for_bvh(Raycaster *raycaster);

// Returns false and leaves `hit` unchanged on a miss. A ray that is not finite misses, and so does the back
// face of a single-sided triangle. Ties go to the lowest instance, then to the lowest primitive.
//
// With a tolerance, the ray also hits points within it, except those on the triangle that it hits, and it
// does not pass through the gaps between the points of a scanned surface. It hits lines only while the scene
// has no visible triangles.
bool raycaster_cast(const Raycaster *raycaster, Ray ray, RayHit *hit);
