#include "../scene/displaced_sphere.h"

#include "lod/lod_build_task.h"
#include "lod/partition.h"
#include "raycast/raycaster.h"

static constexpr float FULL_DETAIL = -1; // an error threshold that refines every group

typedef struct LodFixture {
    SceneState *scene;
    const Mesh *source;
    LodMesh *lod_mesh;
} LodFixture;

// Takes ownership of `scene`, which has one mesh.
static LodFixture fixture_create(SceneState *scene) {
    Error error;
    atomic_bool cancelled = false;
    LodFixture fixture = {scene, scene->asset->meshes, lod_meshes_create(scene->asset, &cancelled, &error)};
    require(fixture.lod_mesh);
    return fixture;
}

static void fixture_destroy(LodFixture *fixture) {
    lod_meshes_destroy(fixture->lod_mesh, 1);
    scene_state_destroy(fixture->scene);
}

// The indices of a cut through the DAG. The error threshold grows by the fraction `slope` a unit along x, as
// it does with distance in a perspective view.
static GArray *select_cut(const LodMesh *lod_mesh, float threshold, float slope) {
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool *is_refined = g_new0(bool, lod_mesh->group_count);
    for (uint32_t i = 0; i < lod_mesh->group_count; i++) {
        const ClusterGroup *group = &lod_mesh->groups[i];
        is_refined[i] = group->error > threshold * (1 + slope * MAX(group->center.x - group->radius + 1, 0));
        for (uint32_t k = 0; is_refined[i] && k < group->cluster_count; k++) {
            const Cluster *cluster = &lod_mesh->clusters[group->first_cluster + k];
            if (cluster->refined_group == NO_GROUP || !is_refined[cluster->refined_group])
                g_array_append_vals(indices, lod_mesh->mesh.indices + cluster->first_index,
                                    cluster->index_count);
        }
    }
    g_free(is_refined);
    return indices;
}

static uint64_t hash_position(vec3s position) {
    uint32_t bits[3];
    memcpy(bits, &position, sizeof bits);
    uint64_t hash = 1;
    for (int i = 0; i < 3; i++)
        hash = ((hash ^ hash >> 29) + bits[i]) * 0x9E3779B97F4A7C15u;
    return hash;
}

// An antisymmetric hash summed over the half-edges, so that interior edges cancel. 0 for a closed surface.
static uint64_t hash_boundary_edges(const Mesh *mesh, const uint32_t *indices, size_t index_count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < index_count; i++) {
        uint64_t start = hash_position(mesh->positions[indices[i]]);
        uint64_t end = hash_position(mesh->positions[indices[i % 3 == 2 ? i - 2 : i + 1]]);
        sum += start * (end >> 7) - end * (start >> 7);
    }
    return sum;
}

TEST(every_cut_is_crack_free_and_keeps_the_boundary) {
    for (int has_holes = 0; has_holes < 2; has_holes++) {
        LodFixture fixture = fixture_create(create_sphere_scene(60, has_holes, true, nullptr, 0));
        const Mesh *source = fixture.source;
        uint64_t expected = hash_boundary_edges(source, source->indices, source->index_count);
        assert_int_equal(expected != 0, has_holes);
        guint min_index_count = UINT32_MAX;
        for (int step = 0; step < 24; step++) {
            g_autoptr(GArray) cut = select_cut(fixture.lod_mesh, 1e-4f * powf(1.6f, step), step % 2 ? 20 : 0);
            assert_true(hash_boundary_edges(&fixture.lod_mesh->mesh, (uint32_t *)cut->data, cut->len) ==
                        expected);
            min_index_count = MIN(min_index_count, cut->len);
        }
        assert_in_range(min_index_count, 3, source->index_count / 40);
        g_autoptr(GArray) full_cut = select_cut(fixture.lod_mesh, FULL_DETAIL, 0);
        assert_int_equal(full_cut->len, source->index_count);
        fixture_destroy(&fixture);
    }
}

// The mesh is star-shaped, so a ray from the origin through a source vertex hits the cut near that vertex.
static double measure_max_deviation(const LodFixture *fixture, const GArray *cut) {
    Mesh simplified = fixture->lod_mesh->mesh;
    simplified.indices = (uint32_t *)cut->data;
    simplified.index_count = cut->len;
    SceneState *scene = create_mesh_scene(simplified, true, nullptr, 0);
    Error error;
    Raycaster *raycaster = raycaster_create(scene, &error);
    require(raycaster);
    double max_deviation = 0;
    for (uint32_t i = 0; i < fixture->source->vertex_count; i += 37) {
        tripod_vec3 vertex = vec3_to_double(fixture->source->positions[i]);
        tripod_vec3 direction = tripod_vec3_normalize(vertex);
        RayHit hit;
        require(raycaster_cast(raycaster, (Ray){.direction = direction, .max_distance = INFINITY}, &hit));
        double deviation =
            (hit.distance - tripod_vec3_length(vertex)) * tripod_vec3_dot(direction, hit.normal);
        max_deviation = fmax(max_deviation, fabs(deviation));
    }
    raycaster_destroy(raycaster);
    scene_state_destroy(scene);
    return max_deviation;
}

TEST(geometric_deviation_of_cut_is_below_its_threshold) {
    LodFixture fixture = fixture_create(create_sphere_scene(40, false, true, nullptr, 0));
    const float thresholds[] = {0.01f, 0.03f, 0.1f};
    for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
        g_autoptr(GArray) cut = select_cut(fixture.lod_mesh, thresholds[i], 0);
        assert_between(measure_max_deviation(&fixture, cut), thresholds[i] / 50, thresholds[i]);
    }
    fixture_destroy(&fixture);
}

TEST(cluster_aabb_and_normal_cone_bound_their_triangles) {
    LodFixture fixture = fixture_create(create_sphere_scene(30, false, false, nullptr, 0));
    const Mesh *mesh = &fixture.lod_mesh->mesh;
    uint32_t cone_count = 0;
    for (uint32_t i = 0; i < fixture.lod_mesh->cluster_count; i++) {
        const Cluster *cluster = &fixture.lod_mesh->clusters[i];
        const uint32_t *indices = mesh->indices + cluster->first_index;
        for (uint32_t k = 0; k < cluster->index_count; k++)
            for (int axis = 0; axis < 3; axis++)
                assert_near(mesh->positions[indices[k]].raw[axis], cluster->center.raw[axis],
                            cluster->half_extent.raw[axis] + 1e-6);
        if (cluster->cone_cutoff >= 1)
            continue;
        cone_count++;
        for (uint32_t k = 0; k < cluster->index_count; k += 3) {
            tripod_vec3 normal = tripod_vec3_normalize(mesh_compute_face_normal(mesh, indices + k));
            double angle = acos(fmin(tripod_vec3_dot(normal, vec3_to_double(cluster->cone_axis)), 1));
            assert_between(angle, 0, asinf(cluster->cone_cutoff));
        }
    }
    assert_true(cone_count > fixture.lod_mesh->cluster_count / 2);
    fixture_destroy(&fixture);
}

static float get_max_finite_error(const LodMesh *lod_mesh) {
    float max_error = 0;
    for (uint32_t i = 0; i < lod_mesh->group_count; i++)
        if (isfinite(lod_mesh->groups[i].error))
            max_error = MAX(max_error, lod_mesh->groups[i].error);
    return max_error;
}

TEST(vertex_colors_on_a_plane_increase_the_error) {
    Mesh mesh = create_grid_mesh(32, nullptr);
    LodFixture uncolored = fixture_create(create_mesh_scene(mesh, true, nullptr, 0));
    mesh.colors = calloc(mesh.vertex_count, sizeof(Color8));
    require(mesh.colors);
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        mesh.colors[i] = (Color8){i / 2 % 2 * 255, 0, 0, 255};
    LodFixture colored = fixture_create(create_mesh_scene(mesh, true, nullptr, 0));
    assert_between(get_max_finite_error(uncolored.lod_mesh), 0, 0.01);
    assert_between(get_max_finite_error(colored.lod_mesh), 1, INFINITY);
    fixture_destroy(&uncolored);
    fixture_destroy(&colored);
    mesh_deinit(&mesh);
}

// Each face of the cube is a UV chart in one set, whose u coordinate is the face's index.
TEST(every_level_keeps_the_attributes_and_seams_of_each_uv_set) {
    for (int set = 0; set < UV_SET_COUNT; set++) {
        Mesh mesh = create_sphere_mesh(20, false);
        mesh.uvs[set] = calloc(mesh.vertex_count, sizeof(vec2s));
        mesh.normals = calloc(mesh.vertex_count, sizeof(PackedNormal));
        require(mesh.uvs[set] && mesh.normals);
        for (uint32_t i = 0; i < mesh.vertex_count; i++) {
            uint32_t face = i / (mesh.vertex_count / 6);
            mesh.uvs[set][i] = (vec2s){{face, mesh.positions[i].x}};
            mesh.normals[i] = normal_pack((vec3s){{0, 0, 1}});
        }
        LodFixture fixture = fixture_create(create_mesh_scene(mesh, true, nullptr, 0));
        const Mesh *levels = &fixture.lod_mesh->mesh;
        for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
            assert_int_equal(!mesh_get_attribute(levels, attribute), !mesh_get_attribute(&mesh, attribute));
        assert_true(levels->index_count > mesh.index_count * 3 / 2);
        for (uint32_t i = 0; i < levels->index_count; i++) {
            uint32_t vertex = levels->indices[i], first_vertex = levels->indices[i - i % 3];
            assert_near(levels->uvs[set][vertex].x, levels->uvs[set][first_vertex].x, 0);
            assert_near(levels->uvs[set][vertex].y, levels->positions[vertex].x, 0);
        }
        fixture_destroy(&fixture);
        mesh_deinit(&mesh);
    }
}

TEST(coincident_and_collinear_vertices_keep_full_detail) {
    for (int is_collinear = 0; is_collinear < 2; is_collinear++) {
        Mesh mesh = create_grid_mesh(50, nullptr);
        for (uint32_t i = 0; i < mesh.vertex_count; i++)
            mesh.positions[i] = (vec3s){{is_collinear * mesh.positions[i].x, 1, 2}};
        SceneState *scene = create_mesh_scene(mesh, false, nullptr, 0);
        scene->asset->materials[0].alpha_mode = ALPHA_MASK; // which keeps duplicate triangles
        LodFixture fixture = fixture_create(scene);
        g_autoptr(GArray) cut = select_cut(fixture.lod_mesh, FULL_DETAIL, 0);
        assert_int_equal(cut->len, mesh.index_count);
        fixture_destroy(&fixture);
        mesh_deinit(&mesh);
    }
}

TEST(first_of_duplicate_triangles_is_kept) {
    Mesh original = create_grid_mesh(20, nullptr);
    Mesh doubled = {.vertex_count = 2 * original.vertex_count, .index_count = 2 * original.index_count};
    doubled.positions = calloc(doubled.vertex_count, sizeof(vec3s));
    doubled.colors = calloc(doubled.vertex_count, sizeof(Color8));
    doubled.indices = calloc(doubled.index_count, sizeof(uint32_t));
    require(doubled.positions && doubled.colors && doubled.indices);
    for (uint32_t i = 0; i < original.vertex_count; i++) {
        doubled.positions[i] = doubled.positions[original.vertex_count + i] = original.positions[i];
        doubled.colors[i].r = 255;
    }
    for (uint32_t i = 0; i < original.index_count; i++) { // the second copy has the opposite winding
        doubled.indices[i] = original.indices[i];
        doubled.indices[doubled.index_count - 1 - i] = original.vertex_count + original.indices[i];
    }
    LodFixture fixture = fixture_create(create_mesh_scene(doubled, true, nullptr, 0));
    g_autoptr(GArray) cut = select_cut(fixture.lod_mesh, FULL_DETAIL, 0);
    assert_int_equal(cut->len, original.index_count);
    for (guint i = 0; i < cut->len; i++)
        assert_int_equal(fixture.lod_mesh->mesh.colors[g_array_index(cut, uint32_t, i)].r, 255);
    fixture_destroy(&fixture);
    mesh_deinit(&original);
    mesh_deinit(&doubled);
}

TEST(cancelled_build_fails_with_error_cancelled) {
    SceneState *scene = create_sphere_scene(20, false, true, nullptr, 0);
    Error error;
    atomic_bool cancelled = true;
    assert_null(lod_meshes_create(scene->asset, &cancelled, &error));
    assert_int_equal(error.code, ERROR_CANCELLED);
    scene_state_destroy(scene);
}

TEST(partitioning_sorts_collinear_points_unless_cancelled) {
    constexpr uint32_t COUNT = 1000;
    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
        PartitionPoint points[COUNT];
        for (uint32_t i = 0; i < COUNT; i++)
            points[i] = (PartitionPoint){{{0, COUNT - i, 0}}, i};
        atomic_bool cancelled = is_cancelled;
        partition_points(points, COUNT, 1, &cancelled);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal(points[i].index, is_cancelled ? i : COUNT - 1 - i);
    }
}

TEST(build_task_matches_synchronous_build_and_can_be_destroyed_early) {
    LodFixture fixture = fixture_create(create_sphere_scene(60, false, true, nullptr, 0));
    Error error;
    LodBuildTask *task = lod_build_task_start(fixture.scene->asset, &error);
    require(task);
    lod_build_task_destroy(task);

    task = lod_build_task_start(fixture.scene->asset, &error);
    require(task && lod_build_task_wait(task, &error) && lod_build_task_is_finished(task));
    const LodMesh *actual = lod_build_task_get_meshes(task), *expected = fixture.lod_mesh;
    require(actual && actual->mesh.index_count == expected->mesh.index_count);
    assert_memory_equal(actual->mesh.indices, expected->mesh.indices,
                        expected->mesh.index_count * sizeof(uint32_t));
    lod_build_task_destroy(task);
    fixture_destroy(&fixture);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_crack_free_and_keeps_the_boundary),
        cmocka_unit_test(geometric_deviation_of_cut_is_below_its_threshold),
        cmocka_unit_test(cluster_aabb_and_normal_cone_bound_their_triangles),
        cmocka_unit_test(vertex_colors_on_a_plane_increase_the_error),
        cmocka_unit_test(every_level_keeps_the_attributes_and_seams_of_each_uv_set),
        cmocka_unit_test(coincident_and_collinear_vertices_keep_full_detail),
        cmocka_unit_test(first_of_duplicate_triangles_is_kept),
        cmocka_unit_test(cancelled_build_fails_with_error_cancelled),
        cmocka_unit_test(partitioning_sorts_collinear_points_unless_cancelled),
        cmocka_unit_test(build_task_matches_synchronous_build_and_can_be_destroyed_early),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
