// Property tests: every truncation of each sample, and seeded random models, numbers and polygons.
#include "formats/common/number_parser.h"
#include "model_loading.h"

#include <inttypes.h>

static void check_truncations(const char *path, const char *bytes, size_t size) {
    bool declares_record_counts = !g_str_has_suffix(path, ".obj");
    g_autoptr(SceneState) complete = load_bytes(path, bytes, size);
    for (size_t length = 0; length < size; length++) {
        g_autofree char *prefix = g_memdup2(bytes, MAX(length, 1)); // so that ASan sees a read past its end
        Error error = {};
        g_autoptr(SceneState) scene = read_bytes(path, prefix, length, &error);
        if (!scene) {
            assert_true(error.message[0]);
            continue;
        }
        assert_true(is_scene_valid(scene));
        // Between two solids, an STL file is complete.
        bool has_complete_solid = g_strrstr_len(prefix, (gssize)length, "endsolid") != nullptr;
        if (declares_record_counts && scene->asset->warning_count == 0 && !has_complete_solid)
            assert_int_equal(scene_count_primitives(scene, TOPOLOGY_TRIANGLES),
                             scene_count_primitives(complete, TOPOLOGY_TRIANGLES));
    }
}

TEST(every_truncation_gives_error_or_valid_scene) {
    g_autoptr(GDir) directory = g_dir_open(FILES, 0, nullptr);
    int sample_count = 0;
    for (const char *name; (name = g_dir_read_name(directory));) {
        if (!g_regex_match_simple("\\.(obj|off|ply|stl)$", name, G_REGEX_CASELESS, 0))
            continue;
        g_autofree char *path = g_strconcat(FILES, name, nullptr),
                        *isolated_path = g_strconcat("/nonexistent/", name, nullptr);
        g_autofree char *bytes = nullptr;
        size_t size;
        require(g_file_get_contents(path, &bytes, &size, nullptr));
        check_truncations(isolated_path, bytes, size);
        sample_count++;
    }
    assert_true(sample_count >= 16);
}

typedef struct RandomModel {
    GRand *random;
    size_t vertex_count, index_count;
    double (*positions)[3];
    uint32_t *indices;
    const char *line_end;
} RandomModel;

// Uses one of the number formats that exporters write.
static void write_point(GString *file, const RandomModel *model, size_t vertex) {
    int style = g_rand_int_range(model->random, 0, 3);
    for (int axis = 0; axis < 3; axis++) {
        double number = model->positions[vertex][axis];
        if (style == 0)
            g_string_append_printf(file, " %.17g", number);
        else if (style == 1)
            g_string_append_printf(file, "\t%+.16E", number);
        else
            g_string_append_printf(file, "  %.24f", number);
    }
    g_string_append(file, model->line_end);
}

static void write_obj(GString *file, const RandomModel *model) {
    for (size_t i = 0; i < model->vertex_count; i++) {
        g_string_append_c(file, 'v');
        write_point(file, model, i);
    }
    for (size_t i = 0; i < model->index_count; i++) {
        int64_t index =
            model->indices[i] + (g_rand_boolean(model->random) ? 1 : -(int64_t)model->vertex_count);
        const char *terminator = i % 3 == 2 ? model->line_end : "";
        g_string_append_printf(file, "%s %" PRId64 "%s", i % 3 ? "" : "f", index, terminator);
        if (i % 3 == 1 && g_rand_boolean(model->random))
            g_string_append_printf(file, " \\%s", model->line_end);
    }
}

static void write_text_records(GString *file, const RandomModel *model) {
    for (size_t i = 0; i < model->vertex_count; i++)
        write_point(file, model, i);
    for (const uint32_t *face = model->indices; face < model->indices + model->index_count; face += 3)
        g_string_append_printf(file, "3 %u %u %u%s", face[0], face[1], face[2], model->line_end);
}

static void write_off(GString *file, const RandomModel *model) {
    g_string_append_printf(file, "OFF %zu %zu 0%s", model->vertex_count, model->index_count / 3,
                           model->line_end);
    write_text_records(file, model);
}

static void write_ply_header(GString *file, const RandomModel *model, const char *format) {
    g_string_append_printf(
        file,
        "ply\nformat %s 1.0\nelement vertex %zu\nproperty double x\nproperty double y\n"
        "property double z\nelement face %zu\nproperty list uchar int vertex_indices\nend_header\n",
        format, model->vertex_count, model->index_count / 3);
    g_string_replace(file, "\n", model->line_end, 0);
}

static void write_text_ply(GString *file, const RandomModel *model) {
    write_ply_header(file, model, "ascii");
    write_text_records(file, model);
}

static void write_value(GString *file, const void *value, size_t size, bool is_big_endian) {
    for (size_t i = 0; i < size; i++)
        g_string_append_c(
            file, ((const char *)value)[is_big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN) ? i : size - 1 - i]);
}

static void write_binary_ply(GString *file, const RandomModel *model) {
    bool is_big_endian = g_rand_boolean(model->random);
    write_ply_header(file, model, is_big_endian ? "binary_big_endian" : "binary_little_endian");
    for (size_t i = 0; i < 3 * model->vertex_count; i++)
        write_value(file, &model->positions[i / 3][i % 3], sizeof(double), is_big_endian);
    for (size_t i = 0; i < model->index_count; i++) {
        g_string_append(file, i % 3 ? "" : "\3");
        write_value(file, &model->indices[i], sizeof(uint32_t), is_big_endian);
    }
}

static void write_text_stl(GString *file, const RandomModel *model) {
    g_string_append(file, "solid\n");
    for (size_t i = 0; i < model->index_count; i++) {
        g_string_append(file, i % 3 ? "vertex" : "facet normal 0 0 0\nouter loop\nvertex");
        write_point(file, model, model->indices[i]);
        g_string_append(file, i % 3 == 2 ? "endloop\nendfacet\n" : "");
    }
    g_string_append(file, "endsolid");
}

static void write_binary_stl(GString *file, const RandomModel *model) {
    g_string_append_printf(file, "%-80s", "solid facet");
    write_value(file, &(uint32_t){model->index_count / 3}, sizeof(uint32_t), false);
    for (size_t i = 0; i < model->index_count; i++) {
        g_string_append_len(file, (char[12]){}, i % 3 ? 0 : 12);
        for (int axis = 0; axis < 3; axis++)
            write_value(file, &(float){model->positions[model->indices[i]][axis]}, sizeof(float), false);
        g_string_append_len(file, (char[2]){}, i % 3 == 2 ? 2 : 0);
    }
}

static double compute_corner_error(const RandomModel *model, size_t expected_corner, const SceneState *scene,
                                   size_t actual_corner) {
    const Mesh *mesh = &scene->asset->meshes[0];
    const double *expected = model->positions[model->indices[expected_corner]];
    tripod_vec3 actual =
        affine_transform_point(&scene->instances[0].transform, mesh->positions[mesh->indices[actual_corner]]);
    return tripod_vec3_length(tripod_vec3_sub(actual, (tripod_vec3){expected[0], expected[1], expected[2]}));
}

static void check_round_trip(const RandomModel *model, const char *name,
                             void (*write_model)(GString *, const RandomModel *), double tolerance) {
    g_autoptr(GString) file = g_string_new(nullptr);
    write_model(file, model);
    g_autoptr(SceneState) scene = load_bytes(name, file->str, file->len);
    const Mesh *mesh = &scene->asset->meshes[0];
    assert_int_equal(scene->asset->warning_count, 0);
    assert_int_equal(mesh->index_count, model->index_count);
    for (size_t i = 0; i < model->index_count; i += 3) {
        // A triangle may have been flipped to match its neighbours.
        size_t is_flipped = compute_corner_error(model, i + 1, scene, i + 1) > tolerance;
        assert_near(compute_corner_error(model, i, scene, i), 0, tolerance);
        assert_near(compute_corner_error(model, i + 1, scene, i + 1 + is_flipped), 0, tolerance);
        assert_near(compute_corner_error(model, i + 2, scene, i + 2 - is_flipped), 0, tolerance);
    }
}

TEST(random_models_round_trip_through_every_format) {
    for (uint32_t seed = 0; seed < 36; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        // The first few span several stream blocks and vertex batches.
        size_t vertex_count = seed < 2 ? 9000 : 8 + seed, index_count = seed < 2 ? 33000 : 3 * (seed + 8);
        RandomModel model = {random,
                             vertex_count,
                             index_count,
                             g_malloc(vertex_count * sizeof(double[3])),
                             g_new(uint32_t, index_count),
                             (const char *[]){"\r\n", "\n", "\r"}[seed % 3]};
        double size = pow(10, g_rand_int_range(random, -6, 7)), offset = seed % 2 ? 1e8 * size : 0;
        for (size_t i = 0; i < 3 * vertex_count; i++)
            model.positions[i / 3][i % 3] = offset + g_rand_double_range(random, -size, size);
        for (size_t i = 0; i < index_count; i++)
            model.indices[i] = (uint32_t)g_rand_int_range(random, 0, (int)vertex_count);
        check_round_trip(&model, "model.obj", write_obj, 3e-7 * size);
        check_round_trip(&model, "model.off", write_off, 3e-7 * size);
        check_round_trip(&model, "model.ply", write_text_ply, 3e-7 * size);
        check_round_trip(&model, "model.ply", write_binary_ply, 3e-7 * size);
        check_round_trip(&model, "model.stl", write_text_stl, 3e-7 * size);
        check_round_trip(&model, "model.stl", write_binary_stl, 3e-7 * (size + offset));
        g_free(model.positions);
        g_free(model.indices);
    }
}

TEST(number_parser_matches_strtod) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double number = 0;
    for (int i = 0; i < 5000; i++) {
        double value = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -30, 30));
        int digit_count = g_rand_int_range(random, 0, 30);
        g_autofree char *text =
            i % 2 ? g_strdup_printf("%.*e", digit_count, value) : g_strdup_printf("%.*f", digit_count, value);
        require(parse_number(text, &number));
        assert_near(number, g_ascii_strtod(text, nullptr), fabs(number) * 5e-16);
    }
    const char *spellings_of_one_half[] = {
        ".5", "+0,5", "5.e-1", "5D-01", "5.000000e-001", "0.5#comment", "00000000000000000000000.5"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings_of_one_half); i++)
        assert_true(parse_number(spellings_of_one_half[i], &number) && number == 0.5);
    const char *non_finite[] = {"nan",       "-1.#IND00", "1.#QNAN0",
                                "-nan(ind)", "Infinity",  "1e999999999999999999999"};
    for (size_t i = 0; i < G_N_ELEMENTS(non_finite); i++)
        assert_true(parse_number(non_finite[i], &number) && !isfinite(number));
    const char *invalid[] = {"-", ".", "1e", "1,", "1,234.5", "1.2.3", "0x10", "1-2"};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        assert_false(parse_number(invalid[i], &number));
}

// Triangles that overlap or extend beyond the outline would total more than its area.
static void check_polygon(const double (*outline)[2], size_t count, size_t first, int plane) {
    g_autoptr(GString) file = g_string_new(nullptr);
    double doubled_area = 0;
    for (size_t i = 0; i < count; i++) {
        double point[3] = {};
        point[plane] = outline[i][0];
        point[(plane + 1 + first % 2) % 3] = outline[i][1];
        g_string_append_printf(file, "v %.17g %.17g %.17g\n", point[0], point[1], point[2]);
        doubled_area +=
            outline[i][0] * outline[(i + 1) % count][1] - outline[i][1] * outline[(i + 1) % count][0];
    }
    g_string_append_c(file, 'f');
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(file, " %zu", (first + i) % count + 1);
    g_autoptr(SceneState) scene = load_text("polygon.obj", file->str);
    assert_near(scene_compute_surface_area(scene), fabs(doubled_area) / 2, fabs(doubled_area) * 1e-6);
    assert_int_equal(scene->asset->warning_count, 0);
}

TEST(triangulation_preserves_area_from_any_corner_in_any_plane) {
    const double two_holes[][2] = {{0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}, {0, 0}, {6, 0},
                                   {6, 3}, {5, 2}, {5, 1}, {4, 1}, {4, 2}, {5, 2}, {6, 3}, {0, 3}};
    const double repeated_corners[][2] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1},
                                          {2, 1}, {1, 1}, {1, 2}, {1, 3}, {0, 3}, {0, 0}};
    for (size_t first = 0; first < 48; first++) {
        check_polygon(two_holes, G_N_ELEMENTS(two_holes), first, (int)first % 3);
        check_polygon(repeated_corners, G_N_ELEMENTS(repeated_corners), first, (int)first % 3);
    }

    // Monotone polygons on a coarse grid have many collinear corners; star polygons have none.
    static double outline[4000][2];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t iteration = 0; iteration < 400; iteration++) {
        size_t half = iteration < 2 ? G_N_ELEMENTS(outline) / 2 : 2 + iteration % 23;
        for (size_t i = 0; i < 2 * half; i++) {
            double radius = g_rand_int_range(random, 1, 5), angle = G_PI * (double)i / (double)half;
            outline[i][0] = iteration % 2 ? radius * cos(angle) : (double)(i < half ? i : 2 * half - 1 - i);
            outline[i][1] = iteration % 2 ? radius * sin(angle) : i < half ? radius : -radius;
        }
        check_polygon((const double (*)[2])outline, 2 * half, iteration / 2, (int)iteration % 3);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_gives_error_or_valid_scene),
        cmocka_unit_test(random_models_round_trip_through_every_format),
        cmocka_unit_test(number_parser_matches_strtod),
        cmocka_unit_test(triangulation_preserves_area_from_any_corner_in_any_plane),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
