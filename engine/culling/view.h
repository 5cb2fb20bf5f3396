// Everything besides the scene that determines an image.
#pragma once

#include <stdint.h>
#include <tripod/controller.h>

typedef enum Detail {
    DETAIL_AUTO, // culls, and selects LODs whose error is under a pixel
    DETAIL_FULL, // culls only what cannot change a pixel
    DETAIL_PLAIN // culls nothing: the reference for the other two
} Detail;

typedef enum ShadingMode {
    SHADING_MODE_SHADED,
    SHADING_MODE_EDGES,
    SHADING_MODE_WIREFRAME,
    SHADING_MODE_COUNT
} ShadingMode;

typedef struct View {
    tripod_pose pose;
    bool z_up;              // orients the lighting and the grid
    uint32_t width, height; // in pixels
    uint32_t samples;       // per pixel. 0 selects 4, or 1 for interactive frames on a software rasteriser
    Detail detail;
    ShadingMode shading_mode;
    bool grid;
    uint32_t background; // 0xRRGGBB, sRGB
    bool transparent;    // clears to zero alpha instead; for renderer_capture
} View;

static inline bool view_equal(const View *a, const View *b) {
    const tripod_pose *p = &a->pose, *q = &b->pose;
    const tripod_quat *r = &p->orientation, *s = &q->orientation;
    return p->eye.x == q->eye.x && p->eye.y == q->eye.y && p->eye.z == q->eye.z && r->x == s->x &&
           r->y == s->y && r->z == s->z && r->w == s->w && p->distance == q->distance && p->fov == q->fov &&
           p->projection == q->projection && a->z_up == b->z_up && a->width == b->width &&
           a->height == b->height && a->samples == b->samples && a->detail == b->detail &&
           a->shading_mode == b->shading_mode && a->grid == b->grid && a->background == b->background &&
           a->transparent == b->transparent;
}
