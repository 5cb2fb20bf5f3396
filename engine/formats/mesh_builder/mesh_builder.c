#include "formats/mesh_builder/mesh_builder.h"

#include "base/array.h"
#include "formats/common/model_limits.h"

#include <inttypes.h>

bool mesh_builder_init(MeshBuilder *builder, LoadContext *context) {
    *builder = (MeshBuilder){.context = context, .min_origin_ratio = 32, .max_color_value = 1};
    builder->batch = array_create(VERTEX_ATTRIBUTE_COUNT, sizeof *builder->batch, context->error);
    return builder->batch && mesh_builder_enable_corner_column(builder, COLUMN_VERTEX);
}

void vertex_table_deinit(VertexTable *vertices) {
    g_clear_pointer(&vertices->positions, free);
    column_table_deinit(&vertices->attributes);
}

void mesh_builder_deinit(MeshBuilder *builder) {
    vertex_table_deinit(&builder->vertices);
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        column_table_deinit(&builder->corners[topology]);
    distant_part_detector_deinit(&builder->distant_part_detector);
    free(builder->polygons);
    free(builder->face);
    free(builder->batch);
}

bool mesh_builder_reserve_vertices(MeshBuilder *builder, uint64_t count) {
    VertexTable *vertices = &builder->vertices;
    Error *error = builder->context->error;
    if (count > MAX_VERTEX_COUNT)
        return FAIL(error, "the vertex count is at least %" PRIu64 "; the maximum is %u", count,
                    MAX_VERTEX_COUNT);
    return count <= vertices->attributes.capacity ||
           (column_table_reserve(&vertices->attributes, count, error) &&
            array_resize(&vertices->positions, vertices->attributes.capacity, sizeof(vec3s), error));
}

bool mesh_builder_reserve_primitives(MeshBuilder *builder, PrimitiveTopology topology, uint64_t count) {
    Error *error = builder->context->error;
    if (count > MAX_PRIMITIVE_COUNT)
        return FAIL(error, "the number of %s is at least %" PRIu64 "; the maximum is %u",
                    topology_get_name(topology), count, MAX_PRIMITIVE_COUNT);
    return column_table_reserve(&builder->corners[topology], count * topology_get_vertex_count(topology),
                                error);
}

bool mesh_builder_enable_vertex_attribute(MeshBuilder *builder, VertexAttribute attribute) {
    return column_table_enable_attribute(&builder->vertices.attributes, attribute, builder->context->error);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Whether 0 lies between the samples of rank `count / 8` from either end. It is much cheaper than sorting.
static bool spans_zero(const double *samples, size_t count) {
    size_t non_positive_count = 0, non_negative_count = 0;
    for (size_t i = 0; i < count; i++) {
        non_positive_count += samples[i] <= 0;
        non_negative_count += samples[i] >= 0;
    }
    return MIN(non_positive_count, non_negative_count) > count / 8;
}

// Floats are precise only near zero, so a distant model gets the median of a sample as its origin. Unlike the
// centre of the bounds, the median ignores outliers. Points at zero, which scanners write for missing returns
// and which may be the majority, are not sampled.
static void choose_origin(MeshBuilder *builder) {
    constexpr size_t MAX_SAMPLE_COUNT = 64;
    double samples[3][MAX_SAMPLE_COUNT], medians[3], extent = 0;
    size_t count = 0, stride = builder->batch_size / MAX_SAMPLE_COUNT + 1;
    for (size_t i = 0; i < builder->batch_size;) {
        for (int axis = 0; axis < 3; axis++)
            samples[axis][count] = builder->batch[VERTEX_ATTRIBUTE_POSITION][axis][i];
        double distance = fabs(samples[0][count]) + fabs(samples[1][count]) + fabs(samples[2][count]);
        bool is_valid = isfinite(distance) && distance > 0;
        builder->has_origin |= isfinite(distance);
        count += is_valid;
        i += is_valid ? stride : 1;
    }
    if (count == 0 ||
        (spans_zero(samples[0], count) && spans_zero(samples[1], count) && spans_zero(samples[2], count)))
        return;
    for (int axis = 0; axis < 3; axis++) {
        qsort(samples[axis], count, sizeof(double), compare_doubles);
        medians[axis] = samples[axis][count / 2];
        extent = fmax(extent, samples[axis][count - 1 - count / 8] - samples[axis][count / 8]);
    }
    for (int axis = 0; axis < 3; axis++)
        medians[axis] = fabs(medians[axis]) > builder->min_origin_ratio * extent ? medians[axis] : 0;
    builder->origin = (tripod_vec3){medians[0], medians[1], medians[2]};
}

static void convert_positions(MeshBuilder *builder, AttributeBatch batch, vec3s *restrict positions) {
    const double *x = batch[0], *y = batch[1], *z = batch[2];
    if (!builder->has_origin)
        choose_origin(builder);
    tripod_vec3 origin = builder->origin;
    int has_non_finite = 0;
    for (size_t i = 0; i < builder->batch_size; i++) {
        vec3s position = {{(float)(x[i] - origin.x), (float)(y[i] - origin.y), (float)(z[i] - origin.z)}};
        has_non_finite |= !position_is_finite(position);
        positions[i] = position;
    }
    builder->has_non_finite_positions |= has_non_finite;
}

static void update_max_color_value(MeshBuilder *builder, double value) {
    if (value > builder->max_color_value * 1.5)
        builder->max_color_value = value < 256 ? 255 : 65535;
}

static void convert_colors(MeshBuilder *builder, AttributeBatch batch, uint32_t *words) {
    for (int channel = 0; channel < 3; channel++)
        for (size_t i = 0; i < builder->batch_size; i++)
            update_max_color_value(builder, batch[channel][i]);
    for (size_t i = 0; i < builder->batch_size; i++) {
        double rgba[] = {batch[0][i], batch[1][i], batch[2][i], builder->has_alpha ? batch[3][i] : NAN};
        words[i] = encode_color(rgba, builder->max_color_value);
    }
}

static void convert_attribute(MeshBuilder *builder, VertexAttribute attribute, size_t first_row) {
    uint32_t *const *columns = &builder->vertices.attributes.columns[attribute_get_first_column(attribute)];
    double (*batch)[VERTEX_BATCH_CAPACITY] = builder->batch[attribute];
    VertexFormat format = VERTEX_ATTRIBUTES[attribute].format;
    size_t count = builder->batch_size;
    if (attribute == VERTEX_ATTRIBUTE_POSITION) {
        convert_positions(builder, batch, builder->vertices.positions + first_row);
    } else if (!columns[0]) {
        return;
    } else if (attribute == VERTEX_ATTRIBUTE_TANGENT) {
        for (size_t i = 0; i < count; i++)
            columns[0][first_row + i] =
                encode_tangent((tripod_vec3){batch[0][i], batch[1][i], batch[2][i]}, batch[3][i]);
    } else if (format == VERTEX_FORMAT_UINT32) {
        for (size_t i = 0; i < count; i++)
            columns[0][first_row + i] = (uint32_t)batch[0][i];
    } else if (format == VERTEX_FORMAT_PACKED_NORMAL) {
        for (size_t i = 0; i < count; i++)
            columns[0][first_row + i] = encode_normal((tripod_vec3){batch[0][i], batch[1][i], batch[2][i]});
    } else if (format == VERTEX_FORMAT_COLOR8) {
        convert_colors(builder, batch, columns[0] + first_row);
    } else {
        for (uint32_t component = 0; component < COLUMNS_PER_ATTRIBUTE; component++)
            for (size_t i = 0; i < count; i++)
                columns[component][first_row + i] = encode_float((float)batch[component][i]);
    }
}

bool mesh_builder_flush_batch(MeshBuilder *builder) {
    size_t first_row = builder->vertices.attributes.row_count;
    if (builder->batch_size == 0)
        return true;
    if (!mesh_builder_reserve_vertices(builder, first_row + builder->batch_size))
        return false;
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        convert_attribute(builder, attribute, first_row);
    const double (*axes)[VERTEX_BATCH_CAPACITY] = builder->batch[VERTEX_ATTRIBUTE_POSITION];
    PositionBatch positions = {axes[0], axes[1], axes[2], first_row, builder->batch_size, builder->origin};
    builder->vertices.attributes.row_count += builder->batch_size;
    builder->batch_size = 0;
    return distant_part_detector_scan(&builder->distant_part_detector, &positions, builder->context->error);
}

bool mesh_builder_enable_corner_column(MeshBuilder *builder, Column column) {
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        if (!column_table_enable(&builder->corners[topology], column, builder->context->error))
            return false;
    return true;
}

uint32_t mesh_builder_encode_color(MeshBuilder *builder, const double rgb[3]) {
    update_max_color_value(builder, fmax(rgb[0], fmax(rgb[1], rgb[2])));
    return encode_color((double[]){rgb[0], rgb[1], rgb[2], NAN}, builder->max_color_value);
}

bool mesh_builder_has_colors(const MeshBuilder *builder) {
    bool has_colors = builder->vertices.attributes.columns[COLUMN_COLOR];
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        has_colors = has_colors || builder->corners[topology].columns[COLUMN_COLOR];
    return has_colors;
}

[[gnu::always_inline]] static inline bool append_primitive(MeshBuilder *builder, PrimitiveTopology topology,
                                                           const Corner *corners) {
    ColumnTable *table = &builder->corners[topology];
    size_t first_row = table->row_count, corner_count = topology_get_vertex_count(topology);
    if (first_row + corner_count > MIN(table->capacity, corner_count * MAX_PRIMITIVE_COUNT) &&
        !mesh_builder_reserve_primitives(builder, topology, first_row / corner_count + 1))
        return false;
    for (Column column = 0; column < CORNER_COLUMN_COUNT; column++) {
        uint32_t *words = table->columns[column];
        for (size_t i = 0; words && i < corner_count; i++)
            words[first_row + i] = corners[i].words[column];
    }
    table->row_count += corner_count;
    return true;
}

// A constant topology unrolls the loops.
bool mesh_builder_add_primitive(MeshBuilder *builder, PrimitiveTopology topology, const Corner *corners) {
    return topology == TOPOLOGY_TRIANGLES ? append_primitive(builder, TOPOLOGY_TRIANGLES, corners)
                                          : append_primitive(builder, topology, corners);
}

bool mesh_builder_grow_face(MeshBuilder *builder, size_t corner_count) {
    Error *error = builder->context->error;
    if (corner_count > MAX_POLYGON_CORNER_COUNT)
        return FAIL(error, "a face has at least %zu corners; the maximum is %u", corner_count,
                    MAX_POLYGON_CORNER_COUNT);
    builder->face_capacity = MIN(2 * corner_count, MAX_POLYGON_CORNER_COUNT);
    return array_resize(&builder->face, builder->face_capacity, sizeof(Corner), error);
}

// Some exporters close a polygon with its first corner, or write a triangle as a quad. Returns the new count.
static size_t remove_repeated_corners(Corner *corners, size_t count) {
    size_t kept_count = 1;
    for (size_t i = 1; i < count; i++)
        if (corners[i].words[COLUMN_VERTEX] != corners[kept_count - 1].words[COLUMN_VERTEX])
            corners[kept_count++] = corners[i];
    return kept_count - (corners[kept_count - 1].words[COLUMN_VERTEX] == corners[0].words[COLUMN_VERTEX]);
}

bool mesh_builder_add_polygon(MeshBuilder *builder, size_t corner_count) {
    if (!array_reserve(&builder->polygons, &builder->polygon_capacity, builder->polygon_count + 1,
                       sizeof(Polygon), builder->context->error))
        return false;
    builder->polygons[builder->polygon_count++] =
        (Polygon){(uint32_t)builder->corners[TOPOLOGY_TRIANGLES].row_count, (uint32_t)corner_count};
    return true;
}

bool mesh_builder_select_submesh(MeshBuilder *builder, Submesh submesh, uint32_t *index) {
    *index = part_table_intern_submesh(builder->parts, submesh);
    return *index == 0 || mesh_builder_enable_corner_column(builder, COLUMN_MATERIAL);
}

bool mesh_builder_add_face(MeshBuilder *builder, size_t corner_count) {
    static constexpr PrimitiveTopology TOPOLOGIES[] = {
        [1] = TOPOLOGY_POINTS, TOPOLOGY_LINES, TOPOLOGY_TRIANGLES};
    Corner *corners = builder->face;
    if (corner_count <= 3)
        return corner_count == 0 || mesh_builder_add_primitive(builder, TOPOLOGIES[corner_count], corners);
    corner_count = remove_repeated_corners(corners, corner_count);
    if (corner_count > 3 && !mesh_builder_add_polygon(builder, corner_count))
        return false;
    for (size_t i = 2; i < corner_count; i++)
        if (!mesh_builder_add_primitive(builder, TOPOLOGY_TRIANGLES,
                                        (Corner[]){corners[0], corners[i - 1], corners[i]}))
            return false;
    return true;
}

bool mesh_builder_fall_back_to_points(MeshBuilder *builder) {
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        if (builder->corners[topology].row_count > 0)
            return true;
    ColumnTable *points = &builder->corners[TOPOLOGY_POINTS];
    column_table_deinit(points);
    if (!mesh_builder_flush_batch(builder) ||
        !mesh_builder_reserve_primitives(builder, TOPOLOGY_POINTS, builder->vertices.attributes.row_count) ||
        !column_table_enable(points, COLUMN_VERTEX, builder->context->error))
        return false;
    points->row_count = builder->vertices.attributes.row_count;
    for (uint32_t i = 0; i < points->row_count; i++)
        points->columns[COLUMN_VERTEX][i] = i;
    return true;
}
