#include "fixture.h"

#include "scene/mesh.h"

// A square of side 2, which spans about 72 pixels around the centre of the image.
static HostImage capture_square(Fixture *fixture, Material material, Texture texture, View view) {
    SceneAsset *asset = create_asset();
    Error error;
    if (texture.texels) {
        size_t size = (size_t)texture.width * texture.height * sizeof(Color8);
        Color8 *copy = malloc(size);
        require(copy);
        texture.texels = memcpy(copy, texture.texels, size);
        require(scene_asset_add_texture(asset, texture, &error));
    }
    add_square(asset, material, (tripod_vec3){0, 0, 0}, 1);
    return capture_scene(fixture, create_state(asset), view);
}

static Pixel get_center_pixel(Fixture *fixture, Material material, Color8 texel) {
    g_auto(HostImage) image =
        capture_square(fixture, material, (Texture){1, 1, &texel}, make_view_from(0, 0, 4));
    Pixel pixel = get_pixel(&image, 80, 60);
    return pixel;
}

static Material with_texture(Material material, TextureSlot slot) {
    material.textures[slot].used = material.textures[slot].nearest = true;
    return material;
}

TEST(texture_keeps_orientation_and_srgb_values) {
    Texture texture = {2, 2, (Color8[]){{200, 0, 0, 255}, {0, 100, 0, 255}, {0, 0, 50, 255}, {9, 9, 9, 255}}};
    Material material = with_texture(make_unlit_material(1, 1, 1), TEXTURE_SLOT_BASE_COLOR);
    g_auto(HostImage) image = capture_square(*state, material, texture, make_view_from(0, 0, 4));
    assert_pixel(&image, 60, 40, 200, 0, 0);
    assert_pixel(&image, 100, 40, 0, 100, 0);
    assert_pixel(&image, 60, 80, 0, 0, 50);

    material.textures[TEXTURE_SLOT_BASE_COLOR].transform.offset[0] = 0.5f; // shifts u, and wraps
    g_auto(HostImage) shifted = capture_square(*state, material, texture, make_view_from(0, 0, 4));
    assert_pixel(&shifted, 60, 40, 0, 100, 0);
    assert_pixel(&shifted, 100, 40, 200, 0, 0);
}

TEST(mipmaps_average_in_linear_light) {
    Texture checkerboard = {512, 512, g_new(Color8, 512 * 512)};
    for (int i = 0; i < 512 * 512; i++) {
        uint8_t value = (i + i / 512) % 2 * 255;
        checkerboard.texels[i] = (Color8){value, value, value, 255};
    }
    g_auto(HostImage) image =
        capture_square(*state, with_texture(make_unlit_material(1, 1, 1), TEXTURE_SLOT_BASE_COLOR),
                       checkerboard, make_view_from(0, 0, 4));
    assert_pixel(&image, 80, 60, 188, 188, 188);
    assert_pixel(&image, 71, 53, 188, 188, 188);
    g_free(checkerboard.texels);
}

TEST(alpha_is_ignored_masked_or_blended) {
    Material material = with_texture(make_unlit_material(1, 1, 1), TEXTURE_SLOT_BASE_COLOR);
    Color8 low_alpha = {255, 255, 255, 100}, high_alpha = {255, 255, 255, 128};
    assert_int_equal(get_center_pixel(*state, material, low_alpha).r, 255);
    material.alpha_mode = ALPHA_MASK;
    material.alpha_cutoff = 0.45f;
    assert_int_equal(get_center_pixel(*state, material, low_alpha).r, 0);
    assert_int_equal(get_center_pixel(*state, material, high_alpha).r, 255);
    material.alpha_mode = ALPHA_BLEND;
    assert_near(get_center_pixel(*state, material, high_alpha).r, 188, 2);
}

TEST(blended_instances_are_drawn_back_to_front) {
    for (int side = -1; side <= 1; side += 2) {
        SceneAsset *asset = create_asset();
        for (int i = 0; i < 2; i++) {
            Material glass = make_unlit_material(i == 0, 0, i == 1);
            glass.alpha_mode = ALPHA_BLEND;
            glass.base_color[3] = 0.5f;
            add_square(asset, glass, (tripod_vec3){0, 0, 0.5 - i}, 1);
        }
        View view = make_view_from(0, 0, 4 * side);
        g_auto(HostImage) image = capture_scene(*state, create_state(asset), view);
        assert_pixel(&image, 80, 60, side > 0 ? 188 : 137, 0, side > 0 ? 137 : 188);
    }
}

// One mesh cannot be sorted, so its near triangle comes first here, and must still occlude.
TEST(opaque_fragments_of_blended_mesh_occlude) {
    Mesh mesh = {
        .vertex_count = 6,
        .index_count = 6,
        .positions =
            (vec3s[]){{{-1, -1, 1}}, {{1, -1, 1}}, {{0, 1, 1}}, {{-1, -1, 0}}, {{1, -1, 0}}, {{0, 1, 0}}},
        .colors = (Color8[]){{255, 0, 0, 255},
                             {255, 0, 0, 255},
                             {255, 0, 0, 255},
                             {0, 0, 255, 200},
                             {0, 0, 255, 200},
                             {0, 0, 255, 200}},
        .indices = (uint32_t[]){0, 1, 2, 3, 4, 5}};
    SceneState *scene = create_mesh_scene(mesh, true, nullptr, 0);
    scene->materials[0] = scene->asset->materials[0] = make_unlit_material(1, 1, 1);
    scene->materials[0].alpha_mode = scene->asset->materials[0].alpha_mode = ALPHA_BLEND;
    View view = make_view_from(0, 0, 4);
    g_auto(HostImage) image = capture_scene(*state, scene, view);
    assert_pixel(&image, 80, 60, 255, 0, 0);
}

TEST(normal_map_red_is_right_and_green_is_up) {
    Material matte = material_get_default();
    matte.roughness = 1; // no highlight, so brightness follows the angle to the light
    Material normal_mapped = with_texture(matte, TEXTURE_SLOT_NORMAL);
    int flat = get_center_pixel(*state, matte, (Color8){}).g;
    assert_near(get_center_pixel(*state, normal_mapped, (Color8){128, 128, 255, 255}).g, flat, 2);
    // The key light is above and to the left.
    assert_true(get_center_pixel(*state, normal_mapped, (Color8){70, 128, 240, 255}).g > flat + 5);
    assert_true(get_center_pixel(*state, normal_mapped, (Color8){186, 128, 240, 255}).g < flat - 5);
    assert_true(get_center_pixel(*state, normal_mapped, (Color8){128, 186, 240, 255}).g > flat + 5);
    assert_true(get_center_pixel(*state, normal_mapped, (Color8){128, 70, 240, 255}).g < flat - 5);
}

TEST(each_texture_slot_reads_its_channels) {
    Material grey = material_get_default(), black = grey, metal = grey;
    int reference = get_center_pixel(*state, grey, (Color8){}).g;
    assert_near(
        get_center_pixel(*state, with_texture(grey, TEXTURE_SLOT_OCCLUSION), (Color8){255, 0, 0, 0}).g,
        reference, 1);
    assert_true(
        get_center_pixel(*state, with_texture(grey, TEXTURE_SLOT_OCCLUSION), (Color8){0, 255, 255, 255}).g <
        reference - 10);

    memset(black.base_color, 0, sizeof(float[3]));
    black.emissive[0] = black.emissive[1] = 1;
    Pixel emission =
        get_center_pixel(*state, with_texture(black, TEXTURE_SLOT_EMISSIVE), (Color8){200, 0, 200, 255});
    assert_true(emission.r >= 200 && emission.r < 215 && emission.g < 60 && emission.b < 60);

    metal.metallic = metal.roughness = 1;
    metal = with_texture(metal, TEXTURE_SLOT_METALLIC_ROUGHNESS);
    int dielectric = get_center_pixel(*state, metal, (Color8){255, 200, 0, 255}).g;
    int mirror = get_center_pixel(*state, metal, (Color8){0, 20, 255, 255}).g;
    assert_near(dielectric, reference, 10);
    assert_in_range(mirror, 80, dielectric - 20); // a metal reflects the environment
}

TEST(back_face_is_lit_like_front_face) {
    g_auto(HostImage) front =
        capture_square(*state, material_get_default(), (Texture){}, make_view_from(0, 0, 4));
    g_auto(HostImage) back =
        capture_square(*state, material_get_default(), (Texture){}, make_view_from(0, 0, -4));
    assert_true(get_pixel(&front, 80, 60).g > 150);
    assert_images_match(&front, &back, 1);
}

TEST(points_have_their_vertex_colors) {
    Mesh cloud = {.topology = TOPOLOGY_POINTS,
                  .vertex_count = 2,
                  .positions = (vec3s[]){{{0, 0, 0}}, {{1, 0, 0}}},
                  .colors = (Color8[]){{200, 100, 50, 255}, {0, 0, 255, 255}}};
    SceneState *scene = create_mesh_scene(cloud, true, nullptr, 0);
    scene->materials[0] = scene->asset->materials[0] = make_unlit_material(1, 1, 1);
    View view = make_view_from(0, 0, 4);
    g_auto(HostImage) image = capture_scene(*state, scene, view);
    assert_pixel(&image, 80, 60, 200, 100, 50);
    assert_pixel(&image, 116, 60, 0, 0, 255);
    assert_pixel(&image, 98, 60, 0, 0, 0);
}

TEST(uncolored_points_darken_with_depth) {
    Mesh cloud = {
        .topology = TOPOLOGY_POINTS, .vertex_count = 2, .positions = (vec3s[]){{{0, 0, 1}}, {{1, 0, 0}}}};
    View view = make_view_from(0, 0, 4);
    g_auto(HostImage) image = capture_scene(*state, create_mesh_scene(cloud, true, nullptr, 0), view);
    assert_in_range(get_pixel(&image, 116, 60).g, 40, get_pixel(&image, 80, 60).g - 80);
}

TEST(transparent_image_has_antialiased_straight_alpha) {
    View view = make_view_from(1, 1, 4);
    view.samples = 0;
    view.transparent = true;
    g_auto(HostImage) image = capture_square(*state, make_unlit_material(1, 0.2159f, 0), (Texture){}, view);
    assert_int_equal(get_pixel(&image, 0, 0).a, 0);
    assert_int_equal(get_pixel(&image, 80, 60).a, 255);
    int partial_count = 0;
    for (int i = 0; i < 160 * 120; i++) {
        Pixel pixel = get_pixel(&image, i % 160, i / 160);
        partial_count += pixel.a > 0 && pixel.a < 255;
        if (pixel.a > 0)
            assert_true(pixel.r > 250 && abs(pixel.g - 128) < 4);
    }
    assert_in_range(partial_count, 100, 400);
}

TEST(edges_wireframe_and_grid_add_lines) {
    View view = make_view_from(0, 1, 4);
    g_auto(HostImage) shaded = capture_square(*state, make_unlit_material(1, 1, 1), (Texture){}, view);
    for (ShadingMode mode = 0; mode < SHADING_MODE_COUNT; mode++) {
        view.shading_mode = mode;
        view.grid = mode == SHADING_MODE_SHADED;
        g_auto(HostImage) with_lines =
            capture_square(*state, make_unlit_material(1, 1, 1), (Texture){}, view);
        assert_in_range(count_differing_pixels(&shaded, &with_lines, 20), 200, 6000);
        assert_int_equal(get_pixel(&with_lines, 65, 45).r, mode == SHADING_MODE_WIREFRAME ? 0 : 255);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texture_keeps_orientation_and_srgb_values),
        cmocka_unit_test(mipmaps_average_in_linear_light),
        cmocka_unit_test(alpha_is_ignored_masked_or_blended),
        cmocka_unit_test(blended_instances_are_drawn_back_to_front),
        cmocka_unit_test(opaque_fragments_of_blended_mesh_occlude),
        cmocka_unit_test(normal_map_red_is_right_and_green_is_up),
        cmocka_unit_test(each_texture_slot_reads_its_channels),
        cmocka_unit_test(back_face_is_lit_like_front_face),
        cmocka_unit_test(points_have_their_vertex_colors),
        cmocka_unit_test(uncolored_points_darken_with_depth),
        cmocka_unit_test(transparent_image_has_antialiased_straight_alpha),
        cmocka_unit_test(edges_wireframe_and_grid_add_lines),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
