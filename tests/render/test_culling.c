// Culling and LOD selection must not change the image: DETAIL_FULL is compared with DETAIL_PLAIN, and
// DETAIL_AUTO with DETAIL_FULL. Each test also checks that the mechanism under test was active.
#include "fixture.h"

#include "../scene/displaced_sphere.h"

static constexpr size_t TEST_VIEW_COUNT = 12;

static bool has_software_culler(const Fixture *fixture) {
    return strcmp(renderer_get_device_info(fixture->renderer)->kind, "cpu") == 0;
}

// Three instances of a sphere with holes: untransformed, mirrored and sheared, and small inside the first. A
// point cloud intersects them. An opaque wall behind and a blended pane in front cross the frustum's sides.
static SceneState *create_mixed_scene(bool double_sided) {
    Affine3d transforms[] = {
        AFFINE_IDENTITY,
        {.rows = {{-0.7, 0.2, 0, 1.9}, {0, 1, 0, 0.1}, {0, 0, 0.5, -1}}},
        {.rows = {{0.3, 0, 0, 0.1}, {0, 0.3, 0, 0}, {0, 0, 0.3, -0.3}}},
    };
    SceneAsset *asset = create_asset();
    Mesh mesh = create_sphere_mesh(24, true);
    Material material = material_get_default();
    material.double_sided = double_sided;
    require_ok(scene_asset_add_material(asset, material, &error) &&
               scene_asset_add_mesh(asset, &mesh, &error));
    for (size_t i = 0; i < G_N_ELEMENTS(transforms); i++)
        require(add_instance(asset, 0, transforms[i]));
    Mesh cloud = create_sphere_mesh(30, false);
    free(cloud.indices);
    cloud =
        (Mesh){.topology = TOPOLOGY_POINTS, .vertex_count = cloud.vertex_count, .positions = cloud.positions};
    cloud.colors = calloc(cloud.vertex_count, sizeof(Color8));
    require(cloud.colors);
    for (uint32_t i = 0; i < cloud.vertex_count; i++)
        cloud.colors[i] = (Color8){i * 7, i * 31, i * 101, 255};
    require_ok(scene_asset_add_mesh(asset, &cloud, &error) &&
               add_instance(asset, 1, affine_from_translation((tripod_vec3){-1.2, -0.9, 0})));

    Material glass = material_get_default();
    glass.alpha_mode = ALPHA_BLEND;
    glass.base_color[3] = 0.3f;
    add_square(asset, material_get_default(), (tripod_vec3){0, 0, -1.21}, 6);
    add_square(asset, glass, (tripod_vec3){-1, 0, 1.3}, 1);
    return create_state(asset);
}

static View get_test_view(size_t index) {
    static const tripod_vec3 EYES_AND_TARGETS[TEST_VIEW_COUNT / 2][2] = {
        {{0.3, 0.2, 4}, {0, 0, 0}},       // through a hole
        {{9, 7, 25}, {0, 0, 0}},          // distant, with many triangles per pixel
        {{0.2, 0.1, 0.5}, {1, 0, -0.4}},  // inside
        {{0.75, 0.75, 0.3}, {0, 1, 0.3}}, // grazing the surface
        {{3, 1, -1.1}, {0, 0, -0.8}},     // along the wall
        {{5, 0.5, -5}, {4.5, 0, 0}},      // behind the wall, which occludes the rest
    };
    size_t count = G_N_ELEMENTS(EYES_AND_TARGETS);
    View view = make_view(EYES_AND_TARGETS[index % count][0], EYES_AND_TARGETS[index % count][1]);
    view.pose.projection = index / count ? TRIPOD_ORTHOGRAPHIC : TRIPOD_PERSPECTIVE;
    view.samples = (index + index / count) % 3 == 0 ? 4 : 1;
    view.width = 161; // not a multiple of the occlusion buffer's row alignment
    view.transparent = index % 2;
    return view;
}

static size_t count_pixels_changed_by_lods(Fixture *fixture, View view) {
    g_auto(HostImage) full = capture_image(fixture, with_detail(view, DETAIL_FULL));
    g_auto(HostImage) automatic = capture_image(fixture, with_detail(view, DETAIL_AUTO));
    return count_differing_pixels(&full, &automatic, 0);
}

static void compare_full_with_plain(Fixture *fixture, View view, int tolerance, const char *description) {
    if (has_software_culler(fixture))
        assert_between(draw_frame(fixture, with_detail(view, DETAIL_FULL)).triangle_count, 1,
                       0.8 * draw_frame(fixture, with_detail(view, DETAIL_PLAIN)).triangle_count);
    g_auto(HostImage) plain = capture_image(fixture, with_detail(view, DETAIL_PLAIN));
    g_auto(HostImage) full = capture_image(fixture, with_detail(view, DETAIL_FULL));
    size_t foreground_count = count_foreground_pixels(&plain);
    size_t differing_count = count_differing_pixels(&plain, &full, tolerance);
    if (foreground_count < 1000 || differing_count > 0)
        fail_msg("%s: %zu foreground pixels, %zu differing", description, foreground_count, differing_count);
}

TEST(full_detail_equals_plain_detail) {
    for (int variant = 0; variant < 4; variant++) {
        bool double_sided = variant & 1, has_lods = variant & 2;
        set_scene(*state, create_mixed_scene(double_sided));
        if (has_lods)
            build_lods(*state);
        assert_int_equal(count_pixels_changed_by_lods(*state, make_view_from(20, 15, 60)) > 0, has_lods);
        for (size_t i = 0; i < TEST_VIEW_COUNT; i++) {
            // Clusters reorder the triangles. A sample exactly on a silhouette edge is a depth tie between
            // two of them, which multisampling shades at different centroids.
            int tolerance = double_sided && has_lods && get_test_view(i).samples > 1 ? 2 : 0;
            g_autofree char *description = g_strdup_printf("variant %d, view %zu", variant, i);
            compare_full_with_plain(*state, get_test_view(i), tolerance, description);
        }
    }
}

TEST(blended_mesh_is_independent_of_render_pass_boundaries) {
    SceneState *scene = create_sphere_scene(70, false, true, nullptr, 0);
    scene->materials[0].alpha_mode = scene->asset->materials[0].alpha_mode = ALPHA_BLEND;
    scene->materials[0].base_color[3] = scene->asset->materials[0].base_color[3] = 0.5f;
    set_scene(*state, scene);
    View view = make_view_from(1, 1, 2.5);
    view.width *= 2;
    view.height *= 2;
    compare_full_with_plain(*state, view, 0, "a blended sphere");
}

TEST(masked_surface_does_not_occlude) {
    SceneAsset *asset = create_asset();
    Mesh mesh = create_sphere_mesh(24, false);
    require_ok(scene_asset_add_material(asset, material_get_default(), &error) &&
               scene_asset_add_mesh(asset, &mesh, &error) && add_instance(asset, 0, AFFINE_IDENTITY));
    Material cutout = material_get_default();
    cutout.alpha_mode = ALPHA_MASK;
    cutout.base_color[3] = 0;
    add_square(asset, cutout, (tripod_vec3){0, 0, 1.5}, 2);
    set_scene(*state, create_state(asset));
    compare_full_with_plain(*state, make_view_from(0, 0, 4), 0, "a sphere behind a masked square");
}

TEST(refinement_in_slices_equals_one_frame) {
    Fixture *fixture = *state;
    set_scene(fixture, create_mixed_scene(true));
    build_lods(fixture);
    for (ShadingMode mode = 0; mode < SHADING_MODE_COUNT; mode++) {
        View view = get_test_view(0);
        view.shading_mode = mode;
        assert_false(draw_frame(fixture, view).is_cached);
        g_auto(HostImage) unsliced = read_frame(fixture);

        draw_frame(fixture, get_test_view(1));
        require_ok(renderer_refine_view(fixture->renderer, fixture->render_view, &error) == REFINE_MORE);
        draw_frame(fixture, with_detail(view, DETAIL_AUTO));
        assert_in_range(refine_until_ready(fixture, fixture->render_view), 2, 100);
        FrameStats stats = draw_frame(fixture, with_detail(view, DETAIL_AUTO));
        assert_true(stats.is_cached && stats.draw_count == 0);
        g_auto(HostImage) sliced = read_frame(fixture);
        assert_images_match(&unsliced, &sliced, 0);
        require_ok(renderer_refine_view(fixture->renderer, fixture->render_view, &error) == REFINE_IDLE);
    }
}

// In decibels, of the green channel at half resolution, over the pixels that either image covers.
static double compute_psnr(const HostImage *a, const HostImage *b) {
    require(a->width == b->width && a->height == b->height);
    double squared_error = 0, covered_count = 0, background = get_pixel(a, 0, 0).g;
    for (uint32_t y = 0; y + 1 < a->height; y += 2) {
        for (uint32_t x = 0; x + 1 < a->width; x += 2) {
            double mean_a = 0, mean_b = 0;
            for (int i = 0; i < 4; i++) {
                uint32_t column = x + i % 2, row = y + i / 2;
                mean_a += get_pixel(a, column, row).g / 4.0;
                mean_b += get_pixel(b, column, row).g / 4.0;
            }
            squared_error += (mean_a - mean_b) * (mean_a - mean_b);
            covered_count += mean_a != background || mean_b != background;
        }
    }
    require(covered_count >= 10);
    return 10 * log10(255 * 255 * covered_count / squared_error);
}

static double compute_lod_psnr(Fixture *fixture, View view) {
    g_auto(HostImage) full = capture_image(fixture, with_detail(view, DETAIL_FULL));
    g_auto(HostImage) automatic = capture_image(fixture, with_detail(view, DETAIL_AUTO));
    return compute_psnr(&full, &automatic);
}

TEST(auto_detail_draws_fewer_triangles_at_30_db) {
    set_scene(*state, create_sphere_scene(90, true, true, nullptr, 0));
    build_lods(*state);
    const double distances[] = {8, 3.5, 2.2};
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++) {
        View view = make_view_from(0.4 * distances[i], 0.3 * distances[i], 0.87 * distances[i]);
        view.background = GREY_BACKGROUND;
        assert_between(draw_frame(*state, with_detail(view, DETAIL_AUTO)).triangle_count, 1,
                       draw_frame(*state, with_detail(view, DETAIL_FULL)).triangle_count - 1.0);
        assert_between(compute_lod_psnr(*state, view), 30, 90);
    }
}

// `amplitude` perturbs the normals within a pixel, as where an exporter has smoothed them over sharp edges.
static void set_noisy_sphere_scene(Fixture *fixture, double amplitude) {
    SceneState *scene = create_sphere_scene(60, false, true, nullptr, 0);
    Mesh *mesh = scene->asset->meshes;
    memcpy(scene->asset->materials[0].base_color, (float[]){1, 1, 1}, sizeof(float[3]));
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3s n = normal_unpack(mesh->normals[i]), p = mesh->positions[i];
        tripod_vec3 noisy = tripod_vec3_normalize(
            (tripod_vec3){n.x + amplitude * sinf(90 * p.y), n.y + amplitude * sinf(70 * p.x), n.z});
        mesh->normals[i] = normal_pack((vec3s){{noisy.x, noisy.y, noisy.z}});
    }
    set_scene(fixture, scene);
    build_lods(fixture);
}

TEST(auto_detail_preserves_subpixel_shading) {
    View view = make_view_from(8, 10, 36);
    set_noisy_sphere_scene(*state, 0);
    assert_between(compute_lod_psnr(*state, view), 0, 90); // finite, so this view does select coarser LODs
    set_noisy_sphere_scene(*state, 0.7);
    assert_between(compute_lod_psnr(*state, view), 30, INFINITY);
}

static SceneState *create_two_spheres() {
    SceneAsset *asset = create_asset();
    require_ok(scene_asset_add_material(asset, material_get_default(), &error));
    for (uint32_t i = 0; i < 2; i++) {
        Mesh mesh = create_sphere_mesh(70 + 10 * i, i == 0);
        require_ok(scene_asset_add_mesh(asset, &mesh, &error) &&
                   add_instance(asset, i, affine_from_translation((tripod_vec3){2.5 * i - 1.25, 0, 0})));
    }
    return create_state(asset);
}

TEST(lods_of_pooled_meshes_are_uploaded_over_several_frames) {
    Fixture *fixture = *state;
    View view = with_detail(make_view_from(0, 0, 9), DETAIL_AUTO);
    set_scene(fixture, create_two_spheres());
    g_auto(HostImage) without_lods = capture_image(fixture, view);
    require_ok(renderer_build_lods(fixture->renderer, false, &error));
    while (renderer_is_building_lods(fixture->renderer))
        g_usleep(1000);
    int frame_count = 0;
    for (bool has_lods = false; !has_lods; frame_count++) {
        require(frame_count < 100);
        draw_frame(fixture, view);
        g_auto(HostImage) image = capture_image(fixture, view);
        has_lods = count_differing_pixels(&without_lods, &image, 0) > 0;
    }
    assert_in_range(frame_count, 2, 20);
    assert_between(compute_lod_psnr(fixture, view), 30, 90);
}

TEST(invisible_triangles_are_not_submitted) {
    set_scene(*state, create_sphere_scene(60, false, true, nullptr, 0));
    build_lods(*state);
    View facing_away = make_view((tripod_vec3){0, 0, 4}, (tripod_vec3){0, 0, 9});
    assert_int_equal(draw_frame(*state, with_detail(facing_away, DETAIL_PLAIN)).triangle_count, 43200);
    assert_int_equal(draw_frame(*state, facing_away).triangle_count, 0);
    if (has_software_culler(*state)) // about one for each covered pixel
        assert_in_range(draw_frame(*state, make_view_from(0, 0, 4)).triangle_count, 3000, 6000);
}

TEST(instances_of_one_mesh_share_a_draw_call) {
    Affine3d transforms[50];
    for (size_t i = 0; i < G_N_ELEMENTS(transforms); i++) {
        transforms[i] = affine_from_translation((tripod_vec3){3.0 * i - 75, 0, 0});
        transforms[i].rows[0][0] = i % 2 ? -1 : 1;
    }
    set_scene(*state, create_sphere_scene(1, false, false, transforms, G_N_ELEMENTS(transforms)));
    build_lods(*state);
    FrameStats stats = draw_frame(*state, with_detail(make_view_from(0, 0, 200), DETAIL_AUTO));
    assert_int_equal(stats.draw_count, 2); // the mirrored instances, and the others
    assert_int_equal(stats.triangle_count, 600);
}

// A row of instances, of which the odd ones are far outside the frustum. Another mesh follows them.
static SceneState *create_interleaved_instances(uint32_t instance_count) {
    SceneAsset *asset = create_asset();
    add_square(asset, make_unlit_material(0, 1, 0), (tripod_vec3){0, -500, 0}, 0.5f);
    for (uint32_t i = 0; i < instance_count; i++) {
        tripod_vec3 position = {(i - instance_count / 2.0) * 0.7, i % 2 ? 500 : 0.1 * i, 0};
        require(add_instance(asset, 0, affine_from_translation(position)));
    }
    add_square(asset, make_unlit_material(1, 0, 0), (tripod_vec3){0, -5, 0}, 2);
    return create_state(asset);
}

TEST(culled_instances_do_not_split_a_draw_call) {
    set_scene(*state, create_interleaved_instances(40));
    View view = make_view_from(0, 0, 40);
    FrameStats stats = draw_frame(*state, view);
    assert_int_equal(stats.draw_count, 4); // the front faces and the back faces of each mesh
    assert_int_equal(stats.triangle_count, 2 * 2 * 21);
    g_auto(HostImage) culled = read_frame(*state);
    g_auto(HostImage) plain = capture_image(*state, with_detail(view, DETAIL_PLAIN));
    assert_images_match(&plain, &culled, 0);
}

TEST(image_comparison_detects_alpha_size_and_blank_images) {
    HostImage image = {2, 1, 4, (uint8_t[]){1, 2, 3, 4, 1, 2, 3, 4}};
    HostImage other_alpha = {2, 1, 4, (uint8_t[]){1, 2, 3, 4, 1, 2, 3, 9}};
    assert_int_equal(count_differing_pixels(&image, &other_alpha, 4), 1);
    assert_int_equal(count_differing_pixels(&image, &other_alpha, 5), 0);
    assert_int_equal(count_differing_pixels(&image, &(HostImage){1, 2, 4, image.pixels}, 0), SIZE_MAX);
    assert_int_equal(count_differing_pixels(&image, &(HostImage){2, 1, 3, image.pixels}, 0), SIZE_MAX);
    assert_int_equal(count_foreground_pixels(&image), 0);
    assert_int_equal(count_foreground_pixels(&other_alpha), 1);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(image_comparison_detects_alpha_size_and_blank_images),
        cmocka_unit_test(full_detail_equals_plain_detail),
        cmocka_unit_test(blended_mesh_is_independent_of_render_pass_boundaries),
        cmocka_unit_test(masked_surface_does_not_occlude),
        cmocka_unit_test(refinement_in_slices_equals_one_frame),
        cmocka_unit_test(auto_detail_draws_fewer_triangles_at_30_db),
        cmocka_unit_test(auto_detail_preserves_subpixel_shading),
        cmocka_unit_test(lods_of_pooled_meshes_are_uploaded_over_several_frames),
        cmocka_unit_test(invisible_triangles_are_not_submitted),
        cmocka_unit_test(instances_of_one_mesh_share_a_draw_call),
        cmocka_unit_test(culled_instances_do_not_split_a_draw_call),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
