#include "fixture.h"

#include <tripod/framing.h>

static void store_stats(void *fixture, const FrameStats *stats) {
    ((Fixture *)fixture)->last_stats = *stats;
}

static void store_notice(void *fixture, const char *message) {
    g_string_append_printf(((Fixture *)fixture)->notices, "%s\n", message);
}

Fixture *fixture_try_create(RendererDesc desc, Error *error) {
    Fixture *fixture = g_new0(Fixture, 1);
    fixture->notices = g_string_new("");
    desc.context = fixture;
    desc.on_frame_stats = store_stats;
    desc.on_notice = store_notice;
    fixture->renderer = renderer_create(&desc, error);
    fixture->render_view = fixture->renderer ? renderer_create_view(fixture->renderer, error) : nullptr;
    if (!fixture->render_view)
        g_clear_pointer(&fixture, fixture_destroy);
    return fixture;
}

Fixture *fixture_create(RendererDesc desc) {
    Fixture *fixture;
    require_ok(fixture = fixture_try_create(desc, &error));
    return fixture;
}

void fixture_destroy(Fixture *fixture) {
    renderer_destroy(fixture->renderer);
    scene_state_destroy(fixture->scene);
    g_string_free(fixture->notices, TRUE);
    g_free(fixture);
}

int fixture_set_up(void **state) {
    *state = fixture_create((RendererDesc){});
    return 0;
}

int fixture_tear_down(void **state) {
    fixture_destroy(*state);
    return 0;
}

void set_scene(Fixture *fixture, SceneState *scene) {
    require_ok(scene && renderer_set_scene(fixture->renderer, scene, &error));
    scene_state_destroy(fixture->scene);
    fixture->scene = scene;
}

void build_lods(Fixture *fixture) {
    require_ok(renderer_build_lods(fixture->renderer, true, &error));
}

FrameStats draw_frame(Fixture *fixture, View view) {
    fixture->last_stats = (FrameStats){};
    require_ok(renderer_draw_frame(fixture->renderer, fixture->render_view, &view, nullptr, 1, &error) &&
               renderer_finish(fixture->renderer, &error));
    assert_int_equal(fixture->last_stats.tag, 1);
    return fixture->last_stats;
}

int refine_until_ready(Fixture *fixture, RenderView *render_view) {
    Refinement refinement;
    int call_count = 0;
    do {
        require_ok((refinement = renderer_refine_view(fixture->renderer, render_view, &error)) !=
                   REFINE_FAILED);
        call_count++;
    } while (refinement == REFINE_MORE);
    assert_int_equal(refinement, REFINE_READY);
    return call_count;
}

View make_view(tripod_vec3 eye, tripod_vec3 target) {
    View view = {.width = 160, .height = 120, .samples = 1, .detail = DETAIL_FULL};
    require(tripod_pose_start(&(tripod_scene){}, 4.0 / 3, &(tripod_start){.eye = &eye, .target = &target},
                              &view.pose));
    return view;
}

View make_view_from(double x, double y, double z) {
    return make_view((tripod_vec3){x, y, z}, (tripod_vec3){});
}

void host_image_clear(HostImage *image) {
    g_clear_pointer(&image->pixels, free);
}

HostImage capture_image(Fixture *fixture, View view) {
    HostImage image;
    require_ok(renderer_capture(fixture->renderer, fixture->render_view, &view, &image, &error));
    require(image.width == view.width && image.height == view.height);
    return image;
}

HostImage capture_scene(Fixture *fixture, SceneState *scene, View view) {
    set_scene(fixture, scene);
    return capture_image(fixture, view);
}

HostImage read_frame(Fixture *fixture) {
    HostImage image;
    require_ok(renderer_read_frame(fixture->renderer, &image, &error));
    return image;
}

Pixel get_pixel(const HostImage *image, int x, int y) {
    require((uint32_t)x < image->width && (uint32_t)y < image->height);
    const uint8_t *pixel = image->pixels + ((size_t)y * image->width + x) * image->channels;
    return (Pixel){pixel[0], pixel[1], pixel[2], image->channels == 4 ? pixel[3] : 255};
}

size_t count_differing_pixels(const HostImage *a, const HostImage *b, int tolerance) {
    if (a->width != b->width || a->height != b->height || a->channels != b->channels)
        return SIZE_MAX;
    size_t count = 0;
    for (size_t i = 0; i < (size_t)a->width * a->height * a->channels; i += a->channels) {
        bool differs = false;
        for (size_t channel = i; channel < i + a->channels; channel++)
            differs |= abs(a->pixels[channel] - b->pixels[channel]) > tolerance;
        count += differs;
    }
    return count;
}

static int compare_colors(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint32_t));
}

size_t count_foreground_pixels(const HostImage *image) {
    size_t pixel_count = (size_t)image->width * image->height, longest_run = 0;
    g_autofree uint32_t *colors = g_new0(uint32_t, pixel_count);
    for (size_t i = 0; i < pixel_count; i++)
        memcpy(&colors[i], image->pixels + i * image->channels, image->channels);
    qsort(colors, pixel_count, sizeof *colors, compare_colors);
    for (size_t i = 0, run = 0; i < pixel_count; i++) {
        run = i > 0 && colors[i] == colors[i - 1] ? run + 1 : 1;
        longest_run = MAX(longest_run, run);
    }
    return pixel_count - longest_run;
}

Material make_unlit_material(float r, float g, float b) {
    Material material = material_get_default();
    memcpy(material.base_color, (float[]){r, g, b, 1}, sizeof material.base_color);
    material.unlit = true;
    return material;
}

void add_square(SceneAsset *asset, Material material, tripod_vec3 center, float half_side) {
    float h = half_side;
    Mesh mesh = {
        .material = asset->material_count,
        .vertex_count = 4,
        .index_count = 6,
        .positions = (vec3s[]){{{-h, -h, 0}}, {{h, -h, 0}}, {{h, h, 0}}, {{-h, h, 0}}},
        .uvs[0] = (vec2s[]){{{0, 1}}, {{1, 1}}, {{1, 0}}, {{0, 0}}},
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
    };
    Error error;
    require(scene_asset_add_material(asset, material, &error) &&
            scene_asset_add_mesh_copy(asset, &mesh, &error) &&
            add_instance(asset, asset->mesh_count - 1, affine_from_translation(center)));
}

SceneAsset *create_asset() {
    SceneAsset *asset;
    require_ok(asset = scene_asset_create(&error));
    return asset;
}

SceneState *create_state(SceneAsset *asset) {
    SceneState *scene;
    require_ok(scene = scene_state_create(asset, &error));
    return scene;
}
