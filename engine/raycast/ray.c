#include "raycast/ray.h"

#include <tripod/helpers.h>

// The radius covers the largest point sprite, which is 6 pixels wide. In a taller view it grows with the
// height, as the width of lines does.
static constexpr double MIN_TOLERANCE_PIXELS = 4.25;
static constexpr double MIN_TOLERANCE_VIEW_HEIGHTS = 1.0 / 180;

RayTolerance ray_tolerance_from_view(const tripod_pose *pose, double viewport_height) {
    double view_heights = fmax(MIN_TOLERANCE_PIXELS / fmax(viewport_height, 1), MIN_TOLERANCE_VIEW_HEIGHTS);
    double radius_at_unit_depth = 2 * view_heights * tripod_pose_half_height(pose, 1);
    return pose->projection == TRIPOD_ORTHOGRAPHIC ? (RayTolerance){.radius = radius_at_unit_depth}
                                                   : (RayTolerance){.slope = radius_at_unit_depth};
}

bool ray_is_valid(tripod_vec3 origin, tripod_vec3 direction) {
    double length = tripod_vec3_length(direction);
    return length > 0 && isfinite(length + tripod_vec3_length(origin));
}
