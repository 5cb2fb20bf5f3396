#include "overlay/slider.h"

#include <tripod/helpers.h>

static constexpr float DEFAULT_SNAP_DISTANCE = 2;

// The space in which the knob moves linearly.
static double to_slider_space(const tripod_parameter *parameter, double value) {
    return parameter->kind == TRIPOD_LOGARITHMIC ? log(value) : value;
}

float slider_get_knob_x(const tripod_parameter *parameter, Rect rect, double value) {
    double min = to_slider_space(parameter, parameter->min), max = to_slider_space(parameter, parameter->max);
    double fraction = max > min ? (to_slider_space(parameter, value) - min) / (max - min) : 0;
    Rect track = rect_inset(rect, SLIDER_KNOB_RADIUS, 0);
    return track.x + (float)fraction * track.width;
}

double slider_get_value(const tripod_parameter *parameter, Rect rect, float knob_x) {
    Rect track = rect_inset(rect, SLIDER_KNOB_RADIUS, 0);
    double fraction = (knob_x - track.x) / track.width;
    if (!(fraction > 0 && fraction < 1))
        return fraction > 0 ? parameter->max : parameter->min;
    if (fabsf(knob_x - slider_get_knob_x(parameter, rect, parameter->initial)) < DEFAULT_SNAP_DISTANCE)
        return parameter->initial;

    double min = to_slider_space(parameter, parameter->min), max = to_slider_space(parameter, parameter->max);
    bool is_logarithmic = parameter->kind == TRIPOD_LOGARITHMIC;
    double value = min + fraction * (max - min);
    value = is_logarithmic ? exp(value) : value;
    double steps_per_unit = pow(10, 2 - floor(log10(is_logarithmic ? value : max - min)));
    return tripod_clamp(round(value * steps_per_unit) / steps_per_unit, parameter->min, parameter->max);
}
