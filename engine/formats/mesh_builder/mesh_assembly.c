#include "formats/mesh_builder/mesh_assembly.h"

#include "base/array.h"
#include "formats/mesh_builder/back_to_back_faces.h"
#include "formats/mesh_builder/distant_parts.h"
#include "formats/mesh_builder/smoothing_groups.h"
#include "formats/mesh_builder/submesh_partition.h"
#include "formats/mesh_builder/triangulation.h"
#include "formats/mesh_builder/vertex_welder.h"
#include "scene/scene_builder.h"

// The primitives of one topology. Attributes move from the two tables into `mesh`.
typedef struct MeshAssembly {
    MeshBuilder *builder;
    Error *error;
    ColumnTable *corner_attributes;
    ColumnTable vertex_attributes;
    bool *is_welded; // see SmoothingParams
    Mesh mesh;
} MeshAssembly;

// Removes the primitives whose first vertex index is NO_INDEX, and those with a non-finite position.
static void remove_invalid_primitives(MeshBuilder *builder, PrimitiveTopology topology) {
    ColumnTable *table = &builder->corners[topology];
    const uint32_t *indices = table->columns[COLUMN_VERTEX];
    size_t corner_count = topology_get_vertex_count(topology), kept_row_count = 0, non_finite_count = 0;
    for (size_t row = 0; row < table->row_count; row += corner_count) {
        if (indices[row] == NO_INDEX)
            continue;
        bool is_finite = true;
        for (size_t i = 0; builder->has_non_finite_positions && i < corner_count; i++)
            is_finite = is_finite && position_is_finite(builder->vertices.positions[indices[row + i]]);
        non_finite_count += !is_finite;
        for (Column column = 0; is_finite && kept_row_count != row && column < COLUMN_COUNT; column++)
            if (table->columns[column])
                memcpy(table->columns[column] + kept_row_count, table->columns[column] + row,
                       corner_count * sizeof(uint32_t));
        kept_row_count += is_finite ? corner_count : 0;
    }
    table->row_count = kept_row_count;
    if (non_finite_count > 0)
        scene_asset_add_warning(builder->context->asset,
                                "%zu %s are skipped: their coordinates are not finite", non_finite_count,
                                topology_get_name(topology));
}

static void remap_indices(Mesh *mesh, const uint32_t *remap) {
    for (size_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = remap[mesh->indices[i]];
}

static bool copy_used_vertices(MeshAssembly *assembly, const bool *is_used, size_t used_count) {
    const VertexTable *source = &assembly->builder->vertices;
    uint32_t *const *source_columns = source->attributes.columns;
    ColumnTable *destination = &assembly->vertex_attributes;
    Mesh *mesh = &assembly->mesh;
    g_autofree uint32_t *remap = array_create(source->attributes.row_count, sizeof *remap, assembly->error);
    mesh->positions = array_create(used_count, sizeof(vec3s), assembly->error);
    if (!remap || !mesh->positions || !column_table_reserve(destination, used_count, assembly->error))
        return false;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (source_columns[column] && !column_table_enable(destination, column, assembly->error))
            return false;
    for (size_t vertex = 0; vertex < source->attributes.row_count; vertex++) {
        if (!is_used[vertex])
            continue;
        uint32_t new_index = remap[vertex] = mesh->vertex_count++;
        mesh->positions[new_index] = source->positions[vertex];
        for (Column column = FIRST_ATTRIBUTE_COLUMN; column < COLUMN_COUNT; column++)
            if (source_columns[column])
                destination->columns[column][new_index] = source_columns[column][vertex];
    }
    remap_indices(mesh, remap);
    return true;
}

// Gives the mesh the vertices that it references. The last topology takes the builder's arrays if it
// references every vertex.
static bool extract_used_vertices(MeshAssembly *assembly, bool is_last_topology) {
    VertexTable *vertices = &assembly->builder->vertices;
    Mesh *mesh = &assembly->mesh;
    size_t vertex_count = vertices->attributes.row_count, used_count = 0;
    g_autofree bool *is_used = array_create_zeroed(vertex_count, sizeof *is_used, assembly->error);
    if (!is_used)
        return false;
    for (const uint32_t *index = mesh->indices, *end = index + mesh->index_count; index < end; index++)
        is_used[*index] = true;
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        used_count += is_used[vertex];
    if (is_last_topology && used_count == vertex_count) {
        mesh->positions = vertices->positions;
        mesh->vertex_count = (uint32_t)vertex_count;
        assembly->vertex_attributes = vertices->attributes;
        *vertices = (VertexTable){};
        return true;
    }
    bool ok = copy_used_vertices(assembly, is_used, used_count);
    if (is_last_topology)
        vertex_table_deinit(vertices);
    return ok;
}

// Converts a per-vertex column to a per-corner one. An existing per-corner column takes precedence.
static bool move_column_to_corners(MeshAssembly *assembly, Column column) {
    ColumnTable *corners = assembly->corner_attributes;
    g_autofree uint32_t *words = column_table_take(&assembly->vertex_attributes, column);
    if (!words || corners->columns[column])
        return true;
    if (!column_table_enable(corners, column, assembly->error))
        return false;
    for (size_t i = 0; i < assembly->mesh.index_count; i++)
        corners->columns[column][i] = words[assembly->mesh.indices[i]];
    return true;
}

// True for a disabled column too.
static bool has_missing_values(const uint32_t *words, size_t count) {
    int has_missing = !words;
    for (size_t i = 0; words && i < count; i++)
        has_missing |= words[i] == NO_INDEX;
    return has_missing;
}

// A triangle soup would get faceted normals and could not be simplified. Welding costs as much as the rest of
// the load, so for a large mesh a sample of the vertices decides.
static bool should_weld(const MeshAssembly *assembly) {
    constexpr size_t SAMPLE_COUNT = 4096;
    constexpr uint32_t MAX_UNSAMPLED_VERTEX_COUNT = 1 << 16;
    const Mesh *mesh = &assembly->mesh;
    bool has_normals = assembly->vertex_attributes.columns[COLUMN_NORMAL] ||
                       assembly->corner_attributes->columns[COLUMN_NORMAL];
    bool is_soup = mesh->vertex_count >= mesh->index_count / 2;
    if (assembly->builder->is_welded || (has_normals && !is_soup))
        return false;
    if (mesh->vertex_count <= MAX_UNSAMPLED_VERTEX_COUNT)
        return true;
    vec3s samples[SAMPLE_COUNT];
    uint32_t remap[SAMPLE_COUNT];
    memcpy(samples, mesh->positions + mesh->vertex_count / 2, sizeof samples);
    VertexWelder welder = {};
    bool has_duplicates = vertex_welder_merge(&welder, samples, SAMPLE_COUNT, remap, assembly->error) &&
                          welder.unique_count < SAMPLE_COUNT - (is_soup ? 0 : SAMPLE_COUNT / 100);
    vertex_welder_deinit(&welder);
    return has_duplicates;
}

static bool mark_welded_vertices(MeshAssembly *assembly, const uint32_t *remap) {
    assembly->is_welded = array_create_zeroed(assembly->mesh.vertex_count, sizeof(bool), assembly->error);
    // The welder numbers the unique vertices in order of their first occurrence.
    for (uint32_t i = 0, unique_count = 0; assembly->is_welded && i < assembly->mesh.vertex_count; i++) {
        assembly->is_welded[remap[i]] = remap[i] < unique_count;
        unique_count = MAX(unique_count, remap[i] + 1);
    }
    return assembly->is_welded != nullptr;
}

// Welds by position only. The other attributes move to the corners, and later split the vertices again where
// they differ.
static bool weld_vertices(MeshAssembly *assembly) {
    Mesh *mesh = &assembly->mesh;
    for (Column column = FIRST_ATTRIBUTE_COLUMN; column < COLUMN_COUNT; column++)
        if (!move_column_to_corners(assembly, column))
            return false;
    g_autofree uint32_t *remap = array_create(mesh->vertex_count, sizeof *remap, assembly->error);
    VertexWelder welder = {.expected_unique_count = mesh->index_count / 6};
    bool ok =
        remap && vertex_welder_merge(&welder, mesh->positions, mesh->vertex_count, remap, assembly->error);
    if (ok)
        remap_indices(mesh, remap);
    if (assembly->corner_attributes->columns[COLUMN_SMOOTHING_GROUP] ||
        assembly->builder->default_smoothing_group != SMOOTHING_GROUP_AUTOMATIC)
        ok = ok && mark_welded_vertices(assembly, remap);
    mesh->vertex_count = (uint32_t)welder.unique_count;
    vertex_welder_deinit(&welder);
    return ok;
}

// Stores one word per vertex in the mesh's attribute. Takes ownership of `words`.
static bool store_column(Mesh *mesh, Column column, uint32_t *words, Error *error) {
    VertexAttribute attribute = column / COLUMNS_PER_ATTRIBUTE;
    if (VERTEX_ATTRIBUTES[attribute].size == sizeof *words) {
        free(mesh_get_attribute(mesh, attribute));
        mesh_set_attribute(mesh, attribute, words);
        return true;
    }
    vec2s *uvs = mesh_get_attribute(mesh, attribute);
    uvs = uvs ? uvs : array_create_zeroed(mesh->vertex_count, sizeof *uvs, error);
    mesh_set_attribute(mesh, attribute, uvs);
    uint32_t axis = column % COLUMNS_PER_ATTRIBUTE;
    for (size_t i = 0; uvs && i < mesh->vertex_count; i++) // a mesh's V is 0 at the top of the image
        uvs[i].raw[axis] = axis ? 1 - decode_float(words[i]) : decode_float(words[i]);
    free(words);
    return uvs != nullptr;
}

static bool generate_missing_normals(MeshAssembly *assembly) {
    Mesh *mesh = &assembly->mesh;
    ColumnTable *corners = assembly->corner_attributes;
    bool is_flat = assembly->builder->uses_flat_normals;
    g_autofree uint32_t *groups = column_table_take(corners, COLUMN_SMOOTHING_GROUP);
    SmoothingParams params = {groups, assembly->builder->default_smoothing_group, assembly->is_welded};
    if (!mesh->normals && has_missing_values(corners->columns[COLUMN_NORMAL], mesh->index_count) &&
        !apply_smoothing_groups(mesh, corners, &params, assembly->error))
        return false;
    if (mesh->normals)
        return true;
    if (is_flat && !column_table_enable(corners, COLUMN_NORMAL, assembly->error))
        return false;
    uint32_t *corner_normals = corners->columns[COLUMN_NORMAL];
    if (!has_missing_values(corner_normals, mesh->index_count))
        return true;
    if (!is_flat &&
        !(mesh_compute_bounds(mesh, assembly->error) &&
          mesh_generate_normals(mesh, &(CornerAttributes){corners->columns, COLUMN_COUNT}, assembly->error)))
        return false;
    for (size_t i = 0; corner_normals && i < mesh->index_count; i++)
        if (corner_normals[i] == NO_INDEX)
            corner_normals[i] = is_flat ? compute_flat_normal(mesh, &mesh->indices[i - i % 3])
                                        : mesh->normals[mesh->indices[i]];
    return true;
}

static bool store_vertex_attributes(MeshAssembly *assembly) {
    for (Column column = FIRST_ATTRIBUTE_COLUMN; column < COLUMN_COUNT; column++) {
        uint32_t *words = column_table_take(&assembly->vertex_attributes, column);
        if (words && !store_column(&assembly->mesh, column, words, assembly->error))
            return false;
    }
    return true;
}

static bool store_corner_attributes(MeshAssembly *assembly) {
    Mesh *mesh = &assembly->mesh;
    for (Column column = FIRST_ATTRIBUTE_COLUMN; column < COLUMN_COUNT; column++) {
        g_autofree uint32_t *keys = column_table_take(assembly->corner_attributes, column);
        if (!keys)
            continue;
        uint32_t *words = mesh_split_vertices(mesh, (CornerKeys){.keys = keys, .count = mesh->index_count},
                                              assembly->error);
        if (!words || !store_column(mesh, column, words, assembly->error) ||
            !load_context_check_cancellation(assembly->builder->context))
            return false;
    }
    return true;
}

static bool build_attributes(MeshAssembly *assembly) {
    Mesh *mesh = &assembly->mesh;
    bool is_triangles = mesh->topology == TOPOLOGY_TRIANGLES;
    if (is_triangles && should_weld(assembly) && !weld_vertices(assembly))
        return false;
    if (has_missing_values(assembly->vertex_attributes.columns[COLUMN_NORMAL], mesh->vertex_count) &&
        !move_column_to_corners(assembly, COLUMN_NORMAL))
        return false;
    if (!is_triangles) {
        free(column_table_take(assembly->corner_attributes, COLUMN_NORMAL));
        free(column_table_take(assembly->corner_attributes, COLUMN_SMOOTHING_GROUP));
    }
    if (!store_vertex_attributes(assembly))
        return false;
    bool has_file_normals = mesh->normals || assembly->corner_attributes->columns[COLUMN_NORMAL];
    if (is_triangles && !generate_missing_normals(assembly))
        return false;
    // Automatic normals may have changed the winding of triangles that have a smoothing group's normals.
    bool has_mixed_normals = mesh->normals && assembly->corner_attributes->columns[COLUMN_NORMAL];
    if (!store_corner_attributes(assembly))
        return false;
    // A back face is shaded with its normal negated, which is correct only if the normal is on the front.
    const Material *material = &assembly->builder->context->asset->materials[mesh->material];
    if (is_triangles && (has_file_normals || has_mixed_normals) && material->double_sided)
        mesh_match_winding_to_normals(mesh);
    return true;
}

static bool assemble_topology(MeshBuilder *builder, PrimitiveTopology topology, bool is_last_topology) {
    ColumnTable *corners = &builder->corners[topology];
    MeshAssembly assembly = {.builder = builder,
                             .error = builder->context->error,
                             .corner_attributes = corners,
                             .mesh = {.topology = topology,
                                      .material = builder->default_material,
                                      .index_count = (uint32_t)corners->row_count,
                                      .indices = column_table_take(corners, COLUMN_VERTEX)}};
    bool ok = extract_used_vertices(&assembly, is_last_topology) &&
              load_context_check_cancellation(builder->context) && build_attributes(&assembly) &&
              add_submeshes(builder, &assembly.mesh, corners->columns[COLUMN_MATERIAL]);
    free(assembly.is_welded);
    mesh_deinit(&assembly.mesh);
    column_table_deinit(&assembly.vertex_attributes);
    column_table_deinit(corners);
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): distant_parts.c bounds the depth
bool assemble_meshes(MeshBuilder *builder) {
    g_auto(DistantParts) parts = {};
    if (!mesh_builder_flush_batch(builder) || !distant_parts_extract(&parts, builder))
        return false;
    distant_part_detector_deinit(&builder->distant_part_detector);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.builders[i].context && !assemble_meshes(&parts.builders[i]))
            return false;
    if ((builder->culls_back_to_back_faces && !cull_back_to_back_faces(builder)) ||
        !triangulate_polygons(builder))
        return false;
    PrimitiveTopology topology_end = 0;
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++) {
        if (builder->has_non_finite_positions || builder->polygon_count > 0 || parts.count > 0)
            remove_invalid_primitives(builder, topology);
        if (builder->corners[topology].row_count > 0)
            topology_end = topology + 1;
    }
    if (topology_end == 0 && builder->has_non_finite_positions && builder->context->asset->mesh_count == 0)
        return FAIL(builder->context->error, "there is nothing to draw: the coordinates are not finite");
    for (PrimitiveTopology topology = 0; topology < topology_end; topology++)
        if (builder->corners[topology].row_count > 0 &&
            !assemble_topology(builder, topology, topology + 1 == topology_end))
            return false;
    return true;
}

bool assemble_single_node_model(MeshBuilder *builder) {
    const LoadContext *context = builder->context;
    SceneAsset *asset = context->asset;
    bool ok = assemble_meshes(builder) && add_root_node(context);
    for (uint32_t mesh = 0; ok && mesh < asset->mesh_count; mesh++)
        ok = scene_asset_attach_mesh(asset, ROOT_NODE, mesh, context->error);
    return ok;
}
