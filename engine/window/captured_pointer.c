#include "window/captured_pointer.h"

// An absolute device counts from the screen's origin in pixels or in finer units, so its value is at least
// the screen coordinate, unless confinement has moved the pointer up to the window's first row or column. A
// displacement is below the coordinate that it leads to. An unchanged axis may be omitted, and reads as 0.
static bool is_absolute_axis(double raw_value, double screen_coordinate, double window_coordinate,
                             bool is_unchanged) {
    return raw_value >= screen_coordinate - 1 || (raw_value > 0 && window_coordinate <= 0) ||
           (raw_value == 0 && is_unchanged);
}

static bool is_absolute_motion(const CapturedPointer *pointer, tripod_vec2 raw_value,
                               const PointerLocation *location) {
    tripod_vec2 position = location->window_position, previous = pointer->previous_window_position;
    // Either kind of device can reach the bottom right corner with a large value.
    if (position.x >= location->window_size.x - 1 && position.y >= location->window_size.y - 1)
        return pointer->is_absolute;
    return is_absolute_axis(raw_value.x, location->screen_position.x, position.x,
                            pointer->is_absolute && position.x == previous.x) &&
           is_absolute_axis(raw_value.y, location->screen_position.y, position.y,
                            pointer->is_absolute && position.y == previous.y);
}

void captured_pointer_apply_motion(CapturedPointer *pointer, tripod_vec2 raw_value,
                                   const PointerLocation *location) {
    if (!location && pointer->is_absolute)
        return; // the next located event includes this motion
    bool was_absolute = pointer->is_absolute;
    pointer->is_absolute = location && is_absolute_motion(pointer, raw_value, location);
    if (!pointer->is_absolute) {
        pointer->position.x += raw_value.x;
        pointer->position.y += raw_value.y;
        return;
    }
    if (was_absolute) {
        pointer->position.x += location->window_position.x - pointer->previous_window_position.x;
        pointer->position.y += location->window_position.y - pointer->previous_window_position.y;
    }
    pointer->previous_window_position = location->window_position;
}
