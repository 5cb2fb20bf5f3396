#include "lod/lod_mesh.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "lod/hierarchy.h"

#include <glib.h>

static constexpr uint32_t MIN_LOD_TRIANGLES = 256;
// Meshes up to this size are built one to a thread. Each larger one uses all threads.
static constexpr uint32_t MAX_SINGLE_THREAD_TRIANGLES = 8 * MAX_PATCH_TRIANGLES;

// ---- Concatenating a hierarchy's patches ----

[[nodiscard]] static bool check_not_cancelled(const HierarchyDesc *desc, Error *error) {
    return check_build_status(nullptr, 0, desc->cancelled, error);
}

// `values` is the attribute's array in the LOD mesh.
static void copy_patch_attribute(const Patch *patch, const Mesh *source, VertexAttribute attribute,
                                 char *values) {
    const char *source_values = mesh_get_attribute(source, attribute);
    size_t size = VERTEX_ATTRIBUTES[attribute].size;
    for (size_t i = 0; i < patch->vertex_count; i++) {
        PatchVertex vertex = patch->vertices[i];
        const void *refitted = patch_vertex_get_refitted(&vertex, attribute);
        memcpy(values + (patch->first_vertex + i) * size,
               refitted ? refitted : source_values + vertex.source_vertex * size, size);
    }
}

[[nodiscard]] static bool assemble_vertices(Hierarchy *hierarchy, const HierarchyDesc *desc, Mesh *mesh,
                                            Error *error) {
    for (size_t i = 0; i < hierarchy->patches.count; i++) {
        hierarchy->patches.items[i].first_vertex = mesh->vertex_count;
        mesh->vertex_count += hierarchy->patches.items[i].vertex_count;
    }
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
        if (!mesh_get_attribute(desc->source, attribute))
            continue;
        char *values = array_create(mesh->vertex_count, VERTEX_ATTRIBUTES[attribute].size, error);
        if (!values)
            return false;
        mesh_set_attribute(mesh, attribute, values);
        for (size_t i = 0; i < hierarchy->patches.count; i++) {
            if (!check_not_cancelled(desc, error))
                return false;
            copy_patch_attribute(&hierarchy->patches.items[i], desc->source, attribute, values);
        }
    }
    return true;
}

// The indices are ordered by group, so that clusters which are drawn together merge into one draw call.
[[nodiscard]] static bool assemble_lod_mesh(Hierarchy *hierarchy, const HierarchyDesc *desc,
                                            LodMesh *lod_mesh, Error *error) {
    Mesh *mesh = &lod_mesh->mesh;
    *mesh = (Mesh){.material = desc->source->material, .min = desc->source->min, .max = desc->source->max};
    size_t index_count = 0;
    for (size_t i = 0; i < hierarchy->clusters.count; i++)
        index_count += hierarchy->clusters.items[i].cluster.index_count;
    if (index_count > UINT32_MAX)
        return FAIL(error, "the LODs of one mesh have %zu indices; the maximum is %u", index_count,
                    UINT32_MAX);
    if (!assemble_vertices(hierarchy, desc, mesh, error) ||
        !array_resize(&mesh->indices, index_count, sizeof *mesh->indices, error) ||
        !array_resize(&lod_mesh->clusters, hierarchy->clusters.count, sizeof *lod_mesh->clusters, error))
        return false;
    for (size_t i = 0; i < hierarchy->clusters.count; i++) {
        if (!check_not_cancelled(desc, error))
            return false;
        Cluster cluster = hierarchy->clusters.items[i].cluster;
        const Patch *patch = &hierarchy->patches.items[hierarchy->clusters.items[i].patch];
        uint32_t *indices = mesh->indices + mesh->index_count, first_vertex = patch->first_vertex;
        for (size_t k = 0; k < cluster.index_count; k++)
            indices[k] = first_vertex + patch->indices[cluster.first_index + k];
        cluster.first_index = mesh->index_count;
        mesh->index_count += cluster.index_count;
        lod_mesh->clusters[lod_mesh->cluster_count++] = cluster;
    }
    lod_mesh->group_count = hierarchy->groups.count;
    lod_mesh->groups = g_steal_pointer(&hierarchy->groups.items);
    return true;
}

// ---- Scheduling the meshes of an asset ----

typedef struct AssetBuild {
    const SceneAsset *asset;
    const atomic_bool *cancelled;
    LodWorker *workers;
    unsigned worker_count;
    LodMesh *lod_meshes;
} AssetBuild;

static bool is_large_mesh(const Mesh *mesh) {
    return mesh_get_primitive_count(mesh) > MAX_SINGLE_THREAD_TRIANGLES;
}

// Records a failure in workers[0].error.
static void build_lod_mesh(const AssetBuild *build, size_t mesh_index, LodWorker *workers,
                           unsigned worker_count) {
    const Mesh *source = &build->asset->meshes[mesh_index];
    const Material *material = &build->asset->materials[source->material];
    // Blending depends on the order of the triangles, which clustering would change. A deforming mesh has no
    // fixed shape to simplify.
    if (source->topology != TOPOLOGY_TRIANGLES || mesh_get_primitive_count(source) < MIN_LOD_TRIANGLES ||
        material->alpha_mode == ALPHA_BLEND || source->deformer_vertices || workers->error.code != ERROR_NONE)
        return;
    HierarchyDesc desc = {source, material, workers, worker_count, build->cancelled};
    Hierarchy hierarchy;
    Error error;
    if (!hierarchy_init(&hierarchy, &desc, &error) ||
        !assemble_lod_mesh(&hierarchy, &desc, &build->lod_meshes[mesh_index], &error))
        workers->error = error;
    hierarchy_deinit(&hierarchy);
}

static void build_small_meshes(void *context, size_t begin, size_t end, unsigned worker) {
    const AssetBuild *build = context;
    for (size_t i = begin; i < end; i++)
        if (!is_large_mesh(&build->asset->meshes[i]))
            build_lod_mesh(build, i, &build->workers[worker], 1);
}

[[nodiscard]] static bool build_all_meshes(AssetBuild *build, Error *error) {
    for (unsigned i = 0; i < build->worker_count; i++) {
        build->workers[i].simplifier = simplifier_create(error);
        if (!build->workers[i].simplifier)
            return false;
    }
    parallel_for(build->asset->mesh_count, 1, build_small_meshes, build);
    for (size_t i = 0; i < build->asset->mesh_count; i++)
        if (is_large_mesh(&build->asset->meshes[i]))
            build_lod_mesh(build, i, build->workers, build->worker_count);
    return check_build_status(build->workers, build->worker_count, build->cancelled, error);
}

LodMesh *lod_meshes_create(const SceneAsset *asset, const atomic_bool *cancelled, Error *error) {
    unsigned worker_count = parallel_get_worker_count();
    AssetBuild build = {.asset = asset,
                        .cancelled = cancelled,
                        .workers = array_create_zeroed(worker_count, sizeof(LodWorker), error),
                        .worker_count = worker_count,
                        .lod_meshes = array_create_zeroed(asset->mesh_count, sizeof(LodMesh), error)};
    if (!build.workers || !build.lod_meshes || !build_all_meshes(&build, error))
        lod_meshes_destroy(g_steal_pointer(&build.lod_meshes), asset->mesh_count);
    for (unsigned i = 0; build.workers && i < worker_count; i++)
        simplifier_destroy(build.workers[i].simplifier);
    free(build.workers);
    return build.lod_meshes;
}

void lod_meshes_destroy(LodMesh *meshes, uint32_t mesh_count) {
    for (uint32_t i = 0; meshes && i < mesh_count; i++) {
        mesh_deinit(&meshes[i].mesh);
        free(meshes[i].clusters);
        free(meshes[i].groups);
    }
    free(meshes);
}
