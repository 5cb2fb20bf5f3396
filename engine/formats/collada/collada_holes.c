#include "formats/collada/collada_holes.h"

#include "formats/collada/collada_positions.h"

// Each hole takes a pass over the outline.
static constexpr uint64_t MAX_HOLE_CORNER_PRODUCT = 100'000'000;

typedef struct ContourPoint {
    double x, y;           // projected so that the outline is counter-clockwise
    tripod_vec3 position;  // relative to the geometry's first position
    const double *indices; // the corner's tuple in the file
} ContourPoint;

typedef struct PolygonReader {
    ColladaDocument *document;
    ColladaPositions positions;
    size_t tuple_size, vertex_offset;
    GPtrArray *index_arrays; // owns ContourPoint.indices
} PolygonReader;

static ContourPoint *get_point(const GArray *contour, size_t index) {
    return &g_array_index(contour, ContourPoint, index % contour->len);
}

static bool read_contour(PolygonReader *reader, const XmlElement *element, GArray *contour) {
    size_t count;
    double *indices = xml_copy_numbers(element, &count, reader->document->context->error);
    if (!indices)
        return false;
    g_ptr_array_add(reader->index_arrays, indices);
    for (size_t i = 0; i + reader->tuple_size <= count; i += reader->tuple_size) {
        double vertex = indices[i + reader->vertex_offset];
        if (!(vertex >= 0 && vertex < (double)reader->positions.source.count))
            return COLLADA_FAIL(reader->document, element, "vertex %.0f is out of range: the mesh has %zu",
                                vertex, reader->positions.source.count);
        ContourPoint point = {.position =
                                  tripod_vec3_sub(collada_get_position(&reader->positions, (size_t)vertex),
                                                  collada_get_position(&reader->positions, 0)),
                              .indices = indices + i};
        g_array_append_val(contour, point);
    }
    return true;
}

static tripod_vec3 compute_normal(const GArray *contour) {
    tripod_vec3 sum = {};
    for (guint i = 0; i < contour->len; i++)
        sum = tripod_vec3_add(
            sum, tripod_vec3_cross(get_point(contour, i)->position, get_point(contour, i + 1)->position));
    return sum;
}

// Projects along the dominant axis of the outline's normal.
static void project_contour(GArray *contour, tripod_vec3 normal) {
    const double components[] = {normal.x, normal.y, normal.z};
    int axis = fabs(components[1]) > fabs(components[0]) ? 1 : 0;
    axis = fabs(components[2]) > fabs(components[axis]) ? 2 : axis;
    for (guint i = 0; i < contour->len; i++) {
        ContourPoint *point = get_point(contour, i);
        const double coordinates[] = {point->position.x, point->position.y, point->position.z};
        point->x = coordinates[(axis + 1) % 3];
        point->y = coordinates[(axis + 2) % 3] * (components[axis] < 0 ? -1 : 1);
    }
}

// Rewrites the hole clockwise, from its rightmost point and back to it.
static void close_hole(GArray *hole, tripod_vec3 normal) {
    guint count = hole->len, first = 0;
    for (guint i = 1; i < count; i++)
        first = get_point(hole, i)->x > get_point(hole, first)->x ? i : first;
    size_t step = tripod_vec3_dot(compute_normal(hole), normal) > 0 ? count - 1 : 1;
    for (guint i = 0; i <= count; i++) {
        ContourPoint point = *get_point(hole, (first + i * step) % count);
        g_array_append_val(hole, point);
    }
    g_array_remove_range(hole, 0, count);
}

// Twice the signed area: positive if counter-clockwise.
static double compute_orientation(const ContourPoint *a, const ContourPoint *b, const ContourPoint *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

// Whether `point` lies in the interior angle at a corner. That distinguishes the copies of a bridged corner.
static bool is_inside_corner(const GArray *outline, guint index, const ContourPoint *point) {
    const ContourPoint *previous = get_point(outline, index + outline->len - 1);
    const ContourPoint *corner = get_point(outline, index), *next = get_point(outline, index + 1);
    bool is_left_of_first = compute_orientation(previous, corner, point) >= 0;
    bool is_left_of_second = compute_orientation(corner, next, point) >= 0;
    return compute_orientation(previous, corner, next) > 0 ? is_left_of_first && is_left_of_second
                                                           : is_left_of_first || is_left_of_second;
}

// Returns a corner that is visible from `start`, by Eberly's method: a ray along +X hits an edge, and in the
// triangle of `start`, the hit and that edge's right end, the corner at the least angle to the ray is
// visible.
static guint find_visible_corner(const GArray *outline, const ContourPoint *start) {
    ContourPoint hit = {.x = INFINITY, .y = start->y};
    guint best = NO_INDEX;
    for (guint i = 0; i < outline->len; i++) {
        const ContourPoint *from = get_point(outline, i), *to = get_point(outline, i + 1);
        if (!(from->y <= start->y && start->y <= to->y && from->y < to->y))
            continue;
        double x = to->y == start->y ? to->x
                                     : from->x + (start->y - from->y) / (to->y - from->y) * (to->x - from->x);
        if (x >= start->x && x < hit.x) {
            hit.x = x;
            best = to->y == start->y || (from->y != start->y && to->x > from->x) ? (i + 1) % outline->len : i;
        }
    }
    if (best == NO_INDEX)
        return NO_INDEX;
    ContourPoint end = *get_point(outline, best);
    double side = end.y < start->y ? -1 : 1, best_slope = INFINITY;
    for (guint i = 0; i < outline->len; i++) {
        const ContourPoint *corner = get_point(outline, i);
        double slope = side * (corner->y - start->y) / (corner->x - start->x);
        if (corner->x > start->x && slope >= 0 && side * compute_orientation(&hit, &end, corner) >= 0 &&
            side * compute_orientation(&end, start, corner) >= 0 && is_inside_corner(outline, i, start) &&
            (slope < best_slope || (slope == best_slope && corner->x < get_point(outline, best)->x))) {
            best = i;
            best_slope = slope;
        }
    }
    return best;
}

static int compare_holes(const void *a, const void *b) {
    double a_x = get_point(*(GArray *const *)a, 0)->x, b_x = get_point(*(GArray *const *)b, 0)->x;
    return (a_x < b_x) - (a_x > b_x);
}

// From right to left, so that no bridge crosses a hole that is not yet part of the outline.
static void insert_holes(GArray *outline, GPtrArray *holes) {
    g_ptr_array_sort(holes, compare_holes);
    for (guint i = 0; i < holes->len; i++) {
        GArray *hole = holes->pdata[i];
        guint corner = find_visible_corner(outline, get_point(hole, 0));
        if (corner == NO_INDEX) // the hole is outside the polygon
            continue;
        g_array_append_vals(hole, get_point(outline, corner), 1);
        g_array_insert_vals(outline, corner + 1, hole->data, hole->len);
    }
}

static void destroy_contour(void *contour) {
    g_array_unref(contour);
}

static bool rewrite_polygon(PolygonReader *reader, XmlElement *polygon) {
    g_autoptr(GArray) outline = g_array_new(FALSE, FALSE, sizeof(ContourPoint));
    g_autoptr(GPtrArray) holes = g_ptr_array_new_with_free_func(destroy_contour);
    if (!read_contour(reader, xml_find_child(polygon, "p"), outline))
        return false;
    tripod_vec3 normal = compute_normal(outline);
    project_contour(outline, normal);
    uint64_t corner_count = outline->len;
    XML_FOR_EACH_CHILD (element, polygon, "h") {
        g_autoptr(GArray) hole = g_array_new(FALSE, FALSE, sizeof(ContourPoint));
        if (!read_contour(reader, element, hole))
            return false;
        if (hole->len < 3)
            continue;
        corner_count += hole->len + 2;
        project_contour(hole, normal);
        close_hole(hole, normal);
        g_ptr_array_add(holes, g_steal_pointer(&hole));
    }
    if (corner_count * holes->len > MAX_HOLE_CORNER_PRODUCT)
        return COLLADA_FAIL(reader->document, polygon,
                            "a polygon has %u holes and %.0f corners; the maximum of their product is %.0f",
                            holes->len, (double)corner_count, (double)MAX_HOLE_CORNER_PRODUCT);
    insert_holes(outline, holes);
    g_autoptr(GString) text = g_string_new("<p>");
    for (size_t i = 0; i < outline->len * reader->tuple_size; i++)
        g_string_append_printf(text, i ? " %.0f" : "%.0f",
                               get_point(outline, i / reader->tuple_size)->indices[i % reader->tuple_size]);
    collada_replace_text(reader->document, polygon->tag, polygon->end, g_string_append(text, "</p>")->str);
    g_ptr_array_set_size(reader->index_arrays, 0);
    return true;
}

static size_t get_offset(const XmlElement *input) {
    return (size_t)fmin(fmax(xml_get_number_attribute(input, "offset", 0), 0), UINT16_MAX);
}

bool collada_bridge_holes(ColladaDocument *document, XmlElement *geometry) {
    XML_FOR_EACH_CHILD (polygons, xml_find_child(geometry, "mesh"), "polygons") {
        if (!xml_find_child(polygons, "ph"))
            continue;
        g_autoptr(GPtrArray) index_arrays = g_ptr_array_new_with_free_func(free);
        PolygonReader reader = {.document = document,
                                .tuple_size = 1,
                                .vertex_offset = get_offset(collada_find_input(polygons, "VERTEX")),
                                .index_arrays = index_arrays};
        XML_FOR_EACH_CHILD (input, polygons, "input")
            reader.tuple_size = MAX(reader.tuple_size, get_offset(input) + 1);
        if (!collada_read_positions(document, geometry, &reader.positions))
            return false;
        XML_FOR_EACH_CHILD (polygon, polygons, "ph")
            if (!rewrite_polygon(&reader, polygon))
                return false;
    }
    return true;
}
