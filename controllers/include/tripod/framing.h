// Framing: poses that show a whole scene. It needs no rig.
#ifndef TRIPOD_FRAMING_H
#define TRIPOD_FRAMING_H

#include <tripod/controller.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tripod_scene {
    tripod_vec3 min, max; // its bounds
    bool z_up;            // else Y is up
} tripod_scene;

tripod_vec3 tripod_scene_up(const tripod_scene *scene);

// Half the diagonal of the bounds, or 1 for a single point.
double tripod_scene_radius(const tripod_scene *scene);

// The unit direction that is `azimuth` degrees to the right of the scene's front and `elevation` degrees
// above it. The front is +Z, or -Y where Z is up.
tripod_vec3 tripod_scene_direction(const tripod_scene *scene, double azimuth, double elevation);

// Options for the starting view. Zero selects each default.
typedef struct tripod_start {
    const tripod_vec3 *eye;    // NULL: from the front, right and above, far enough to show everything
    const tripod_vec3 *target; // NULL: the center of the scene's bounds
    double fov;                // 0: 45 degrees
    int32_t projection;
} tripod_start;

// A level view. `aspect` is width over height. False if the eye is at the target, or no valid pose results.
bool tripod_pose_start(const tripod_scene *scene, double aspect, const tripod_start *start,
                       tripod_pose *pose);

// Keeps the direction and the lens, and moves the camera so that the bounds fill most of the view.
void tripod_pose_fit(tripod_pose *pose, const tripod_scene *scene, double aspect);

// Geometry, described by its support function.
typedef struct tripod_shape {
    void *context;
    // Returns a point whose dot product with `direction` is the geometry's maximum. `direction` is not unit.
    tripod_vec3 (*find_extreme_point)(void *context, tripod_vec3 direction);
} tripod_shape;

// Like tripod_pose_fit, but `shape` fills the view, and `scene` is its bounds. The camera aims at `target`,
// or for NULL at about the centre of the bounds. It calls find_extreme_point at most 9 times.
void tripod_pose_fit_shape(tripod_pose *pose, const tripod_scene *scene, const tripod_shape *shape,
                           const tripod_vec3 *target, double aspect);

#ifdef __cplusplus
}
#endif

#endif
