// OBJ's groups, smoothing groups, polypaint, back-to-back faces and inline materials, and what the other text
// formats share with it.
#include "formats/common/model_limits.h"
#include "model_loading.h"

// Two triangles that meet along the Y axis, with normals about 11 or exactly 90 degrees apart.
#define SHALLOW_FOLD "v 0 0 0\nv 0 1 0\nv -1 0 -0.1\nv 1 0 -0.1\n"
#define SHARP_FOLD "v 0 0 0\nv 0 1 0\nv -1 0 -1\nv 1 0 -1\n"
#define LEFT_FACE "f 1 2 3\n"
#define RIGHT_FACE "f 2 1 4\n"
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static const Mesh *get_mesh(const SceneState *scene, uint32_t instance) {
    require(instance < scene->instance_count);
    return scene_state_get_mesh(scene, &scene->instances[instance]);
}

static const Material *get_material(const SceneState *scene, uint32_t instance) {
    return &scene->asset->materials[get_mesh(scene, instance)->material];
}

// The X component of the normal at the first corner of the first triangle.
static float get_fold_normal_x(const char *text) {
    g_autoptr(SceneState) scene = load_text("fold.obj", text);
    const Mesh *mesh = get_mesh(scene, 0);
    return normal_unpack(mesh->normals[mesh->indices[0]]).x;
}

TEST(smoothing_groups_override_crease_angle) {
    assert_near(get_fold_normal_x(SHARP_FOLD LEFT_FACE RIGHT_FACE), -0.707, 0.01);
    assert_near(get_fold_normal_x(SHARP_FOLD "s 1\n" LEFT_FACE RIGHT_FACE), 0, 0.01);
    assert_near(get_fold_normal_x(SHARP_FOLD "s 7\n" LEFT_FACE "s 2\ns 7\n" RIGHT_FACE), 0, 0.01);
    assert_near(get_fold_normal_x(SHALLOW_FOLD LEFT_FACE RIGHT_FACE), 0, 0.01);
    assert_near(get_fold_normal_x(SHALLOW_FOLD "s off\n" LEFT_FACE RIGHT_FACE), -0.1, 0.01);
    assert_near(get_fold_normal_x(SHALLOW_FOLD "s 0\n" LEFT_FACE "s 1\n" RIGHT_FACE), -0.1, 0.01);
    assert_near(get_fold_normal_x(SHALLOW_FOLD "s 1\n" LEFT_FACE "s 2\n" RIGHT_FACE), -0.1, 0.01);
}

TEST(file_normals_override_smoothing_groups) {
    assert_near(get_fold_normal_x(SHARP_FOLD "vn 0 0 1\ns off\nf 1//1 2//1 3//1\n" RIGHT_FACE), 0, 0.01);
}

TEST(smoothing_group_keeps_duplicated_vertices_sharp_only_at_creases) {
    assert_near(get_fold_normal_x(SHARP_FOLD SHARP_FOLD "s 1\n" LEFT_FACE "f 6 5 8\n"), -0.707, 0.01);
    assert_near(get_fold_normal_x(SHALLOW_FOLD SHALLOW_FOLD "s 1\n" LEFT_FACE "f 6 5 8\n"), 0, 0.01);
}

TEST(smoothing_group_tolerates_mixed_winding) {
    assert_near(get_fold_normal_x(SHALLOW_FOLD "s 1\n" LEFT_FACE "f 1 2 4\n"), 0, 0.01);
}

TEST(large_model_with_smoothing_off_keeps_shared_vertices) {
    constexpr int COLUMN_COUNT = 100'002;
    g_autoptr(GString) text = g_string_new("s off\n");
    for (int i = 0; i < COLUMN_COUNT; i++)
        g_string_append_printf(text, "v %d 0 0.%d\nv %d 1 0.%d\n%s", i, i % 2, i, i % 2,
                               i > 0 ? "f -4 -2 -1 -3\n" : "");
    g_autoptr(SceneState) scene = load_text("scan.obj", text->str);
    assert_int_equal(get_mesh(scene, 0)->vertex_count, 2 * COLUMN_COUNT);
}

TEST(shading_is_continuous_across_groups) {
    assert_near(get_fold_normal_x(SHALLOW_FOLD "g a\n" LEFT_FACE "g b\n" RIGHT_FACE), 0, 0.01);
    assert_near(get_fold_normal_x(SHARP_FOLD "s 1\no a\n" LEFT_FACE "o b\n" RIGHT_FACE), 0, 0.01);
}

static uint64_t count_triangles_without(SceneState *scene, const char *pattern) {
    for (uint32_t node = 0; node < scene->asset->node_count; node++)
        scene_state_set_node_hidden(scene, node, scene_asset_find_node(scene->asset, pattern, node) == node);
    scene_state_update(scene);
    return scene_count_primitives(scene, TOPOLOGY_TRIANGLES);
}

TEST(groups_and_objects_are_nodes) {
    g_autoptr(SceneState) scene = load_text(
        "car.obj", SQUARE "f 1 2 3\ng empty\no car\ng bolt wheel\nf 1 2 3\ng tyre wheel\nf 1 2 3 4\n"
                          "g bolt wheel\nf 1 3 4\no trailer\nf 1 2 4\ng door\nf 2 3 4\ng\nf 1 2 3\n");
    assert_int_equal(count_triangles_without(scene, "car"), 4);
    assert_int_equal(count_triangles_without(scene, "wheel"), 4);
    assert_int_equal(count_triangles_without(scene, "bolt"), 6);
    assert_int_equal(count_triangles_without(scene, "tyre wheel"), 6);
    assert_int_equal(count_triangles_without(scene, "trailer"), 5);
    assert_int_equal(count_triangles_without(scene, "/car.obj/trailer/door"), 7);
    assert_int_equal(scene_asset_find_node(scene->asset, "empty", 0), NO_INDEX);
}

TEST(groups_beyond_the_limit_join_their_parent) {
    g_autoptr(GString) text = g_string_new(SQUARE);
    for (uint32_t i = 0; i < MAX_PART_COUNT + 2; i++)
        g_string_append_printf(text, "g part%u\np 1\n", i);
    g_autoptr(SceneState) scene = load_text("parts.obj", text->str);
    assert_int_equal(scene->asset->node_count, 1 + MAX_PART_COUNT);
    assert_int_equal(scene->instances[MAX_PART_COUNT].node, 0);
    assert_int_equal(scene->asset->warning_count, 1);
}

TEST(stl_solids_are_nodes) {
#define FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    g_autoptr(SceneState) scene = load_text("case.stl", "solid top lid # draft\n" FACET FACET
                                                        "endsolid top lid\nsolid\n" FACET "endsolid");
    assert_int_equal(count_triangles_without(scene, "top lid"), 1);
    assert_true(scene->asset->z_up);
}

TEST(text_stl_and_ply_allow_comments_among_records) {
    g_autoptr(SceneState) stl = load_text(
        "a.stl",
        "// title\nsolid\n# facet normal 0 0 1\nfacet normal 0 0 1 ; up\nouter loop#corners\nvertex 0 0 0\n"
        "comment vertex 9 9 9\n/* vertex 9 9 9\nvertex 8 8 8*/ /**/\n"
        "// vertex 9 9 9\nvertex 1 0 0 # second\nvertex 0 1 0\n# last\nendloop\nendfacet\nendsolid\n# end");
    g_autoptr(SceneState) ply = load_text(
        "a.ply",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n# first\n0 0 0 { origin }\n"
        "comment 9 9 9\n1 0 0 comment\n0 1 0 # third\n# faces\n// follow\n3 0 1 2\ncomment end\n");
    assert_near(scene_compute_surface_area(stl) + scene_compute_surface_area(ply), 1, 1e-6);
    assert_int_equal(stl->asset->warning_count + ply->asset->warning_count, 0);
}

TEST(off_undeclared_values_are_colors_unless_they_are_normals) {
    g_autoptr(SceneState) colored =
        load_text("a.off", "OFF\n3 1 0\n0 0 0 1 0.2 0\n1 0 0 0 0 0.2\n0 1 0 0 0 0\n3 0 1 2");
    assert_color(get_mesh(colored, 0)->colors[0], 255, 51, 0);
    g_autoptr(SceneState) plain =
        load_text("a.off", "OFF\n3 1 0\n0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 -1 0\n3 0 1 2");
    assert_null(get_mesh(plain, 0)->colors);
}

TEST(polypaint_colors_the_preceding_vertices) {
    g_autoptr(SceneState) scene = load_text("a.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n" SQUARE
                                                     "#MRGB 00102030FF405060\n#MRGB 7f708090ffA0B0C0\n"
                                                     "#MRGB block ends\nf 4 5 6 7\n");
    const Mesh *mesh = get_mesh(scene, 0);
    assert_color(mesh->colors[mesh->indices[0]], 255, 255, 255);
    assert_color(mesh->colors[mesh->indices[3]], 0x10, 0x20, 0x30);
    assert_color(mesh->colors[mesh->indices[8]], 0xA0, 0xB0, 0xC0);
    assert_near(get_material(scene, 0)->base_color[0], 1, 0);
}

// The two quads have different diagonals, inline materials, and the same normals.
TEST(back_to_back_faces_are_single_sided) {
    g_autoptr(SceneState) scene = load_file(FILES "parts.obj");
    assert_int_equal(scene->asset->warning_count, 0);
    uint32_t single_sided_count = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const Mesh *mesh = get_mesh(scene, i);
        const Material *material = get_material(scene, i);
        if (material->double_sided)
            continue;
        double expected_z = material->base_color[0] - material->base_color[2]; // red is the front
        assert_near(fabs(expected_z), 1, 1e-6);
        assert_true(mesh_compute_face_normal(mesh, mesh->indices).z * expected_z > 0);
        assert_near(normal_unpack(mesh->normals[0]).z, expected_z, 0.01);
        single_sided_count++;
    }
    assert_int_equal(single_sided_count, 2);
}

TEST(back_to_back_faces_match_across_triangulations) {
    const char *texts[] = {SQUARE "usemtl a\nf 1 2 3\nf 1 3 4\nusemtl b\nf 4 3 2\nf 4 2 1\n",
                           SQUARE "usemtl a\nf 1 2 3 4\nusemtl b\nf 3 2 1\nf 4 3 1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(SceneState) scene = load_text("a.obj", texts[i]);
        assert_int_equal(scene->asset->material_count, 2);
        assert_false(get_material(scene, 0)->double_sided || get_material(scene, 1)->double_sided);
    }
}

TEST(repeated_and_identical_faces_stay_double_sided) {
    const char *texts[] = {
        SQUARE "usemtl a\nf 1 2 3\nusemtl b\nf 2 3 1\n",
        SQUARE "usemtl a\nf 1 2 3\nf 3 2 1\nusemtl b\nf 1 3 4\n",
        // A pyramid's sides have the outline of its base.
        SQUARE "v 0.5 0.5 1\nusemtl a\nf 4 3 2 1\nusemtl b\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(SceneState) scene = load_text("a.obj", texts[i]);
        assert_true(get_material(scene, 0)->double_sided && get_material(scene, 1)->double_sided);
    }
}

TEST(every_map_is_a_dependency) {
    g_autoptr(SceneState) scene =
        load_text("/nonexistent/a.obj",
                  "newmtl unused\nmap_Kd -s 2 2 1 a b.png\nnewmtl used\nmap_Ks c.png\nmap_aat on\n"
                  "refl -type sphere d.png\nmap_d e.png\nshadow_obj f.obj\nusemtl used\n" SQUARE "f 1 2 3\n");
    const char *expected_names[] = {"f.obj", "a b.png", "c.png", "d.png", "e.png"};
    require(scene->asset->dependency_count == G_N_ELEMENTS(expected_names));
    for (size_t i = 0; i < G_N_ELEMENTS(expected_names); i++)
        assert_string_equal(scene->asset->dependencies[i] + strlen("/nonexistent/"), expected_names[i]);
    assert_int_equal(scene->asset->warning_count, 0);
}

// An L-shaped hexagon, which needs ear clipping, with an area of 3 size^2.
static void append_part(GString *text, tripod_vec3 position, double size) {
    static constexpr double OUTLINE[][2] = {{2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(OUTLINE); i++)
        g_string_append_printf(text, "v %.17g %.17g %.17g\n", position.x + size * OUTLINE[i][0],
                               position.y + size * OUTLINE[i][1], position.z);
    g_string_append(text, "f -6 -5 -4 -3 -2 -1\n");
}

// The largest count spans two vertex batches.
TEST(random_distant_parts_keep_their_area) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(nullptr);
        int part_count = seed == 0 ? 1400 : 2 + (int)(seed * seed) / 2;
        double size = pow(10, g_rand_int_range(random, -3, 2)), range = size * pow(10, 5 + seed % 5);
        for (int i = 0; i < part_count; i++)
            append_part(text, (tripod_vec3){g_rand_double(random) * range, g_rand_double(random) * range, 0},
                        size);
        g_autoptr(SceneState) scene = load_text("site.obj", text->str);
        assert_near(scene_compute_surface_area(scene) / (3 * size * size * part_count), 1, 5e-4);
        assert_int_equal(scene_count_primitives(scene, TOPOLOGY_TRIANGLES), 4 * part_count);
    }
}

TEST(sliver_in_triangle_soup_is_not_a_distant_part) {
    g_autoptr(SceneState) scene = load_text(
        "soup.obj",
        "v 100 0 0\nv 0 100 0\nv 0 0 0\nv 100 0 0\nv 100.001 0 0\nv 100 0.001 0\nf 1 2 3\nf 4 5 6\n");
    assert_int_equal(scene->instance_count, 1);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoothing_groups_override_crease_angle),
        cmocka_unit_test(file_normals_override_smoothing_groups),
        cmocka_unit_test(smoothing_group_keeps_duplicated_vertices_sharp_only_at_creases),
        cmocka_unit_test(smoothing_group_tolerates_mixed_winding),
        cmocka_unit_test(large_model_with_smoothing_off_keeps_shared_vertices),
        cmocka_unit_test(shading_is_continuous_across_groups),
        cmocka_unit_test(groups_and_objects_are_nodes),
        cmocka_unit_test(groups_beyond_the_limit_join_their_parent),
        cmocka_unit_test(stl_solids_are_nodes),
        cmocka_unit_test(text_stl_and_ply_allow_comments_among_records),
        cmocka_unit_test(off_undeclared_values_are_colors_unless_they_are_normals),
        cmocka_unit_test(polypaint_colors_the_preceding_vertices),
        cmocka_unit_test(back_to_back_faces_are_single_sided),
        cmocka_unit_test(back_to_back_faces_match_across_triangulations),
        cmocka_unit_test(repeated_and_identical_faces_stay_double_sided),
        cmocka_unit_test(every_map_is_a_dependency),
        cmocka_unit_test(random_distant_parts_keep_their_area),
        cmocka_unit_test(sliver_in_triangle_soup_is_not_a_distant_part),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
