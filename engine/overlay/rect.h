// Layout geometry, in points from the top left. A point is one pixel at a scale of 1.
#pragma once

typedef struct Point {
    float x, y;
} Point;

typedef struct Rect {
    float x, y, width, height;
} Rect;

static inline Rect rect_from_circle(Point center, float radius) {
    return (Rect){center.x - radius, center.y - radius, 2 * radius, 2 * radius};
}

static inline Point rect_get_center(Rect rect) {
    return (Point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static inline bool rect_contains_point(Rect rect, Point point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

// A negative inset enlarges the rectangle.
static inline Rect rect_inset(Rect rect, float x, float y) {
    return (Rect){rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

// These remove a strip from one side of `*rect`, and return it.

static inline Rect rect_cut_top(Rect *rect, float height) {
    Rect strip = {rect->x, rect->y, rect->width, height};
    rect->y += height;
    rect->height -= height;
    return strip;
}

static inline Rect rect_cut_bottom(Rect *rect, float height) {
    rect->height -= height;
    return (Rect){rect->x, rect->y + rect->height, rect->width, height};
}

static inline Rect rect_cut_left(Rect *rect, float width) {
    Rect strip = {rect->x, rect->y, width, rect->height};
    rect->x += width;
    rect->width -= width;
    return strip;
}

static inline Rect rect_cut_right(Rect *rect, float width) {
    rect->width -= width;
    return (Rect){rect->x + rect->width, rect->y, width, rect->height};
}
