#include "session/start_view.h"

#include <tripod/helpers.h>

static constexpr double MAX_MOTION_RADIUS_RATIO = 8;

static bool should_fit_motion(const SessionOptions *options, Document *document) {
    if (!options->fits_motion || document_get_playback_state(document)->timeline.clip == NO_INDEX)
        return false;
    tripod_scene motion = document_get_bounds(document, false),
                 pose = document_get_inlier_bounds(document, false);
    return tripod_scene_radius(&motion) <= MAX_MOTION_RADIUS_RATIO * tripod_scene_radius(&pose);
}

bool start_view_compute_pose(const SessionOptions *options, Document *document, bool z_up, double aspect,
                             tripod_pose *pose, Error *error) {
    bool fits_box = options->fits_bounding_box || should_fit_motion(options, document);
    tripod_scene bounds =
        fits_box ? document_get_bounds(document, z_up) : document_get_inlier_bounds(document, z_up);
    if (options->start_bounds)
        bounds = (tripod_scene){options->start_bounds->min, options->start_bounds->max, z_up};
    tripod_start start = {.eye = options->has_eye ? &options->eye : nullptr,
                          .target = options->has_target ? &options->target : nullptr,
                          .fov = options->fov,
                          .projection = options->orthographic ? TRIPOD_ORTHOGRAPHIC : TRIPOD_PERSPECTIVE};
    if (!tripod_pose_start(&bounds, aspect, &start, pose))
        return FAIL(error, "the eye is at the target, or too far from it; change --eye or --target");
    if (!options->has_eye && !fits_box)
        document_fit_pose(document, pose, start.target, aspect);
    if (options->roll != 0)
        tripod_pose_rotate(pose, pose->eye, tripod_quat_about(tripod_pose_forward(pose), options->roll));
    return true;
}
