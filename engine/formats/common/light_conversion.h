// Converts lights without physical units, whose colour includes their intensity.
#pragma once

#include "scene/components.h"

#include <math.h>

// The cone angles are full angles, in radians. The caller sets the node and the name.
static inline SceneLight convert_light(LightType type, const double color[3], double inner_cone,
                                       double outer_cone) {
    double intensity = fmin(fmax(fmax(color[0], color[1]), fmax(color[2], 0)), 1e30);
    SceneLight light = {.type = type, .intensity = (float)intensity};
    for (int i = 0; i < 3; i++)
        light.color[i] = (float)fmin(fmax(intensity > 0 ? color[i] / intensity : 0, 0), 1);
    if (type == LIGHT_SPOT) {
        light.outer_cone_angle = (float)fmin(fmax(outer_cone / 2, 0), M_PI_2);
        light.inner_cone_angle = (float)fmin(fmax(inner_cone / 2, 0), light.outer_cone_angle);
    }
    return light;
}
