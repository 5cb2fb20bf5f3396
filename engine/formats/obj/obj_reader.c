#include "formats/obj/obj_reader.h"

#include "base/array.h"
#include "formats/common/material_conversion.h"
#include "formats/common/model_limits.h"
#include "formats/common/stream.h"
#include "formats/importer/importer_process.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "formats/obj/line_continuation.h"
#include "formats/obj/mtl_reader.h"
#include "formats/obj/obj_groups.h"
#include "formats/obj/polypaint.h"
#include "scene/scene_builder.h"

// The three arrays that a corner "1/2/3" indexes.
typedef enum ObjArray : uint32_t { OBJ_POSITIONS, OBJ_UVS, OBJ_NORMALS, OBJ_ARRAY_COUNT } ObjArray;

static const struct {
    const char *element_name;
    Column index_column; // holds each corner's index into the array until the whole file is read
} OBJ_ARRAYS[OBJ_ARRAY_COUNT] = {
    {"vertex", COLUMN_VERTEX}, {"texture coordinate", COLUMN_U}, {"normal", COLUMN_NORMAL}};

// A face may precede its vertices. The greatest such index is validated at the end of the file.
typedef struct ForwardReference {
    uint64_t index, file_offset;
} ForwardReference;

typedef struct ObjReader {
    LoadContext *context;
    Stream stream;
    MeshBuilder builder;
    ColumnTable uvs, normals;
    uint64_t element_counts[OBJ_ARRAY_COUNT];
    ForwardReference forward_references[OBJ_ARRAY_COUNT];
    size_t corner_count; // of the current statement
    MaterialReferences references;
    GHashTable *mtllib_argument_set;
    char *material_name; // from the last usemtl
    ObjGroups groups;
    uint32_t submesh; // NO_INDEX from a change of material or group until the next primitive
    uint32_t smoothing_group;
    bool has_face_without_normals;
    VertexRun vertex_run;
    Polypaint polypaint;
    uint64_t degenerate_face_count;
    char *unsupported_statement_message; // about the first one
} ObjReader;

// Reads at least `min_count` numbers, and pads `numbers` to `max_count` with NaN.
static inline bool read_numbers(Stream *stream, double *numbers, int min_count, int max_count) {
    int count = 0;
    for (; count < max_count && (count < min_count || stream_has_argument(stream)); count++)
        if (!stream_read_number(stream, &numbers[count]))
            return false;
    while (count < max_count)
        numbers[count++] = NAN;
    return true;
}

// "v x y z", then optionally a weight, which is ignored, or a colour.
static bool read_position(ObjReader *reader) {
    MeshBuilder *builder = &reader->builder;
    double numbers[6];
    if (!read_numbers(&reader->stream, numbers, 3, 6))
        return false;
    if (isnan(numbers[5]))
        numbers[3] = numbers[4] = NAN;
    else if (!column_table_enable(&builder->vertices.attributes, COLUMN_COLOR, reader->context->error))
        return false;
    mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_POSITION, numbers, 3);
    mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_COLOR, numbers + 3, 3);
    reader->element_counts[OBJ_POSITIONS]++;
    return mesh_builder_commit_vertex(builder);
}

static bool append_row(ObjReader *reader, ObjArray array, ColumnTable *table) {
    if (++reader->element_counts[array] > MAX_CORNER_COUNT)
        return STREAM_FAIL(&reader->stream, "the %s count exceeds the maximum of %u",
                           OBJ_ARRAYS[array].element_name, MAX_CORNER_COUNT);
    return column_table_reserve(table, ++table->row_count, reader->context->error);
}

static bool read_uv(ObjReader *reader) {
    double numbers[2];
    ColumnTable *uvs = &reader->uvs;
    if (!read_numbers(&reader->stream, numbers, 1, 2) || !append_row(reader, OBJ_UVS, uvs))
        return false;
    for (int i = 0; i < 2; i++)
        uvs->columns[COLUMN_U + i][uvs->row_count - 1] = encode_float((float)numbers[i]);
    return true;
}

static bool read_normal(ObjReader *reader) {
    double numbers[3];
    ColumnTable *normals = &reader->normals;
    if (!read_numbers(&reader->stream, numbers, 3, 3) || !append_row(reader, OBJ_NORMALS, normals))
        return false;
    normals->columns[COLUMN_NORMAL][normals->row_count - 1] =
        encode_normal((tripod_vec3){numbers[0], numbers[1], numbers[2]});
    return true;
}

// Converts a 1-based index, or a negative one that is relative to the array's current end, to a 0-based one.
// An absent or zero index gives NO_INDEX.
static inline bool read_index(ObjReader *reader, ObjArray array, uint32_t *index) {
    constexpr int MAX_DIGIT_COUNT = 18;
    Stream *stream = &reader->stream;
    const char *cursor = stream->cursor;
    bool is_relative = *cursor == '-';
    cursor += is_relative | (*cursor == '+');
    uint64_t value = 0, count = reader->element_counts[array];
    const char *digits = cursor;
    for (; is_decimal_digit(*cursor); cursor++)
        value = value * 10 + (uint64_t)(*cursor - '0');
    if (cursor - digits > MAX_DIGIT_COUNT)
        return STREAM_FAIL_EXPECTED(stream, "an index of at most 18 digits");
    stream->cursor = cursor;
    if (value > count) {
        if (is_relative && count == 0 && array != OBJ_POSITIONS)
            value = 0;
        else if (is_relative)
            return STREAM_FAIL(stream, "%s -%" PRIu64 " is out of range: only %" PRIu64 " precede it",
                               OBJ_ARRAYS[array].element_name, value, count);
        else if (value > reader->forward_references[array].index)
            reader->forward_references[array] = (ForwardReference){value, stream_get_offset(stream)};
    }
    *index = value == 0 ? NO_INDEX : (uint32_t)(is_relative ? count - value : value - 1);
    return true;
}

static inline bool read_corner(ObjReader *reader, Corner *corner) {
    Stream *stream = &reader->stream;
    const char *start = stream->cursor;
    corner->words[COLUMN_MATERIAL] = reader->submesh;
    corner->words[COLUMN_SMOOTHING_GROUP] = reader->smoothing_group;
    corner->words[COLUMN_U] = corner->words[COLUMN_NORMAL] = NO_INDEX;
    if (!read_index(reader, OBJ_POSITIONS, &corner->words[COLUMN_VERTEX]))
        return false;
    for (ObjArray array = OBJ_UVS; array < OBJ_ARRAY_COUNT && *stream->cursor == '/'; array++) {
        Column column = OBJ_ARRAYS[array].index_column;
        stream->cursor++;
        if (!read_index(reader, array, &corner->words[column]))
            return false;
        if (corner->words[column] != NO_INDEX &&
            !reader->builder.corners[TOPOLOGY_TRIANGLES].columns[column] &&
            !mesh_builder_enable_corner_column(&reader->builder, column))
            return false;
    }
    if (corner->words[COLUMN_VERTEX] != NO_INDEX &&
        (!is_token_byte(*stream->cursor) || *stream->cursor == '#'))
        return true;
    stream->cursor = start;
    return STREAM_FAIL_EXPECTED(stream, "a corner such as 1 or 1/2/3 (indices start at 1)");
}

// A material is added to the asset when a primitive first uses it.
static bool select_material(ObjReader *reader, uint32_t *material) {
    SceneAsset *asset = reader->context->asset;
    GHashTable *indices = reader->references.material_indices;
    const uint32_t *existing_index = g_hash_table_lookup(indices, reader->material_name);
    *material = existing_index ? *existing_index : asset->material_count;
    if (existing_index)
        return true;
    if (asset->material_count == MAX_MATERIAL_COUNT)
        return STREAM_FAIL(&reader->stream, "the material count exceeds the maximum of %u",
                           MAX_MATERIAL_COUNT);
    g_hash_table_insert(indices, g_strdup(reader->material_name), g_memdup2(material, sizeof *material));
    return scene_asset_add_material(asset, material_get_fallback(mesh_builder_has_colors(&reader->builder)),
                                    reader->context->error);
}

static bool select_submesh(ObjReader *reader) {
    Submesh submesh;
    return select_material(reader, &submesh.material) &&
           obj_groups_select_node(&reader->groups, reader->builder.parts, &submesh.node) &&
           mesh_builder_select_submesh(&reader->builder, submesh, &reader->submesh);
}

static inline void end_vertex_run(ObjReader *reader) {
    if (reader->vertex_run.end != reader->element_counts[OBJ_POSITIONS])
        reader->vertex_run = (VertexRun){reader->vertex_run.end, reader->element_counts[OBJ_POSITIONS]};
}

static bool read_corners(ObjReader *reader) {
    if (reader->submesh == NO_INDEX && !select_submesh(reader))
        return false;
    end_vertex_run(reader);
    for (reader->corner_count = 0; stream_has_argument(&reader->stream); reader->corner_count++) {
        size_t count = reader->corner_count;
        if (!mesh_builder_reserve_face(&reader->builder, count + 1) ||
            !read_corner(reader, &reader->builder.face[count]))
            return false;
    }
    return true;
}

// True if the face has too few corners, or its last corner lacks an index that the previous one has.
static bool is_face_incomplete(const ObjReader *reader) {
    if (reader->corner_count < 3)
        return true;
    const Corner *last = &reader->builder.face[reader->corner_count - 1];
    for (ObjArray array = OBJ_UVS; array < OBJ_ARRAY_COUNT; array++) {
        Column column = OBJ_ARRAYS[array].index_column;
        if (last->words[column] == NO_INDEX && last[-1].words[column] != NO_INDEX)
            return true;
    }
    return false;
}

// The column is enabled only if faces that need generated normals have different groups.
static inline bool record_smoothing_group(ObjReader *reader) {
    MeshBuilder *builder = &reader->builder;
    if (builder->face[0].words[COLUMN_NORMAL] != NO_INDEX && reader->element_counts[OBJ_NORMALS] > 0)
        return true;
    if (!reader->has_face_without_normals)
        builder->default_smoothing_group = reader->smoothing_group;
    reader->has_face_without_normals = true;
    return reader->smoothing_group == builder->default_smoothing_group ||
           builder->corners[TOPOLOGY_TRIANGLES].columns[COLUMN_SMOOTHING_GROUP] ||
           mesh_builder_enable_corner_column(builder, COLUMN_SMOOTHING_GROUP);
}

static bool read_face(ObjReader *reader) {
    if (!read_corners(reader))
        return false;
    if (stream_get_remaining_size(&reader->stream) == 0 && is_face_incomplete(reader))
        return STREAM_FAIL_EXPECTED(&reader->stream, "the rest of the face");
    if (reader->corner_count >= 3)
        return record_smoothing_group(reader) &&
               mesh_builder_add_face(&reader->builder, reader->corner_count);
    reader->degenerate_face_count++;
    return true;
}

// "l" is a line strip, and "p" a list of points.
static bool read_lines_or_points(ObjReader *reader, PrimitiveTopology topology) {
    bool ok = read_corners(reader);
    for (size_t i = 0; ok && i + topology_get_vertex_count(topology) <= reader->corner_count; i++)
        ok = mesh_builder_add_primitive(&reader->builder, topology, &reader->builder.face[i]);
    return ok;
}

static void read_mtllib(ObjReader *reader) {
    constexpr guint MAX_MTLLIB_COUNT = 10'000;
    GPtrArray *arguments = reader->references.mtllib_arguments;
    g_autofree char *argument = stream_read_name(&reader->stream);
    if (arguments->len == MAX_MTLLIB_COUNT || g_hash_table_contains(reader->mtllib_argument_set, argument))
        return;
    g_hash_table_add(reader->mtllib_argument_set, argument);
    g_ptr_array_add(arguments, g_steal_pointer(&argument));
}

// "s" takes a group number, or "off" or 0 for flat shading. Any other word, such as "on", is group 1.
static void read_smoothing_group(ObjReader *reader) {
    static const char *const FLAT_KEYWORDS[] = {"off", "null", nullptr};
    constexpr uint64_t GROUP_COUNT = UINT32_MAX - SMOOTHING_GROUP_FLAT - 1;
    double number;
    if (!stream_has_argument(&reader->stream))
        return;
    if (!stream_try_read_number(&reader->stream, &number) || !(fabs(number) < 1e18))
        number = token_equals_any(stream_read_token(&reader->stream), FLAT_KEYWORDS) ? 0 : 1;
    reader->smoothing_group =
        SMOOTHING_GROUP_FLAT + (number == 0 ? 0 : 1 + (uint32_t)((uint64_t)(int64_t)number % GROUP_COUNT));
}

// The files are not read, but they are dependencies.
static bool read_file_reference(ObjReader *reader) {
    LoadContext *context = reader->context;
    g_autofree char *name = stream_read_name(&reader->stream), *path = nullptr;
    return file_resolver_resolve(&context->resolver, context->request->path, name, &path, context->error);
}

static void copy_material_statement(ObjReader *reader, Token keyword) {
    size_t length = keyword.length;
    while (!is_line_break(keyword.start[length]))
        length++;
    g_string_append_len(reader->references.inline_library, keyword.start, (gssize)length);
    g_string_append_c(reader->references.inline_library, '\n');
}

static void skip_statement(ObjReader *reader, Token keyword) {
    static const char *const IGNORED_KEYWORDS[] = {"mg",     "vp",       "lod",      "bevel",
                                                   "usemap", "c_interp", "d_interp", nullptr};
    static const char *const FREE_FORM_KEYWORDS[] = {"cstype", "curv", "surf", nullptr};
    if (keyword.length == 0 || keyword.start[0] == '#' || reader->unsupported_statement_message ||
        token_equals_any(keyword, IGNORED_KEYWORDS))
        return;
    reader->unsupported_statement_message =
        g_strdup_printf("line %" PRIu64 ": '%.*s' %s",
                        stream_compute_line_number(&reader->stream, stream_get_offset(&reader->stream)),
                        TOKEN_FORMAT_ARGUMENTS(keyword),
                        token_equals_any(keyword, FREE_FORM_KEYWORDS)
                            ? "starts free-form geometry, which is not drawn; export polygons"
                            : "is not an OBJ statement");
}

// Every statement except vertex data and primitives.
static bool read_attribute_statement(ObjReader *reader, Token keyword) {
    static const char *const FILE_KEYWORDS[] = {"maplib", "shadow_obj", "trace_obj", nullptr};
    Stream *stream = &reader->stream;
    if (token_equals(keyword, "#mrgb")) {
        end_vertex_run(reader);
        return polypaint_read_line(&reader->polypaint, stream, reader->vertex_run);
    }
    if (token_equals(keyword, "usemtl")) {
        g_free(reader->material_name);
        reader->material_name = stream_read_name(stream);
        reader->submesh = NO_INDEX;
    } else if (token_equals(keyword, "g")) {
        obj_groups_read_group(&reader->groups, stream);
        reader->submesh = NO_INDEX;
    } else if (token_equals(keyword, "o")) {
        obj_groups_read_object(&reader->groups, stream);
        reader->submesh = NO_INDEX;
    } else if (token_equals(keyword, "s")) {
        read_smoothing_group(reader);
    } else if (token_equals(keyword, "mtllib")) {
        read_mtllib(reader);
    } else if (token_equals_any(keyword, FILE_KEYWORDS)) {
        return read_file_reference(reader);
    } else if (token_equals(keyword, "newmtl") ||
               (reader->references.inline_library->len > 0 && mtl_is_property_keyword(keyword))) {
        copy_material_statement(reader, keyword);
    } else if (stream_skip_byte_order_mark(stream, keyword)) {
        stream->is_in_line = false; // the next statement starts after the mark
    } else {
        skip_statement(reader, keyword);
    }
    return true;
}

static bool read_statement(ObjReader *reader) {
    Token keyword = stream_read_token(&reader->stream);
    if (token_equals(keyword, "f") || token_equals(keyword, "fo"))
        return read_face(reader);
    if (token_equals(keyword, "v"))
        return read_position(reader);
    if (token_equals(keyword, "vt"))
        return read_uv(reader);
    if (token_equals(keyword, "vn"))
        return read_normal(reader);
    if (token_equals(keyword, "l") || token_equals(keyword, "p"))
        return read_lines_or_points(reader, token_equals(keyword, "l") ? TOPOLOGY_LINES : TOPOLOGY_POINTS);
    return read_attribute_statement(reader, keyword);
}

// Replaces each corner's index into `array` with the values of that row of `values`.
static bool dereference_indices(ObjReader *reader, ObjArray array, const ColumnTable *values) {
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++) {
        ColumnTable *corners = &reader->builder.corners[topology];
        g_autofree uint32_t *indices = column_table_take(corners, OBJ_ARRAYS[array].index_column);
        for (Column column = 0; indices && values->row_count > 0 && column < CORNER_COLUMN_COUNT; column++) {
            if (!values->columns[column])
                continue;
            if (!column_table_enable(corners, column, reader->context->error))
                return false;
            for (size_t i = 0; i < corners->row_count; i++)
                if (indices[i] != NO_INDEX)
                    corners->columns[column][i] = values->columns[column][indices[i]];
        }
    }
    return true;
}

static bool resolve_indices(ObjReader *reader) {
    for (ObjArray array = 0; array < OBJ_ARRAY_COUNT; array++) {
        ForwardReference reference = reader->forward_references[array];
        uint64_t count = reader->element_counts[array];
        // An exporter that omits normals or texture coordinates sometimes still writes their indices.
        if (reference.index > count && (array == OBJ_POSITIONS || count > 0))
            return STREAM_FAIL_AT(&reader->stream, reference.file_offset,
                                  "%s %" PRIu64 " is out of range: the file has %" PRIu64,
                                  OBJ_ARRAYS[array].element_name, reference.index, count);
    }
    return dereference_indices(reader, OBJ_UVS, &reader->uvs) &&
           dereference_indices(reader, OBJ_NORMALS, &reader->normals);
}

// A file without primitives is a point cloud, which has normals if there is one for each vertex.
static bool convert_to_point_cloud(ObjReader *reader) {
    ColumnTable *attributes = &reader->builder.vertices.attributes;
    if (reader->element_counts[OBJ_POSITIONS] > 0)
        scene_asset_add_warning(reader->context->asset,
                                "the file has no faces and is drawn as points; it may be truncated");
    if (!select_submesh(reader) || !mesh_builder_fall_back_to_points(&reader->builder))
        return false;
    if (reader->normals.row_count == attributes->row_count)
        attributes->columns[COLUMN_NORMAL] = column_table_take(&reader->normals, COLUMN_NORMAL);
    return true;
}

// Exporters write "s off" by default, also for scans. Flat normals would multiply a scan's vertices by six,
// for facets that are too small to see.
static void keep_scan_smooth(MeshBuilder *builder) {
    constexpr size_t MAX_FLAT_TRIANGLE_COUNT = 200'000;
    const ColumnTable *corners = &builder->corners[TOPOLOGY_TRIANGLES];
    if (builder->default_smoothing_group == SMOOTHING_GROUP_FLAT &&
        !corners->columns[COLUMN_SMOOTHING_GROUP] && corners->row_count / 3 > MAX_FLAT_TRIANGLE_COUNT)
        builder->default_smoothing_group = SMOOTHING_GROUP_AUTOMATIC;
}

static bool read_geometry(ObjReader *reader, PartTable *parts) {
    LoadContext *context = reader->context;
    if (!byte_source_decode_text(&context->source, context->error) ||
        !mesh_builder_init(&reader->builder, context) ||
        !column_table_enable_attribute(&reader->uvs, VERTEX_ATTRIBUTE_UV0, context->error) ||
        !column_table_enable_attribute(&reader->normals, VERTEX_ATTRIBUTE_NORMAL, context->error))
        return false;
    reader->builder.parts = parts;
    reader->builder.culls_back_to_back_faces = true;
    reader->builder.distant_part_detector.min_ratio = DISTANT_MESH_RATIO;
    while (stream_advance_line(&reader->stream))
        if (!read_statement(reader))
            return false;
    if (reader->stream.has_failed || !resolve_indices(reader) ||
        !polypaint_apply(&reader->polypaint, &reader->builder))
        return false;
    for (uint32_t i = 0; reader->polypaint.color_count > 0 && i < context->asset->material_count; i++)
        context->asset->materials[i] = material_get_fallback(true);
    keep_scan_smooth(&reader->builder);

    const char *message = reader->unsupported_statement_message;
    if (message && reader->element_counts[OBJ_POSITIONS] == 0)
        return FAIL(context->error, "%s, and there are no vertices; the file is probably not OBJ", message);
    if (message)
        scene_asset_add_warning(context->asset, "%s", message);
    if (reader->degenerate_face_count > 0)
        scene_asset_add_warning(context->asset,
                                "%" PRIu64 " faces are skipped: they have fewer than 3 corners",
                                reader->degenerate_face_count);
    return context->asset->material_count > 0 || convert_to_point_cloud(reader);
}

// A material is unused once all of its faces have moved to its single-sided copy.
static bool remove_unused_materials(SceneAsset *asset, Error *error) {
    g_autofree uint32_t *new_indices = array_create(asset->material_count, sizeof *new_indices, error);
    if (!new_indices)
        return false;
    memset(new_indices, 0xFF, asset->material_count * sizeof *new_indices);
    for (uint32_t i = 0; i < asset->mesh_count; i++)
        new_indices[asset->meshes[i].material] = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < asset->material_count; i++) {
        if (new_indices[i] == NO_INDEX)
            continue;
        asset->materials[count] = asset->materials[i];
        new_indices[i] = count++;
    }
    asset->material_count = count;
    for (uint32_t i = 0; i < asset->mesh_count; i++)
        asset->meshes[i].material = new_indices[asset->meshes[i].material];
    return true;
}

bool obj_read(LoadContext *context) {
    g_autoptr(GHashTable) material_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) mtllib_arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) mtllib_argument_set = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) inline_library = g_string_new(nullptr);
    g_auto(ImageList) images = {};
    g_auto(PartTable) parts = {};
    ObjReader reader = {.context = context,
                        .stream = stream_open(context, &context->source),
                        .references = {material_indices, mtllib_arguments, inline_library},
                        .mtllib_argument_set = mtllib_argument_set,
                        .material_name = g_strdup(""),
                        .submesh = NO_INDEX};
    reader.stream.line_filter = join_continued_lines;
    bool ok = part_table_init(&parts, context) && read_geometry(&reader, &parts);
    // Each stage's memory is released before the next stage, to lower the peak.
    stream_close(&reader.stream);
    column_table_deinit(&reader.uvs);
    column_table_deinit(&reader.normals);
    polypaint_deinit(&reader.polypaint);
    obj_groups_deinit(&reader.groups);
    g_free(reader.material_name);
    g_free(reader.unsupported_statement_message);
    ok = ok && mtl_read_libraries(context, &reader.references, &images) && assemble_meshes(&reader.builder) &&
         remove_unused_materials(context->asset, context->error);
    mesh_builder_deinit(&reader.builder);
    return ok && importer_decode_images(context, &images);
}
