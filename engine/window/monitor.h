#pragma once

#include <tripod/controller.h>

// The refresh rate, in hertz, of the monitor that contains `screen_position`. If there is none, or
// `screen_position` is nullptr, it is that of the fastest monitor. It is 60 if no monitor reports a rate.
double monitor_get_refresh_rate(const tripod_vec2 *screen_position);
