// Colours, normals, texture coordinates and materials are converted as the file specifies.
#include "model_loading.h"

#define assert_floats(values, ...)                                                                           \
    for (size_t component = 0; component < sizeof((double[]){__VA_ARGS__}) / sizeof(double); component++)    \
    assert_near((values)[component], ((double[]){__VA_ARGS__})[component], 1e-3)

static uint32_t find_vertex(const Mesh *mesh, float x, float y) {
    uint32_t vertex = 0;
    while (vertex < mesh->vertex_count && (mesh->positions[vertex].x != x || mesh->positions[vertex].y != y))
        vertex++;
    require(vertex < mesh->vertex_count);
    return vertex;
}

TEST(obj_triangulation_preserves_corner_attributes) {
    g_autoptr(SceneState) scene = load_file(FILES "everything.obj");
    assert_int_equal(scene->asset->warning_count, 0);
    assert_int_equal(scene_count_primitives(scene, TOPOLOGY_LINES), 2);
    assert_int_equal(scene_count_primitives(scene, TOPOLOGY_POINTS), 2);
    assert_near(scene_compute_surface_area(scene), 3.5, 1e-6);
    const Mesh *glass = &scene->asset->meshes[0];
    assert_int_equal(glass->index_count, 9);
    assert_floats(glass->uvs[0][find_vertex(glass, 2, 0)].raw, 1, 0.75);
    assert_floats(glass->uvs[0][find_vertex(glass, 2, 2)].raw, 0, 1);
    assert_color(glass->colors[find_vertex(glass, 2, 0)], 0, 255, 0);
    for (uint32_t vertex = 0; vertex < glass->vertex_count; vertex++) // one has a zero normal in the file
        assert_floats(normal_unpack(glass->normals[vertex]).raw, 0, 0, 1);
}

TEST(mtl_is_converted_to_metallic_roughness) {
    g_autoptr(SceneState) scene = load_file(FILES "everything.obj");
    const Material *glass = &scene->asset->materials[0], *leaf = &scene->asset->materials[1];
    assert_floats(glass->base_color, 0.214, 0.0509, 1, 0.5);
    assert_int_equal(glass->alpha_mode, ALPHA_BLEND);
    assert_near(glass->roughness, 0.315, 1e-3);
    assert_floats(leaf->base_color, 1, 1, 1, 1);
    assert_floats(((float[]){leaf->metallic, leaf->roughness, leaf->normal_scale}), 1, 0.25, 0.5);
    assert_int_equal(leaf->alpha_mode, ALPHA_MASK);
    const TextureBinding *binding = &leaf->textures[TEXTURE_SLOT_BASE_COLOR];
    assert_true(binding->used && binding->address_modes[0] == ADDRESS_MODE_CLAMP &&
                leaf->textures[TEXTURE_SLOT_NORMAL].used);
    assert_floats(uv_transform_to_matrix(binding->transform).rows[0], 2, 0, 0.5);
    assert_floats(uv_transform_to_matrix(binding->transform).rows[1], 0, 3, -2);

    g_autoptr(SceneState) textured = load_file(FILES "spaced name.obj");
    assert_int_equal(textured->asset->materials[0].alpha_mode, ALPHA_OPAQUE);
    assert_color(textured->asset->textures[0].texels[0], 255, 0, 0);
}

TEST(only_non_grey_kd_tints_texture) {
    g_autoptr(SceneState) scene = load_file(FILES "tinted.obj");
    assert_floats(scene->asset->materials[0].base_color, 1, 1, 1, 1);
    assert_floats(scene->asset->materials[1].base_color, 1, 0.214, 0, 1);
}

TEST(ply_accepts_any_property_order_and_type) {
    g_autoptr(SceneState) textured = load_file(FILES "everything.ply");
    assert_true(textured->asset->materials[0].textures[TEXTURE_SLOT_BASE_COLOR].used);
    assert_null(textured->asset->meshes[0].colors);

    g_autofree char *text = nullptr;
    require(g_file_get_contents(FILES "everything.ply", &text, nullptr, nullptr));
    g_autoptr(SceneState) scene = load_text("/nonexistent/missing-texture.ply", text);
    const Mesh *mesh = &scene->asset->meshes[0];
    assert_int_equal(mesh->index_count, 15);
    assert_int_equal(scene_count_primitives(scene, TOPOLOGY_LINES), 1);
    assert_color(mesh->colors[mesh->indices[2]], 0, 0, 255);
    assert_floats(mesh->uvs[0][mesh->indices[2]].raw, 1, 0);
    // Both triangles of the strip face +Z.
    for (const uint32_t *triangle = mesh->indices + 9; triangle < mesh->indices + 15; triangle += 3) {
        vec3s a = mesh->positions[triangle[0]], b = mesh->positions[triangle[1]],
              c = mesh->positions[triangle[2]];
        assert_true((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x));
    }
}

TEST(color_range_is_inferred) {
    const char *cases[][2] = {
        {"uchar", "255 128 0"}, {"float", "1 0.502 0"}, {"float", "255 128 0"}, {"ushort", "65535 32896 0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
            "property %s red\nproperty %s green\nproperty %s blue\nend_header\n1 2 3 %s",
            cases[i][0], cases[i][0], cases[i][0], cases[i][1]);
        g_autoptr(SceneState) scene = load_text("cloud.ply", text);
        assert_color(scene->asset->meshes[0].colors[0], 255, 128, 0);
        assert_floats(scene->asset->materials[0].base_color, 1, 1, 1, 1);
    }
}

TEST(vertex_colors_override_face_colors) {
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    g_autoptr(SceneState) scene = load_text(
        "both.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n" RGB
                    "element face 1\nproperty list uchar int vertex_indices\n" RGB
                    "end_header\n0 0 9 8 7\n1 0 9 8 7\n0 1 9 8 7\n3 0 1 2 255 255 255\n");
    assert_color(scene->asset->meshes[0].colors[0], 9, 8, 7);
}

TEST(face_colors_are_preserved) {
    g_autoptr(SceneState) off = load_file(FILES "everything.off");
    assert_color(off->asset->meshes[0].colors[off->asset->meshes[0].indices[2]], 255, 0, 0);
    assert_color(off->asset->meshes[0].colors[off->asset->meshes[0].indices[7]], 255, 255, 255);

    g_autofree char *bytes = nullptr;
    size_t size;
    require(g_file_get_contents(FILES "solid-header.stl", &bytes, &size, nullptr));
    bytes[size - 2] = 31;
    bytes[size - 1] = (char)0x80;
    g_autoptr(SceneState) viscam = load_bytes("box.stl", bytes, size);
    assert_color(viscam->asset->meshes[0].colors[viscam->asset->meshes[0].indices[35]], 0, 0, 255);
    g_strlcpy(bytes, "COLOR=\x10\x20\x30\xFF", 80);
    bytes[size - 1] = 0;
    g_autoptr(SceneState) materialise = load_bytes("box.stl", bytes, size);
    assert_color(materialise->asset->meshes[0].colors[materialise->asset->meshes[0].indices[35]], 255, 0, 0);
    assert_color(materialise->asset->meshes[0].colors[materialise->asset->meshes[0].indices[0]], 0x10, 0x20,
                 0x30);
}

static void assert_all_normals_along_z(const Mesh *mesh, double z) {
    for (size_t corner = 0; corner < mesh->index_count; corner++) {
        assert_near(mesh_compute_face_normal(mesh, &mesh->indices[corner - corner % 3]).z, z, 0);
        assert_floats(normal_unpack(mesh->normals[mesh->indices[corner]]).raw, 0, 0, z);
    }
}

TEST(winding_matches_file_normals) {
    g_autoptr(SceneState) scene = load_text(
        "square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvn 0 0 -1\nf 1//1 2//1 3//1\nf 4//1 3//1 1//1\n");
    assert_all_normals_along_z(&scene->asset->meshes[0], -1);
}

TEST(majority_winding_preserves_attributes) {
    constexpr int GRID_SIZE = 20;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++)
        g_string_append_printf(text, "v %d %d 0\nvt %d 0\n", i % GRID_SIZE, i / GRID_SIZE, i % GRID_SIZE);
    for (int i = 1; i <= GRID_SIZE * (GRID_SIZE - 1); i++) {
        bool is_flipped = i == 1 || g_rand_int_range(random, 0, 3) == 0;
        int second = i + (is_flipped ? GRID_SIZE : 1), third = i + GRID_SIZE + 1,
            fourth = i + (is_flipped ? 1 : GRID_SIZE);
        if (i % GRID_SIZE)
            g_string_append_printf(text, "f %d/%d %d/%d %d/%d %d/%d\n", i, i, second, second, third, third,
                                   fourth, fourth);
    }
    g_autoptr(SceneState) scene = load_text("grid.obj", text->str);
    const Mesh *mesh = &scene->asset->meshes[0];
    assert_all_normals_along_z(mesh, 1);
    assert_int_equal(mesh->vertex_count, GRID_SIZE * GRID_SIZE);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        assert_near(mesh->uvs[0][vertex].x, mesh->positions[vertex].x, 0);
}

TEST(triangle_soup_is_welded_and_unused_vertices_are_removed) {
    g_autoptr(SceneState) scene = load_text(
        "soup.obj", "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 1 -0\nv 1 0 0\nv 1 1 0.2\nf 2 3 4\nf 5 6 7\n");
    assert_int_equal(scene->asset->meshes[0].vertex_count, 4);
    assert_near(scene->max.x, 1, 0);
    g_autoptr(SceneState) box = load_file(FILES "solid-header.stl");
    assert_int_equal(box->asset->meshes[0].vertex_count, 24);
}

TEST(gltf_material_properties_are_preserved) {
    g_autoptr(SceneState) scene = load_file(FILES "everything.gltf");
    const Material *material = &scene->asset->materials[scene->asset->meshes[0].material];
    assert_floats(material->base_color, 0.5, 0.25, 1, 0.75);
    assert_floats(material->emissive, 1, 0.5, 0);
    assert_near(material->emissive_strength, 4, 0);
    assert_floats(((float[]){material->metallic, material->roughness, material->normal_scale,
                             material->occlusion_strength, material->alpha_cutoff}),
                  1, 0.25, 0.5, 0.25, 0.125);
    assert_true(material->double_sided && material->alpha_mode == ALPHA_MASK);
    const TextureBinding *bindings = material->textures, *base = &bindings[TEXTURE_SLOT_BASE_COLOR];
    assert_true(base->used && base->nearest && base->address_modes[0] == ADDRESS_MODE_CLAMP &&
                base->address_modes[1] == ADDRESS_MODE_MIRROR);
    assert_floats(uv_transform_to_matrix(base->transform).rows[0], 0, 3, 0.5);
    assert_floats(uv_transform_to_matrix(base->transform).rows[1], -2, 0, 0.25);
    assert_true(bindings[TEXTURE_SLOT_METALLIC_ROUGHNESS].used &&
                bindings[TEXTURE_SLOT_METALLIC_ROUGHNESS].uv_set == 1 && bindings[TEXTURE_SLOT_NORMAL].used);
    assert_true(bindings[TEXTURE_SLOT_EMISSIVE].used &&
                bindings[TEXTURE_SLOT_EMISSIVE].texture == base->texture);
    assert_false(bindings[TEXTURE_SLOT_OCCLUSION].used);
    assert_int_equal(scene->asset->texture_count, 2);
    require(scene->asset->warning_count == 1);
    assert_contains(scene->asset->warnings[0], "absent.png");
}

TEST(gltf_attributes_are_preserved_and_missing_normals_are_flat) {
    g_autoptr(SceneState) scene = load_file(FILES "everything.gltf");
    const Mesh *mesh = &scene->asset->meshes[0];
    assert_int_equal(mesh->vertex_count, 6);
    assert_floats(normal_unpack(mesh->normals[mesh->indices[0]]).raw, 0, 0, 1);
    assert_floats(mesh->uvs[0][mesh->indices[1]].raw, 1, 0);
    assert_floats(mesh->uvs[0][mesh->indices[2]].raw, 0, 0.25);
    assert_floats(mesh->uvs[1][mesh->indices[1]].raw, 0, 1);
    assert_color(mesh->colors[mesh->indices[0]], 188, 0, 255);
    assert_int_equal(mesh->colors[mesh->indices[0]].a, 255);

    const Mesh *with_normals = &scene->asset->meshes[1];
    assert_int_equal(with_normals->vertex_count, 4);
    assert_floats(normal_unpack(with_normals->normals[3]).raw, 0.6, 0, 0.8);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_triangulation_preserves_corner_attributes),
        cmocka_unit_test(mtl_is_converted_to_metallic_roughness),
        cmocka_unit_test(only_non_grey_kd_tints_texture),
        cmocka_unit_test(vertex_colors_override_face_colors),
        cmocka_unit_test(ply_accepts_any_property_order_and_type),
        cmocka_unit_test(color_range_is_inferred),
        cmocka_unit_test(face_colors_are_preserved),
        cmocka_unit_test(winding_matches_file_normals),
        cmocka_unit_test(majority_winding_preserves_attributes),
        cmocka_unit_test(triangle_soup_is_welded_and_unused_vertices_are_removed),
        cmocka_unit_test(gltf_material_properties_are_preserved),
        cmocka_unit_test(gltf_attributes_are_preserved_and_missing_normals_are_flat),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
