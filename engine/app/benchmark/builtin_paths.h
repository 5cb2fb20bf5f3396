// The built-in camera paths, as input scripts. Stored results depend on them, so they must never change.
#pragma once

#include "input/script.h"

// A path of `frame_count` frames is played at frame_count / BUILTIN_PATH_SECONDS hertz.
constexpr double BUILTIN_PATH_SECONDS = 2;

// One revolution of `start_pose` about its target and the world's up axis.
[[nodiscard]] Script *create_orbit_script(size_t frame_count, const tripod_pose *start_pose, bool z_up,
                                          Error *error);

// Drags, scrolling and keys, for a viewport of `viewport_size` window units.
[[nodiscard]] Script *create_tour_script(size_t frame_count, tripod_vec2 viewport_size, Error *error);
