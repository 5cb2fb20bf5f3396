#include "formats/mesh_builder/triangulation.h"

#include "base/array.h"
#include "scene/scene_builder.h"

// Bounds the time by the file size, whatever the outline.
static constexpr int64_t MAX_STEPS_PER_CORNER = 4096;
static constexpr int64_t STEPS_PER_EAR_TEST = 4;

// A projected corner, in a circular doubly linked list.
typedef struct OutlineVertex {
    double x, y;
    uint32_t previous, next;
    bool is_clipped;
} OutlineVertex;

// A vertex that is not strictly convex. Only these can lie inside an ear.
typedef struct ReflexVertex {
    double x;
    uint32_t index;
} ReflexVertex;

typedef struct EarClipper {
    OutlineVertex *vertices;
    ReflexVertex *reflex_vertices; // sorted by x
    uint32_t *triangle_corners;    // the output
    uint32_t *scratch_words;
    size_t capacity, output_count;
    uint32_t remaining_count, reflex_count;
    int64_t remaining_steps;
} EarClipper;

static tripod_vec3 get_corner_position(const MeshBuilder *builder, Polygon polygon, uint32_t corner) {
    const uint32_t *indices = builder->corners[TOPOLOGY_TRIANGLES].columns[COLUMN_VERTEX];
    return vec3_to_double(builder->vertices.positions[indices[polygon_get_corner_row(polygon, corner)]]);
}

static tripod_vec3 compute_fan_normal(const MeshBuilder *builder, Polygon polygon, uint32_t last_corner) {
    tripod_vec3 first = get_corner_position(builder, polygon, 0);
    return tripod_vec3_cross(tripod_vec3_sub(get_corner_position(builder, polygon, last_corner - 1), first),
                             tripod_vec3_sub(get_corner_position(builder, polygon, last_corner), first));
}

// A fan covers the polygon exactly if all its triangles have the polygon's orientation.
static bool needs_ear_clipping(const MeshBuilder *builder, Polygon polygon, tripod_vec3 *normal) {
    *normal = (tripod_vec3){};
    for (uint32_t corner = 2; corner < polygon.corner_count; corner++)
        *normal = tripod_vec3_add(*normal, compute_fan_normal(builder, polygon, corner));
    double length_squared = tripod_vec3_dot(*normal, *normal);
    if (!(length_squared > 0 && length_squared < INFINITY))
        return false;
    for (uint32_t corner = 2; corner < polygon.corner_count; corner++)
        if (tripod_vec3_dot(*normal, compute_fan_normal(builder, polygon, corner)) <= 0)
            return true;
    return false;
}

// Twice the signed area: positive if counter-clockwise.
static double compute_orientation(const OutlineVertex *a, const OutlineVertex *b, const OutlineVertex *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool are_coincident(const OutlineVertex *a, const OutlineVertex *b) {
    return a->x == b->x && a->y == b->y;
}

static int compare_reflex_vertices(const void *a, const void *b) {
    double a_x = ((const ReflexVertex *)a)->x, b_x = ((const ReflexVertex *)b)->x;
    return (a_x > b_x) - (a_x < b_x);
}

// Projects along the normal's dominant axis, such that the outline is counter-clockwise.
static void project_outline(EarClipper *clipper, const MeshBuilder *builder, Polygon polygon,
                            tripod_vec3 normal) {
    const double components[] = {normal.x, normal.y, normal.z};
    int axis = fabs(components[1]) > fabs(components[0]) ? 1 : 0;
    axis = fabs(components[2]) > fabs(components[axis]) ? 2 : axis;
    uint32_t count = clipper->remaining_count = polygon.corner_count;
    OutlineVertex *vertices = clipper->vertices;
    for (uint32_t i = 0; i < count; i++) {
        tripod_vec3 position = get_corner_position(builder, polygon, i);
        const double coordinates[] = {position.x, position.y, position.z};
        vertices[i] = (OutlineVertex){.x = coordinates[(axis + 1) % 3],
                                      .y = coordinates[(axis + 2) % 3] * (components[axis] < 0 ? -1 : 1),
                                      .previous = (i + count - 1) % count,
                                      .next = (i + 1) % count};
    }
    clipper->reflex_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (compute_orientation(&vertices[vertices[i].previous], &vertices[i], &vertices[vertices[i].next]) <=
            0)
            clipper->reflex_vertices[clipper->reflex_count++] = (ReflexVertex){vertices[i].x, i};
    qsort(clipper->reflex_vertices, clipper->reflex_count, sizeof(ReflexVertex), compare_reflex_vertices);
    clipper->remaining_steps = count * MAX_STEPS_PER_CORNER;
    clipper->output_count = 0;
}

static bool contains_reflex_vertex(EarClipper *clipper, const OutlineVertex *a, const OutlineVertex *b,
                                   const OutlineVertex *c) {
    double min_x = fmin(a->x, fmin(b->x, c->x)), max_x = fmax(a->x, fmax(b->x, c->x));
    uint32_t first = 0;
    for (uint32_t end = clipper->reflex_count; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (clipper->reflex_vertices[middle].x < min_x)
            first = middle + 1;
        else
            end = middle;
    }
    for (uint32_t i = first; i < clipper->reflex_count && clipper->reflex_vertices[i].x <= max_x; i++) {
        const OutlineVertex *vertex = &clipper->vertices[clipper->reflex_vertices[i].index];
        clipper->remaining_steps--;
        if (!vertex->is_clipped && compute_orientation(c, a, vertex) >= 0 &&
            compute_orientation(a, b, vertex) >= 0 && compute_orientation(b, c, vertex) >= 0 &&
            !are_coincident(vertex, a) && !are_coincident(vertex, b) && !are_coincident(vertex, c))
            return true;
    }
    return false;
}

static void clip_vertex(EarClipper *clipper, uint32_t index) {
    OutlineVertex *vertex = &clipper->vertices[index];
    OutlineVertex *previous = &clipper->vertices[vertex->previous], *next = &clipper->vertices[vertex->next];
    bool is_degenerate = are_coincident(vertex, previous) || are_coincident(vertex, next);
    const uint32_t corners[] = {vertex->previous, index, vertex->next};
    for (int i = 0; i < 3; i++)
        clipper->triangle_corners[clipper->output_count++] = is_degenerate ? NO_INDEX : corners[i];
    previous->next = vertex->next;
    next->previous = vertex->previous;
    vertex->is_clipped = true;
    clipper->remaining_count--;
}

static bool is_ear(EarClipper *clipper, const OutlineVertex *tip, bool allows_collinear) {
    const OutlineVertex *previous = &clipper->vertices[tip->previous], *next = &clipper->vertices[tip->next];
    double orientation = compute_orientation(previous, tip, next);
    if (orientation > 0)
        return clipper->remaining_steps > 0 && !contains_reflex_vertex(clipper, previous, tip, next);
    return orientation == 0 &&
           (allows_collinear || are_coincident(previous, next) || are_coincident(previous, tip));
}

static bool clip_ears(EarClipper *clipper, const LoadContext *context) {
    const OutlineVertex *vertices = clipper->vertices;
    for (uint32_t i = 0, count = clipper->remaining_count; i < count && clipper->remaining_count > 2; i++)
        if (are_coincident(&vertices[i], &vertices[vertices[i].previous]))
            clip_vertex(clipper, i);
    uint32_t tip = 0, rejected_count = 0;
    while (vertices[tip].is_clipped)
        tip++;
    while (clipper->remaining_count > 2) {
        if (!load_context_check_cancellation(context))
            return false;
        // After one pass without an ear, a collinear vertex is accepted. After two, the outline intersects
        // itself, and any vertex is.
        bool should_clip = is_ear(clipper, &vertices[tip], rejected_count >= clipper->remaining_count);
        clipper->remaining_steps -= STEPS_PER_EAR_TEST;
        uint32_t next = vertices[tip].next;
        if (should_clip || rejected_count >= 2 * clipper->remaining_count || clipper->remaining_steps <= 0) {
            clip_vertex(clipper, tip);
            tip = vertices[next].next; // skipping a vertex keeps the ears small
            rejected_count = 0;
        } else {
            tip = next;
            rejected_count++;
        }
    }
    return true;
}

static void replace_fan(const EarClipper *clipper, ColumnTable *table, Polygon polygon) {
    for (Column column = 0; column < CORNER_COLUMN_COUNT; column++) {
        uint32_t *words = table->columns[column];
        if (!words)
            continue;
        for (uint32_t corner = 0; corner < polygon.corner_count; corner++)
            clipper->scratch_words[corner] = words[polygon_get_corner_row(polygon, corner)];
        for (size_t i = 0; i < clipper->output_count; i++) {
            uint32_t corner = clipper->triangle_corners[i];
            words[polygon.first_row + i] = corner == NO_INDEX ? NO_INDEX : clipper->scratch_words[corner];
        }
    }
}

static bool reserve_corners(EarClipper *clipper, size_t count, Error *error) {
    if (clipper->reflex_vertices && count <= clipper->capacity)
        return true;
    clipper->capacity = count;
    return array_resize(&clipper->vertices, count, sizeof(OutlineVertex), error) &&
           array_resize(&clipper->reflex_vertices, count, sizeof(ReflexVertex), error) &&
           array_resize(&clipper->triangle_corners, count, sizeof(uint32_t[3]), error) &&
           array_resize(&clipper->scratch_words, count, sizeof(uint32_t), error);
}

static bool triangulate_polygon(EarClipper *clipper, MeshBuilder *builder, Polygon polygon) {
    tripod_vec3 normal;
    if (!needs_ear_clipping(builder, polygon, &normal))
        return true;
    if (!reserve_corners(clipper, polygon.corner_count, builder->context->error))
        return false;
    project_outline(clipper, builder, polygon, normal);
    if (!clip_ears(clipper, builder->context))
        return false;
    replace_fan(clipper, &builder->corners[TOPOLOGY_TRIANGLES], polygon);
    if (clipper->remaining_steps <= 0)
        scene_asset_add_warning(
            builder->context->asset,
            "a polygon of %u corners is too complex to triangulate exactly; export triangles",
            polygon.corner_count);
    return true;
}

bool triangulate_polygons(MeshBuilder *builder) {
    EarClipper clipper = {};
    bool ok = true;
    for (size_t i = 0; ok && i < builder->polygon_count; i++)
        ok = triangulate_polygon(&clipper, builder, builder->polygons[i]);
    free(clipper.vertices);
    free(clipper.reflex_vertices);
    free(clipper.triangle_corners);
    free(clipper.scratch_words);
    return ok;
}
