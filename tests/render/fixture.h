// Rendering test scenes offscreen, and comparing the images.
#pragma once

#include "../gpu/require_ok.h"
#include "../scene/scene_fixtures.h"
#include "render/renderer.h"

constexpr uint32_t GREY_BACKGROUND = 0x767676;

// ---- The renderer ----

typedef struct Fixture {
    Renderer *renderer;
    RenderView *render_view;
    SceneState *scene;
    FrameStats last_stats;
    GString *notices; // one line each
} Fixture;

// Overrides the callbacks of `desc`. Returns nullptr on failure.
Fixture *fixture_try_create(RendererDesc desc, Error *error);
Fixture *fixture_create(RendererDesc desc);
void fixture_destroy(Fixture *fixture);

// cmocka's setup and teardown functions, for tests whose `*state` is a Fixture.
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

// Takes ownership of `scene`, and destroys the previous one.
void set_scene(Fixture *fixture, SceneState *scene);
void build_lods(Fixture *fixture);

// Draws one frame and waits for it.
FrameStats draw_frame(Fixture *fixture, View view);

// Calls renderer_refine_view until it is not REFINE_MORE, requires REFINE_READY, and returns the call count.
int refine_until_ready(Fixture *fixture, RenderView *render_view);

// ---- Views ----

// 160 by 120 with one sample per pixel, on black. The second looks at the origin.
View make_view(tripod_vec3 eye, tripod_vec3 target);
View make_view_from(double x, double y, double z);

static inline View with_detail(View view, Detail detail) {
    view.detail = detail;
    return view;
}

// ---- Images ----

void host_image_clear(HostImage *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HostImage, host_image_clear)

HostImage capture_image(Fixture *fixture, View view);
// Calls set_scene first.
HostImage capture_scene(Fixture *fixture, SceneState *scene, View view);
HostImage read_frame(Fixture *fixture);

typedef struct Pixel {
    int r, g, b, a;
} Pixel;

Pixel get_pixel(const HostImage *image, int x, int y);

#define assert_pixel(image, x, y, red, green, blue)                                                          \
    do {                                                                                                     \
        Pixel actual = get_pixel(image, x, y);                                                               \
        assert_near(actual.r, red, 2);                                                                       \
        assert_near(actual.g, green, 2);                                                                     \
        assert_near(actual.b, blue, 2);                                                                      \
    } while (0)

// The pixels where any channel, alpha included, differs by more than `tolerance`. SIZE_MAX if the sizes or
// the channel counts differ.
size_t count_differing_pixels(const HostImage *a, const HostImage *b, int tolerance);

// The pixels that differ from the image's most frequent colour: 0 for a blank image.
size_t count_foreground_pixels(const HostImage *image);

// Two blank images do not match.
#define assert_images_match(expected, actual, tolerance)                                                     \
    do {                                                                                                     \
        assert_between(count_foreground_pixels(expected), 50, INFINITY);                                     \
        assert_int_equal(count_differing_pixels(expected, actual, tolerance), 0);                            \
    } while (0)

// ---- Scenes ----

Material make_unlit_material(float r, float g, float b);

// Adds a material, a mesh and a root node: a square that faces +z, with UV (0, 0) at the top left.
void add_square(SceneAsset *asset, Material material, tripod_vec3 center, float half_side);

SceneAsset *create_asset();
SceneState *create_state(SceneAsset *asset);
