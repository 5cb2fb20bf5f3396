// LAS, XYZ, PTS and Gaussian splats.
#include "model_loading.h"

static const Mesh *get_cloud(const SceneState *scene) {
    require(scene->instance_count == 1 && scene->asset->meshes[0].topology == TOPOLOGY_POINTS);
    return &scene->asset->meshes[0];
}

static void assert_point_near(const SceneState *scene, uint32_t index, tripod_vec3 expected,
                              double tolerance) {
    require(index < get_cloud(scene)->vertex_count);
    tripod_vec3 actual =
        affine_transform_point(&scene->instances[0].transform, get_cloud(scene)->positions[index]);
    assert_near(tripod_vec3_distance(actual, expected), 0, tolerance);
}

static void assert_load_fails(const char *name, const void *bytes, size_t size, const char *expected_part) {
    Error error = {};
    g_autoptr(SceneState) scene = read_bytes(name, bytes, size, &error);
    assert_null(scene);
    assert_contains(error.message, expected_part);
}

// ---- LAS ----

static constexpr size_t LAS_RECORD_SIZES[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
static constexpr size_t LAS_COLOR_OFFSETS[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};

typedef struct LasDesc {
    unsigned minor_version, format;
    size_t point_count, extra_size;
    size_t first_colored_point;
    unsigned color_scale; // 1 for 8-bit colours, 257 for 16-bit ones, and 0 for none
} LasDesc;

static void store_integer(GString *file, size_t offset, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        file->str[offset + i] = (char)(value >> 8 * i);
}

static void store_double(GString *file, size_t offset, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    store_integer(file, offset, bits, sizeof bits);
}

// Point i is at (500000 + i / 1000, 4500000 - i / 1000, 100), and has the intensity i.
static GString *create_las(LasDesc desc) {
    size_t header_size = desc.minor_version == 4 ? 375 : desc.minor_version == 3 ? 235 : 227;
    size_t point_offset = header_size + 2, record_size = LAS_RECORD_SIZES[desc.format] + desc.extra_size;
    GString *file = g_string_set_size(g_string_new(nullptr), point_offset + desc.point_count * record_size);
    memset(file->str, 0, file->len);
    g_string_overwrite(file, 0, "LASF");
    store_integer(file, 24, 1 | desc.minor_version << 8, 2);
    store_integer(file, 94, header_size, 2);
    store_integer(file, 96, point_offset, 4);
    store_integer(file, 104, desc.format | record_size << 8, 3);
    store_integer(file, desc.minor_version == 4 ? 247 : 107, desc.point_count, 4);
    for (size_t axis = 0; axis < 3; axis++) {
        store_double(file, 131 + 8 * axis, 0.001);
        store_double(file, 155 + 8 * axis, (double[]){500000, 4500000, 0}[axis]);
    }
    for (size_t i = 0, record = point_offset; i < desc.point_count; i++, record += record_size) {
        for (size_t axis = 0; axis < 3; axis++)
            store_integer(file, record + 4 * axis, (uint64_t[]){i, 0 - i, 100000}[axis], 4);
        store_integer(file, record + 12, i, 2);
        for (size_t channel = 0;
             LAS_COLOR_OFFSETS[desc.format] && i >= desc.first_colored_point && channel < 3; channel++)
            store_integer(file, record + LAS_COLOR_OFFSETS[desc.format] + 2 * channel,
                          (uint64_t[]){220, 30, 10}[channel] * desc.color_scale, 2);
    }
    return file;
}

TEST(las_reads_every_point_format_and_color_depth) {
    static constexpr unsigned MINOR_VERSIONS[] = {0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4};
    for (unsigned format = 0; format < G_N_ELEMENTS(MINOR_VERSIONS); format++) {
        for (size_t depth = 0; depth < 3; depth++) {
            LasDesc desc = {MINOR_VERSIONS[format], format, 30, depth,
                            .color_scale = (unsigned[]){0, 1, 257}[depth]};
            g_autoptr(GString) file = create_las(desc);
            g_autoptr(SceneState) scene = load_bytes("a.las", file->str, file->len);
            assert_true(scene->asset->z_up && get_cloud(scene)->vertex_count == 30);
            assert_point_near(scene, 29, (tripod_vec3){500000.029, 4499999.971, 100}, 1e-6);
            const Color8 *colors = get_cloud(scene)->colors;
            if (depth > 0 && LAS_COLOR_OFFSETS[format] > 0) {
                assert_color(colors[29], 220, 30, 10);
            } else {
                assert_color(colors[0], 48, 48, 48);
                assert_color(colors[29], 255, 255, 255);
            }
        }
    }
}

TEST(las_color_after_first_batches_replaces_intensity) {
    g_autoptr(GString) file =
        create_las((LasDesc){2, 2, 20000, .first_colored_point = 19000, .color_scale = 257});
    g_autoptr(SceneState) scene = load_bytes("a.las", file->str, file->len);
    assert_color(get_cloud(scene)->colors[5], 0, 0, 0);
    assert_color(get_cloud(scene)->colors[19000], 220, 30, 10);
    assert_point_near(scene, 19999, (tripod_vec3){500019.999, 4499980.001, 100}, 1e-5);
}

TEST(las_unit_comes_from_coordinate_system) {
    g_autoptr(SceneState) geotiff = load_file(FILES "geotiff.las");
    assert_near(geotiff->asset->unit_meters, 0.3048006096, 1e-10);
    g_autoptr(SceneState) well_known_text = load_file(FILES "wkt.las");
    assert_near(well_known_text->asset->unit_meters, 0.3048, 0);
}

TEST(las_errors_name_the_field) {
    const struct {
        size_t offset, size;
        uint64_t value;
        const char *expected;
    } corruptions[] = {{104, 1, 0x83, "laszip"},
                       {104, 1, 11, "format is 11; the maximum is 10"},
                       {105, 2, 33, "the minimum for format 3 is 34"},
                       {24, 1, 2, "version is 2.2"},
                       {94, 2, 100, "header size is 100"},
                       {96, 4, 9999, "offset to point data is 9999"},
                       {107, 4, 4, "declares 4 points"},
                       {107, 4, 250'000'001, "the maximum is 250000000"},
                       {139, 8, 0, "Y scale factor is 0"},
                       {171, 8, UINT64_MAX, "Z offset"}};
    for (size_t i = 0; i < G_N_ELEMENTS(corruptions); i++) {
        g_autoptr(GString) file = create_las((LasDesc){2, 3, .point_count = 3});
        store_integer(file, corruptions[i].offset, corruptions[i].value, corruptions[i].size);
        assert_load_fails(i == 0 ? "a.laz" : "a.las", file->str, file->len, corruptions[i].expected);
    }
    g_autofree char *text = g_strnfill(1000, 'x'); // no NUL ends the search for a well log's signature
    assert_load_fails("a.las", text, 1000, "not a LAS point cloud");
}

// ---- XYZ and PTS ----

TEST(table_dialects_give_same_points) {
    const char *texts[] = {
        "1.5 2 -3\n4 5.25 6\n",
        "1.5,2,-3\r\n4,5.25,6",
        " 1.5, 2, -3,\r4, 5.25, 6,\r",
        "1,5;2;-3\n;;\n4;5,25;6\n",
        "1,5\t2\t-3\n\n4\t5,25\t6\n",
        "1.5|2|-3\n4|5.25|6\n",
        "\"1,5\",\"2\",\"-3\"\n\"4\",\"5,25\",\"6\"\n",
        "\xEF\xBB\xBFScan 2024 01 02\nInfo: none\n2\n1.5 2 -3 # first\n// next\n4 5.25 6\n",
        "P1 1.5 2 -3\nP2 4 5.25 6\n",
        "id,Z,Y,X\n1,-3,2,1.5\n2,6,5.25,4\n",
        ",x,y,z\n0,1.5,2,-3\n1,4,5.25,6\n",
        "# Northing [m] Easting [m] Height [m]\n2 1.5 -3\n5.25 4 6\n",
        "Point ID\tPosition X\tPosition Y\tPosition Z\n7\t1.5\t2\t-3\n8\t4\t5.25\t6\n",
        "id\tcode\tx\ty\tz\tnote\n1\t\t1.5\t2\t-3\n2\tk\t4\t5.25\t6\tkerb\n",
        "x y z\n1.5 2 -3\nx y z\n4 5.25 6\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        print_message("dialect %zu\n", i);
        g_autoptr(SceneState) scene = load_text("a.xyz", texts[i]);
        assert_true(scene->asset->z_up && get_cloud(scene)->vertex_count == 2 && !get_cloud(scene)->colors);
        assert_int_equal(scene->asset->warning_count, 0);
        assert_point_near(scene, 0, (tripod_vec3){1.5, 2, -3}, 0);
        assert_point_near(scene, 1, (tripod_vec3){4, 5.25, 6}, 0);
    }
}

TEST(table_attributes_are_inferred) {
    constexpr int NO_COLOR = -1;
    const struct {
        const char *name, *first_row, *second_row;
        int expected_color; // of the first point
        bool has_normals, is_ambiguous;
    } tables[] = {
        {"a.xyz", "255 51 0", "0 0 9", .expected_color = 0xFF3300},
        {"a.xyz", "1.0 0.2 0.0", "0.1 0.1 0.1", .expected_color = 0xFF3300},
        {"a.xyz", "65535 13107 0", "0 0 999", .expected_color = 0xFF3300},
        {"a.xyz", "0.25", "0.125", .expected_color = 0xFFFFFF},
        {"a.xyz", "7", "7", .expected_color = NO_COLOR},
        {"a.xyz", "0 0.6 -0.8", "0 0 1", .expected_color = NO_COLOR, .has_normals = true},
        {"a.xyz", "0 0 1", "0 0 1", .expected_color = NO_COLOR, .has_normals = true, .is_ambiguous = true},
        {"a.xyz", "1 0 0", "0 1 0", .expected_color = 0xFF0000, .is_ambiguous = true},
        {"a.xyz", "255 51 0 0 0 1", "0 0 9 0 0 1", .expected_color = 0xFF3300, .has_normals = true},
        {"a.xyz", "0 0 1 255 51 0", "0 -1 0 0 0 9", .expected_color = 0xFF3300, .has_normals = true},
        {"a.xyz", "255 51 0 0.5", "0 0 9 0.25", .expected_color = 0xFF3300},
        {"a.xyz", "255 51 0 7.000000", "0 0 9 12.000000", .expected_color = 0xFF3300},
        {"a.xyz", "255 51 0 255", "0 0 9 255", .expected_color = 0xFF3300},
        {"a.xyz", "1500 255 51 0", "20 0 0 9", .expected_color = 0xFF3300},
        {"a.xyz", "15 255 51 0", "20 0 0 9", .expected_color = 0xFF3300, .is_ambiguous = true},
        {"a.pts", "15 255 51 0", "20 0 0 9", .expected_color = 0xFF3300},
        {"a.pts", "-15 0 0 0", "20 0 0 0", .expected_color = 0x303030},
        {"a.pts", "15 255 51 0 0 0 -1", "20 0 0 9 0 1 0", .expected_color = 0xFF3300, .has_normals = true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        print_message("table %zu\n", i);
        g_autofree char *text =
            g_strdup_printf("1 2 3 %s\n4 5 6 %s\n", tables[i].first_row, tables[i].second_row);
        g_autoptr(SceneState) scene = load_text(tables[i].name, text);
        const Color8 *color = get_cloud(scene)->colors;
        assert_int_equal(color ? color->r << 16 | color->g << 8 | color->b : NO_COLOR,
                         tables[i].expected_color);
        assert_int_equal(get_cloud(scene)->normals != nullptr, tables[i].has_normals);
        assert_int_equal(scene->asset->warning_count, tables[i].is_ambiguous);
    }
}

TEST(table_errors_give_the_cause) {
    const char *errors[][2] = {
        {"3\nwater\nO 0.0 0.0 0.1\nH 0.7 0.0 -0.4\nH -0.7 0.0 -0.4\n", "molecule"},
        {"2\n\n8 0.0 0.0 0.1\n1 0.7 0.0 -0.4\n", "molecule"},
        {"1,5000.5,300.5,12.5\n2,5001.5,301.5,12.75\n3,5002.5,302.5,12.25\n", "point number or X"},
        {"1 2\n3 4\n", "expected X, Y and Z"},
        {"1,234.5 2,345.6 7.0\n", "thousands"},
        {"1 2 3\n4 5 6\n7 oops 9\n", "line 3: expected a number for Y in column 2, not 'oops'"},
        {"1,,3\n4,5,6\n", "line 1: column 2, which is Y, is missing"},
        {"1.234,5;2.345,6;7,0;255;0;0\n", "not '1.234,5'; save it without thousands separators"},
        {"1,2,3\n#N/A,5,6\n", "not '#N/A'"},
        {"1 2 3\n4 5", "truncated"},
        {" \n", "whitespace"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        assert_load_fails("a.xyz", errors[i][0], strlen(errors[i][0]), errors[i][1]);
    assert_load_fails("a.pts", "1\0\0\0 2 3 4", 10, "binary");
}

// The larger tables span several rounds of chunks.
TEST(random_tables_round_trip) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(nullptr);
        const char *line_end = (const char *[]){"\n", "\r\n", "\r"}[seed % 3];
        char separator = " ,;\t"[seed % 4];
        uint32_t count = seed < 2 ? 70000 : seed;
        g_autofree tripod_vec3 *points = g_new(tripod_vec3, count);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = (tripod_vec3){500000 + g_rand_double(random) * 100,
                                      4500000 + g_rand_double(random) * 100, g_rand_double(random)};
            if (i % 9000 == 0)
                g_string_append_printf(text, "%u%s", MIN(9000, count - i), line_end);
            g_string_append_printf(text, "%*s%.6f%c%.6f%c%.6e%c-5%c%u%c200%c7%s", (int)(i % 3), "",
                                   points[i].x, separator, points[i].y, separator, points[i].z, separator,
                                   separator, i % 256, separator, separator, line_end);
        }
        g_autoptr(SceneState) scene = load_bytes("a.pts", text->str, text->len);
        assert_int_equal(scene->asset->warning_count, 0);
        for (uint32_t i = 0; i < count; i++) {
            assert_point_near(scene, i, points[i], 2e-5);
            assert_color(get_cloud(scene)->colors[i], i % 256, 200, 7);
        }
    }
}

TEST(wide_survey_keeps_millimetres) {
    g_autoptr(SceneState) scene = load_text("a.xyz", "490000.013 0 0\n500000.027 5 0\n510000.041 9 0\n");
    assert_point_near(scene, 0, (tripod_vec3){490000.013, 0, 0}, 5e-4);
    assert_point_near(scene, 2, (tripod_vec3){510000.041, 9, 0}, 5e-4);
}

TEST(points_beyond_float_range_are_skipped) {
    g_autoptr(SceneState) scene = load_text(
        "a.xyz", "0 0 0\n1 0 0\n2 0 0\n3 0 0\n1e200 0 0\n1e200 1 0\n1e200 2 0\n4 0 0\n5 0 0\n6 0 0\n7 0 0\n");
    assert_int_equal(get_cloud(scene)->vertex_count, 8);
    assert_int_equal(scene->asset->warning_count, 1);
}

TEST(distant_scans_keep_their_precision) {
    g_autoptr(SceneState) scene = load_text("a.xyz", "0 0 0\n0.01 0 0\n0 0.01 0\n500000.01 4500000.01 "
                                                     "1\n500000.02 4500000.01 1\n500000.02 4500000.03 1\n");
    assert_near(tripod_vec3_distance(scene->max, (tripod_vec3){500000.02, 4500000.03, 1}), 0, 1e-6);
    assert_near(tripod_vec3_length(scene->min), 0, 1e-6);
}

// ---- Splats ----

TEST(splat_color_comes_from_zeroth_harmonic) {
    g_autoptr(SceneState) scene = load_text(
        "a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float f_dc_2\nproperty float f_dc_1\n"
                 "property float f_dc_0\nproperty float x\nproperty float y\nproperty float "
                 "z\nend_header\n-9 1 9 1 2 3\n");
    assert_color(get_cloud(scene)->colors[0], 255, 199, 0);
}

TEST(packed_splats_use_chunk_ranges) {
    g_autoptr(SceneState) scene = load_file(FILES "packed-splats.ply");
    assert_point_near(scene, 0, (tripod_vec3){1, -2, -3}, 0);
    assert_point_near(scene, 1, (tripod_vec3){-1, 2, 3}, 0);
    assert_color(get_cloud(scene)->colors[0], 255, 51, 255);
    assert_color(get_cloud(scene)->colors[1], 0, 102, 0);
    const char *text =
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty uint packed_position\nend_header\n0\n";
    assert_load_fails("a.ply", text, strlen(text), "need 1 'chunk' records");
}

// ---- Truncation ----

TEST(truncation_gives_error_warning_or_whole_points) {
    const char *names[] = {"geotiff.las", "wkt.las", "packed-splats.ply", "two-scans.pts", "everything.xyz"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat(FILES, names[i], nullptr), *bytes = nullptr;
        size_t size;
        require(g_file_get_contents(path, &bytes, &size, nullptr));
        g_autoptr(SceneState) complete = load_bytes(path, bytes, size);
        assert_int_equal(complete->asset->warning_count, 0);
        for (size_t length = 0; length < size; length++) {
            g_autofree char *prefix =
                g_memdup2(bytes, MAX(length, 1)); // so that ASan sees a read past its end
            Error error = {};
            g_autoptr(SceneState) scene = read_bytes(path, prefix, length, &error);
            assert_true(scene ? is_scene_valid(scene) : error.message[0] != '\0');
            if (!scene)
                continue;
            // XYZ has no count, and a PTS file is complete after its first scan of two points.
            uint32_t count = get_cloud(scene)->vertex_count;
            assert_true(g_str_has_suffix(path, ".xyz") ||
                        (g_str_has_suffix(path, ".pts") &&
                         (scene->asset->warning_count > 0 || count == 2 || count == 5)));
        }
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(las_reads_every_point_format_and_color_depth),
        cmocka_unit_test(las_color_after_first_batches_replaces_intensity),
        cmocka_unit_test(las_unit_comes_from_coordinate_system),
        cmocka_unit_test(las_errors_name_the_field),
        cmocka_unit_test(table_dialects_give_same_points),
        cmocka_unit_test(table_attributes_are_inferred),
        cmocka_unit_test(table_errors_give_the_cause),
        cmocka_unit_test(random_tables_round_trip),
        cmocka_unit_test(wide_survey_keeps_millimetres),
        cmocka_unit_test(points_beyond_float_range_are_skipped),
        cmocka_unit_test(distant_scans_keep_their_precision),
        cmocka_unit_test(splat_color_comes_from_zeroth_harmonic),
        cmocka_unit_test(packed_splats_use_chunk_ranges),
        cmocka_unit_test(truncation_gives_error_warning_or_whole_points),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
