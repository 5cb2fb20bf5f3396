// SceneAsset.dependencies, and the cost of finding external files.
#include "model_loading.h"
#include "temporary_directory.h"

#define IMAGE FILES "red paint.png"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
#define FACE "f 1/1 2/1 3/1\n"

#define assert_dependencies(model_path, ...)                                                                 \
    check_dependencies(model_path, (const char *[]){__VA_ARGS__, nullptr})

static size_t directory_read_count;

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the linker's --wrap needs these names
const char *__real_g_dir_read_name(GDir *directory);
const char *__wrap_g_dir_read_name(GDir *directory);

const char *__wrap_g_dir_read_name(GDir *directory) {
    directory_read_count++;
    return __real_g_dir_read_name(directory);
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

static void check_dependencies(const char *model_path, const char **expected_paths) {
    g_autoptr(SceneState) scene = load_file(model_path);
    g_autoptr(GString) actual = g_string_new(nullptr);
    for (uint32_t i = 0; i < scene->asset->dependency_count; i++)
        g_string_append_printf(actual, "%s%s", i > 0 ? "|" : "", scene->asset->dependencies[i]);
    g_autofree char *expected = g_strjoinv("|", (char **)expected_paths);
    assert_string_equal(actual->str, expected);
}

TEST(obj_lists_libraries_and_every_texture_once) {
    write_file("m/model.obj",
               "mtllib lib/a.mtl\nmtllib ./lib/A.MTL b.mtl\nmtllib model.obj\n" TRIANGLE "usemtl a\n" FACE
               "usemtl b\n" FACE,
               -1);
    write_file("m/lib/a.mtl", "newmtl a\nmap_Kd COLOR.png\nmap_d mask.png\nnorm corrupt.png\n", -1);
    write_file("m/b.mtl", "newmtl b\nmap_Kd lib/../lib/color.png\nmap_Ke emissive.png\n", -1);
    copy_file(IMAGE, "m/lib/color.png");
    copy_file(IMAGE, "m/mask.png");
    copy_file(IMAGE, "textures/emissive.png");
    write_file("m/lib/corrupt.png", "not an image", -1);
    assert_dependencies("m/model.obj", "m/lib/a.mtl", "m/lib/color.png", "m/mask.png", "m/lib/corrupt.png",
                        "m/b.mtl", "m/../textures/emissive.png");
}

TEST(obj_lists_expected_paths_of_missing_files) {
    write_file("m/model.obj", "mtllib lib/a.mtl\n" TRIANGLE "usemtl a\n" FACE, -1);
    assert_dependencies("m/model.obj", "m/lib/a.mtl", "m/model.mtl");
    write_file(
        "m/lib/a.mtl",
        "newmtl a\nmap_Kd maps\\a%20b.png\nnorm C:\\Users\\me\\normal.png\nmap_Ke /nonexistent/e.png\n", -1);
    assert_dependencies("m/model.obj", "m/lib/a.mtl", "m/lib/maps/a b.png", "m/lib/normal.png",
                        "/nonexistent/e.png");
}

TEST(links_to_one_file_are_distinct_dependencies) {
    write_file("m/model.obj", TRIANGLE "usemtl a\n" FACE, -1);
    write_file("m/model.mtl", "newmtl a\nmap_Kd color.png\nmap_Ke link.png\n", -1);
    copy_file(IMAGE, "m/color.png");
    require(symlink("color.png", "m/link.png") == 0);
    assert_dependencies("m/model.obj", "m/model.mtl", "m/color.png", "m/link.png");
}

// `buffer_path` may be nullptr.
static void check_texture_states(const char *model_path, const char *buffer_path) {
    const char *expected[] = {buffer_path, "m/paint.png", nullptr};
    const char **expected_paths = expected + !buffer_path;
    check_dependencies(model_path, expected_paths);
    expected[1] = "m/textures/PAINT.png";
    write_file(expected[1], "not an image", -1);
    check_dependencies(model_path, expected_paths);
    copy_file(IMAGE, expected[1]);
    check_dependencies(model_path, expected_paths);
    require(remove(expected[1]) == 0);
}

TEST(ply_lists_missing_corrupt_and_valid_texture) {
    write_file("m/model.ply",
               "ply\nformat ascii 1.0\ncomment TextureFile paint.png\nelement vertex 1\nproperty float x\n"
               "property float y\nend_header\n0 0\n",
               -1);
    check_texture_states("m/model.ply", nullptr);
}

TEST(imported_formats_list_buffers_and_missing_corrupt_and_valid_textures) {
    const char *names[] = {"car.gltf", "car.glb", "car.dae", "car.fbx", "car.3ds"};
    copy_file(FILES "hierarchy/car.bin", "m/car.bin");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *source_path = g_strconcat(FILES "hierarchy/", names[i], nullptr);
        g_autofree char *path = g_strconcat("m/", names[i], nullptr);
        copy_file(source_path, path);
        check_texture_states(path, g_str_has_suffix(path, ".gltf") ? "m/car.bin" : nullptr);
    }
}

TEST(self_contained_formats_have_no_dependencies) {
    const char *paths[] = {FILES "hierarchy/car.3mf", FILES "hierarchy/car-parts.3mf", FILES "draco.gltf",
                           FILES "UPPER.STL",         FILES "everything.off",          FILES "concave.obj"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_dependencies(paths[i], nullptr);
}

TEST(inexact_paths_list_each_directory_once) {
    constexpr size_t TEXTURE_COUNT = 400;
    g_autoptr(GString) model = g_string_new("mtllib model.mtl\n" TRIANGLE);
    g_autoptr(GString) library = g_string_new(nullptr);
    for (size_t i = 0; i < TEXTURE_COUNT; i++) {
        g_autofree char *path = g_strdup_printf("m/textures/image%zu.png", i);
        g_autofree char *alias = g_strdup_printf("m/alias%zu", i);
        copy_file(IMAGE, path);
        require(symlink("textures", alias) == 0);
        g_string_append_printf(model, "usemtl %zu\n" FACE, i);
        // Each path spells the directory differently, and each normal map is missing.
        g_string_append_printf(library,
                               "newmtl %zu\nmap_Kd C:\\Users\\ALIAS%zu\\IMAGE%zu.PNG\nnorm absent%zu.png\n",
                               i, i, i, i);
    }
    write_file("m/model.obj", model->str, -1);
    write_file("m/model.mtl", library->str, -1);
    directory_read_count = 0;
    g_autoptr(SceneState) scene = load_file("m/model.obj");
    assert_int_equal(scene->asset->texture_count, TEXTURE_COUNT);
    assert_between(directory_read_count, 2 * TEXTURE_COUNT, 2 * TEXTURE_COUNT + 10);
}

int main() {
    const struct CMUnitTest tests[] = {
        TEST_IN_TEMPORARY_DIRECTORY(obj_lists_libraries_and_every_texture_once),
        TEST_IN_TEMPORARY_DIRECTORY(obj_lists_expected_paths_of_missing_files),
        TEST_IN_TEMPORARY_DIRECTORY(links_to_one_file_are_distinct_dependencies),
        TEST_IN_TEMPORARY_DIRECTORY(ply_lists_missing_corrupt_and_valid_texture),
        TEST_IN_TEMPORARY_DIRECTORY(imported_formats_list_buffers_and_missing_corrupt_and_valid_textures),
        cmocka_unit_test(self_contained_formats_have_no_dependencies),
        TEST_IN_TEMPORARY_DIRECTORY(inexact_paths_list_each_directory_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
