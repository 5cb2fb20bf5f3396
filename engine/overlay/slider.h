// The mapping between a parameter's value and the position of its slider's knob.
#pragma once

#include "overlay/rect.h"

#include <tripod/controller.h>

constexpr float SLIDER_KNOB_RADIUS = 6; // the knob's centre stays this far from each end of the slider

float slider_get_knob_x(const tripod_parameter *parameter, Rect rect, double value);

// The result has three significant digits, and snaps to the default within two points of its position.
double slider_get_value(const tripod_parameter *parameter, Rect rect, float knob_x);
