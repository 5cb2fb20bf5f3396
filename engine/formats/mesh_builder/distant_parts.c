#include "formats/mesh_builder/distant_parts.h"

#include "base/array.h"
#include "math/aabb.h"

#include <cglm/struct/vec3.h>

typedef struct PartExtractor {
    MeshBuilder *builder;
    Anchor *anchors;
    uint32_t *vertex_anchors; // NO_INDEX for a vertex that stays in `builder`
    uint32_t *remap;          // the index of each other vertex in its part
    DistantParts *parts;
} PartExtractor;

void distant_parts_deinit(DistantParts *parts) {
    for (size_t i = 0; i < parts->count; i++)
        mesh_builder_deinit(&parts->builders[i]);
    free(parts->builders);
}

// ---- Anchors that are not separate parts ----

static void mark_anchors_connected_by_primitives(const PartExtractor *extractor, PrimitiveTopology topology) {
    const ColumnTable *corners = &extractor->builder->corners[topology];
    const uint32_t *indices = corners->columns[COLUMN_VERTEX];
    size_t corner_count = topology_get_vertex_count(topology);
    for (size_t row = 0; row < corners->row_count; row += corner_count) {
        for (size_t i = 1; i < corner_count; i++) {
            uint32_t first = extractor->vertex_anchors[indices[row]];
            uint32_t other = extractor->vertex_anchors[indices[row + i]];
            if (first != other && first != NO_INDEX)
                extractor->anchors[first].is_connected = true;
            if (first != other && other != NO_INDEX)
                extractor->anchors[other].is_connected = true;
        }
    }
}

static void update_vertex_anchors(const PartExtractor *extractor) {
    const DistantPartDetector *detector = &extractor->builder->distant_part_detector;
    for (size_t i = 0; i < detector->vertex_count; i++) {
        const AnchoredVertex *vertex = &detector->vertices[i];
        extractor->vertex_anchors[vertex->vertex] =
            detector->anchors[vertex->anchor].is_connected ? NO_INDEX : vertex->anchor;
    }
}

static bool do_boxes_intersect(Aabb a, Aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

// A triangle soup is connected only by equal positions, so this tests for other vertices within each
// anchor's bounds.
static void mark_anchors_connected_by_positions(const PartExtractor *extractor) {
    const VertexTable *vertices = &extractor->builder->vertices;
    size_t anchor_count = extractor->parts->count;
    Aabb bounds[MAX_ANCHOR_COUNT + 1]; // the last used element is for the vertices without an anchor
    for (size_t i = 0; i <= anchor_count; i++)
        bounds[i] = (Aabb){glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
    for (size_t i = 0; i < vertices->attributes.row_count; i++) {
        Aabb *box = &bounds[MIN(extractor->vertex_anchors[i], anchor_count)];
        if (position_is_finite(vertices->positions[i]))
            *box = (Aabb){glms_vec3_minv(box->min, vertices->positions[i]),
                          glms_vec3_maxv(box->max, vertices->positions[i])};
    }
    for (size_t anchor = 0; anchor < anchor_count; anchor++) {
        if (!do_boxes_intersect(bounds[anchor], bounds[anchor_count]))
            continue;
        bool *is_connected = &extractor->anchors[anchor].is_connected;
        for (size_t i = 0; !*is_connected && i < vertices->attributes.row_count; i++)
            *is_connected =
                do_boxes_intersect(bounds[anchor], (Aabb){vertices->positions[i], vertices->positions[i]}) &&
                extractor->vertex_anchors[i] == NO_INDEX;
    }
}

// ---- Moving ----

static bool enable_same_columns(ColumnTable *table, const ColumnTable *source, Error *error) {
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (source->columns[column] && !column_table_enable(table, column, error))
            return false;
    return true;
}

static bool append_row(ColumnTable *table, const ColumnTable *source, size_t source_row, Error *error) {
    if (!column_table_reserve(table, table->row_count + 1, error))
        return false;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (source->columns[column])
            table->columns[column][table->row_count] = source->columns[column][source_row];
    table->row_count++;
    return true;
}

// A part's own detector finds the parts that are distant within it.
static bool init_part(MeshBuilder *part, const MeshBuilder *builder, const Anchor *anchor) {
    constexpr int MAX_PART_DEPTH = 4;
    *part = (MeshBuilder){.context = builder->context,
                          .origin = anchor->position,
                          .has_origin = true,
                          .part_depth = builder->part_depth + 1,
                          .parts = builder->parts,
                          .default_material = builder->default_material,
                          .default_smoothing_group = builder->default_smoothing_group,
                          .deformer = builder->deformer,
                          .uses_flat_normals = builder->uses_flat_normals,
                          .culls_back_to_back_faces = builder->culls_back_to_back_faces};
    if (part->part_depth < MAX_PART_DEPTH)
        part->distant_part_detector.min_ratio = builder->distant_part_detector.min_ratio;
    Error *error = builder->context->error;
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        if (!enable_same_columns(&part->corners[topology], &builder->corners[topology], error))
            return false;
    return true;
}

// `sources` are the part's vertices. The positions are converted again, in the parent's batch memory.
static bool move_part_vertices(const PartExtractor *extractor, MeshBuilder *part,
                               const AnchoredVertex *sources, size_t count) {
    const MeshBuilder *builder = extractor->builder;
    bool ok = true;
    part->batch = builder->batch;
    for (size_t i = 0; ok && i < count; i++) {
        tripod_vec3 position = sources[i].position;
        extractor->remap[sources[i].vertex] = (uint32_t)i;
        mesh_builder_set_attribute(part, VERTEX_ATTRIBUTE_POSITION,
                                   (double[]){position.x, position.y, position.z}, 3);
        ok = mesh_builder_commit_vertex(part);
    }
    ok = ok && mesh_builder_flush_batch(part);
    part->batch = nullptr;
    ColumnTable *attributes = &part->vertices.attributes;
    attributes->row_count = 0;
    ok = ok && enable_same_columns(attributes, &builder->vertices.attributes, builder->context->error);
    for (size_t i = 0; ok && i < count; i++)
        ok =
            append_row(attributes, &builder->vertices.attributes, sources[i].vertex, builder->context->error);
    return ok;
}

static int compare_by_anchor(const void *left, const void *right) {
    const AnchoredVertex *a = left, *b = right;
    return a->anchor != b->anchor ? (a->anchor > b->anchor) - (a->anchor < b->anchor)
                                  : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool move_vertices(const PartExtractor *extractor) {
    const MeshBuilder *builder = extractor->builder;
    AnchoredVertex *vertices = builder->distant_part_detector.vertices;
    size_t count = builder->distant_part_detector.vertex_count;
    qsort(vertices, count, sizeof *vertices, compare_by_anchor);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        uint32_t anchor = vertices[begin].anchor;
        while (end < count && vertices[end].anchor == anchor)
            end++;
        MeshBuilder *part = &extractor->parts->builders[anchor];
        if (!extractor->anchors[anchor].is_connected &&
            !(init_part(part, builder, &extractor->anchors[anchor]) &&
              move_part_vertices(extractor, part, vertices + begin, end - begin)))
            return false;
    }
    return true;
}

static bool move_face(const PartExtractor *extractor, PrimitiveTopology topology, MeshBuilder *part,
                      Polygon face, size_t row_count) {
    ColumnTable *source = &extractor->builder->corners[topology], *destination = &part->corners[topology];
    if (face.corner_count > 3 && !mesh_builder_add_polygon(part, face.corner_count))
        return false;
    for (size_t row = face.first_row; row < face.first_row + row_count; row++) {
        uint32_t *index = &source->columns[COLUMN_VERTEX][row];
        *index = extractor->remap[*index];
        if (!append_row(destination, source, row, part->context->error))
            return false;
        *index = NO_INDEX;
    }
    return true;
}

static bool move_primitives(const PartExtractor *extractor, PrimitiveTopology topology) {
    MeshBuilder *builder = extractor->builder;
    const ColumnTable *corners = &builder->corners[topology];
    bool is_triangles = topology == TOPOLOGY_TRIANGLES;
    size_t next_polygon = 0, kept_polygon_count = 0;
    for (size_t row = 0, row_count; row < corners->row_count; row += row_count) {
        Polygon face = is_triangles ? mesh_builder_get_face(builder, row, &next_polygon)
                                    : (Polygon){(uint32_t)row, topology_get_vertex_count(topology)};
        row_count = is_triangles ? polygon_get_row_count(face) : face.corner_count;
        uint32_t anchor = extractor->vertex_anchors[corners->columns[COLUMN_VERTEX][row]];
        if (anchor == NO_INDEX && face.corner_count > 3)
            builder->polygons[kept_polygon_count++] = face;
        if (anchor != NO_INDEX &&
            !move_face(extractor, topology, &extractor->parts->builders[anchor], face, row_count))
            return false;
    }
    if (is_triangles)
        builder->polygon_count = kept_polygon_count;
    return true;
}

bool distant_parts_extract(DistantParts *parts, MeshBuilder *builder) {
    DistantPartDetector *detector = &builder->distant_part_detector;
    Error *error = builder->context->error;
    size_t vertex_count = builder->vertices.attributes.row_count;
    *parts = (DistantParts){};
    // A model that is a single part already has a suitable origin.
    if (detector->anchor_count == 0 ||
        (detector->anchor_count == 1 && detector->vertex_count == vertex_count))
        return true;
    g_autofree uint32_t *vertex_anchors = array_create(vertex_count, sizeof *vertex_anchors, error);
    g_autofree uint32_t *remap = array_create(vertex_count, sizeof *remap, error);
    parts->builders = array_create_zeroed(detector->anchor_count, sizeof *parts->builders, error);
    if (!builder->batch) // a part has none
        builder->batch = array_create(VERTEX_ATTRIBUTE_COUNT, sizeof *builder->batch, error);
    if (!vertex_anchors || !remap || !parts->builders || !builder->batch)
        return false;
    parts->count = detector->anchor_count;
    PartExtractor extractor = {builder, detector->anchors, vertex_anchors, remap, parts};
    memset(vertex_anchors, 0xFF, vertex_count * sizeof *vertex_anchors);
    update_vertex_anchors(&extractor);
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        mark_anchors_connected_by_primitives(&extractor, topology);
    update_vertex_anchors(&extractor);
    mark_anchors_connected_by_positions(&extractor);
    update_vertex_anchors(&extractor);
    bool ok = move_vertices(&extractor);
    for (PrimitiveTopology topology = 0; ok && topology < TOPOLOGY_COUNT; topology++)
        ok = move_primitives(&extractor, topology);
    return ok;
}
