// The code paths of a discrete GPU with minimal limits, which a CPU device never takes by itself.
#include "fixture.h"

#include "../gpu/minimal_device.h"
#include "../scene/displaced_sphere.h"

static int set_up_minimal_device(void **state) {
    minimal_device_install((MinimalDeviceDesc){.timestamp_bits = 36, .images_require_device_heap = true});
    return fixture_set_up(state);
}

TEST(mesh_count_may_exceed_allocation_limit) {
    SceneAsset *asset = create_asset();
    for (int row = 0; row < 60; row++)
        for (int column = 0; column < 70; column++)
            add_square(asset, make_unlit_material(row < 30, column < 35, 1),
                       (tripod_vec3){column - 34.5, row - 29.5, 0}, 0.6f);
    g_auto(HostImage) image = capture_scene(*state, create_state(asset), make_view_from(0, 0, 80));
    assert_pixel(&image, 30, 105, 255, 255, 255);
    assert_pixel(&image, 130, 15, 0, 0, 255);
}

TEST(mesh_may_exceed_storage_buffer_limit) {
    constexpr uint32_t VERTEX_COUNT = (136 << 20) / sizeof(vec3s);
    Mesh mesh = {.topology = TOPOLOGY_TRIANGLES,
                 .vertex_count = VERTEX_COUNT,
                 .index_count = 3,
                 .positions = calloc(VERTEX_COUNT, sizeof(vec3s)),
                 .normals = calloc(VERTEX_COUNT, sizeof(PackedNormal)),
                 .indices = calloc(3, sizeof(uint32_t))};
    require(mesh.positions && mesh.normals && mesh.indices);
    for (int i = 0; i < 3; i++) {
        mesh.indices[i] = VERTEX_COUNT - 3 + i;
        mesh.positions[VERTEX_COUNT - 3 + i] = (vec3s){{i - 1, i == 1 ? -1 : 1, 0}};
    }
    SceneAsset *asset = create_asset();
    require_ok(scene_asset_add_material(asset, make_unlit_material(0, 1, 0), &error) &&
               scene_asset_add_mesh(asset, &mesh, &error) && add_instance(asset, 0, AFFINE_IDENTITY));
    g_auto(HostImage) image = capture_scene(*state, create_state(asset), make_view_from(0, 0, 4));
    assert_pixel(&image, 80, 60, 0, 255, 0);
}

static SceneState *create_textured_square(uint32_t width, uint32_t height) {
    Texture texture = {width, height, calloc((size_t)width * height, sizeof(Color8))};
    require(texture.texels);
    for (uint32_t i = 0; i < width * height; i++)
        texture.texels[i] = (Color8){i % width < width / 2 ? 200 : 0, 0, 100, 255};
    SceneAsset *asset = create_asset();
    Material material = make_unlit_material(1, 1, 1);
    material.textures[TEXTURE_SLOT_BASE_COLOR].used = true;
    require_ok(scene_asset_add_texture(asset, texture, &error));
    add_square(asset, material, (tripod_vec3){}, 1);
    return create_state(asset);
}

static void assert_shows_textured_square(Fixture *fixture) {
    g_auto(HostImage) image = capture_image(fixture, make_view_from(0, 0, 4));
    assert_pixel(&image, 60, 60, 200, 0, 100);
    assert_pixel(&image, 100, 60, 0, 0, 100);
}

TEST(texture_above_size_limit_is_downsampled) {
    set_scene(*state, create_textured_square(MINIMAL_MAX_IMAGE_SIZE + 1000, 1));
    assert_shows_textured_square(*state);
}

TEST(cluster_culling_without_occlusion_equals_plain_detail) {
    set_scene(*state, create_sphere_scene(130, true, false, nullptr, 0));
    build_lods(*state);
    // The first view has only cone culling, since the whole mesh is in the frustum.
    View views[] = {make_view_from(2.7, 1.5, 4.8), make_view_from(0.9, 0.5, 1.6)};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        View view = views[i];
        view.shading_mode = SHADING_MODE_EDGES; // this device lacks it, and draws SHADING_MODE_SHADED
        assert_between(draw_frame(*state, view).triangle_count, 1,
                       0.8 * draw_frame(*state, with_detail(view, DETAIL_PLAIN)).triangle_count);
        g_auto(HostImage) full = capture_image(*state, view);
        g_auto(HostImage) plain = capture_image(*state, with_detail(views[i], DETAIL_PLAIN));
        assert_images_match(&plain, &full, 0);
    }
}

TEST(oversized_image_fails_without_device_rebuild) {
    Fixture *fixture = *state;
    set_scene(fixture, create_textured_square(64, 1));
    View view = make_view_from(0, 0, 4), oversized = view;
    oversized.width = MINIMAL_MAX_IMAGE_SIZE + 1;
    // A rebuild would lose this frame's statistics. More failures follow than the rebuild limit allows.
    require_ok(renderer_draw_frame(fixture->renderer, fixture->render_view, &view, nullptr, 77, &error));
    for (int i = 0; i < 10; i++) {
        Error failure;
        assert_false(i % 2 ? renderer_capture(fixture->renderer, fixture->render_view, &oversized,
                                              &(HostImage){}, &failure)
                           : renderer_draw_frame(fixture->renderer, fixture->render_view, &oversized, nullptr,
                                                 0, &failure));
        assert_int_equal(failure.code, ERROR_FAILED);
        assert_contains(failure.message, "up to 4096x4096");
    }
    require_ok(renderer_finish(fixture->renderer, &error));
    assert_int_equal(fixture->last_stats.tag, 77);
    assert_true(draw_frame(fixture, view).triangle_count > 0);
    assert_shows_textured_square(fixture);
}

TEST(full_device_heap_falls_back_to_host_heap) {
    minimal_device_install((MinimalDeviceDesc){.device_heap_free_size = 1});
    Fixture *fixture = fixture_create((RendererDesc){});
    set_scene(fixture, create_textured_square(1024, 1024));
    assert_shows_textured_square(fixture);
    assert_int_equal(minimal_device_get_allocated_size(MINIMAL_HEAP_DEVICE), 0);
    assert_string_equal(fixture->notices->str, "");
    fixture_destroy(fixture);
}

TEST(scene_that_fits_no_heap_leaves_previous_scene) {
    minimal_device_install(
        (MinimalDeviceDesc){.device_heap_free_size = 3 << 20, .images_require_device_heap = true});
    Fixture *fixture = fixture_create((RendererDesc){});
    set_scene(fixture, create_textured_square(64, 1));
    assert_shows_textured_square(fixture);
    SceneState *oversized = create_textured_square(1024, 1024);
    Error failure;
    assert_false(renderer_set_scene(fixture->renderer, oversized, &failure));
    assert_int_equal(failure.code, ERROR_OUT_OF_MEMORY);
    scene_state_destroy(oversized);
    assert_shows_textured_square(fixture);
    fixture_destroy(fixture);
}

static void append_stats(void *all_stats, const FrameStats *stats) {
    g_array_append_val((GArray *)all_stats, *stats);
}

TEST(timestamps_are_masked_and_scaled_or_absent) {
    // The frames after the first few are pipelined, and are more than the frame log holds.
    constexpr uint64_t UNPIPELINED_COUNT = 5;
    constexpr uint64_t FRAME_COUNT = 4200;
    constexpr double STEP = MINIMAL_TIMESTAMP_STEP_SECONDS;
    for (uint32_t bits = 0; bits <= 36; bits += 36) {
        minimal_device_install((MinimalDeviceDesc){.timestamp_bits = bits});
        g_autoptr(GArray) all_stats = g_array_new(FALSE, FALSE, sizeof(FrameStats));
        Renderer *renderer;
        RenderView *render_view;
        require_ok(renderer = renderer_create(
                       &(RendererDesc){.on_frame_stats = append_stats, .context = all_stats}, &error));
        require_ok(render_view = renderer_create_view(renderer, &error));
        View view = make_view_from(0, 0, 4);
        view.width = view.height = 8;
        for (uint64_t tag = 0; tag < FRAME_COUNT; tag++)
            require_ok(renderer_draw_frame(renderer, render_view, &view, nullptr, tag, &error) &&
                       (tag >= UNPIPELINED_COUNT || renderer_finish(renderer, &error)));
        require_ok(renderer_finish(renderer, &error) && all_stats->len == FRAME_COUNT);
        for (uint64_t tag = 0; tag < FRAME_COUNT; tag++) {
            const FrameStats *stats = &g_array_index(all_stats, FrameStats, tag);
            assert_int_equal(stats->tag, tag);
            assert_int_equal(stats->has_gpu_times, bits > 0);
            assert_near(stats->gpu_seconds, bits ? STEP : 0, 1e-12);
            if (tag < UNPIPELINED_COUNT || !bits)
                assert_near(stats->gpu_interval_seconds, bits && tag ? 2 * STEP : 0, 1e-12);
            else // one step if it has no start timestamp, and otherwise two
                assert_near(fabs(stats->gpu_interval_seconds - 1.5 * STEP), 0.5 * STEP, 1e-12);
        }
        renderer_destroy(renderer);
    }
}

#define MINIMAL_DEVICE_TEST(name)                                                                            \
    cmocka_unit_test_setup_teardown(name, set_up_minimal_device, fixture_tear_down)

int main() {
    const struct CMUnitTest tests[] = {
        MINIMAL_DEVICE_TEST(mesh_count_may_exceed_allocation_limit),
        MINIMAL_DEVICE_TEST(mesh_may_exceed_storage_buffer_limit),
        MINIMAL_DEVICE_TEST(texture_above_size_limit_is_downsampled),
        MINIMAL_DEVICE_TEST(cluster_culling_without_occlusion_equals_plain_detail),
        MINIMAL_DEVICE_TEST(oversized_image_fails_without_device_rebuild),
        cmocka_unit_test(full_device_heap_falls_back_to_host_heap),
        cmocka_unit_test(scene_that_fits_no_heap_leaves_previous_scene),
        cmocka_unit_test(timestamps_are_masked_and_scaled_or_absent),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
