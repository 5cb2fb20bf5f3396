// Views of a whole scene, worked out without a rig.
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

// What the user asked of the starting view; all of it is optional.
typedef struct tripod_start {
    const tripod_vec3 *eye;    // NULL: from the front, right and above, far enough to show everything
    const tripod_vec3 *target; // NULL: the middle of the scene
    double fov;                // 0: 45 degrees
    int32_t projection;
} tripod_start;

// A level view. `aspect` is width over height. False if the eye is at the target, or no valid pose results.
bool tripod_pose_start(const tripod_scene *scene, double aspect, const tripod_start *start,
                       tripod_pose *pose);

// Keeps the direction and the lens, and moves the camera so that the bounds fill most of the view.
void tripod_pose_fit(tripod_pose *pose, const tripod_scene *scene, double aspect);

#ifdef __cplusplus
}
#endif

#endif
