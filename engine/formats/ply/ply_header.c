#include "formats/ply/ply_header.h"

#include "formats/common/model_limits.h"

static constexpr guint MAX_ELEMENT_COUNT = 10'000;
static constexpr guint MAX_PROPERTY_COUNT = 10'000; // per element

// The spellings of one name, ending with nullptr.
typedef const char *Aliases[5];

// Returns the index of the row that contains `token`, or `row_count`.
static uint32_t find_alias(Token token, const Aliases *rows, uint32_t row_count) {
    uint32_t row = 0;
    while (row < row_count && !token_equals_any(token, rows[row]))
        row++;
    return row;
}

static bool read_type(Stream *stream, PlyType *type) {
    static const Aliases NAMES[PLY_TYPE_COUNT] = {
        {"char", "int8"},     {"uchar", "uint8"},   {"short", "int16"}, {"ushort", "uint16"},
        {"int", "int32"},     {"uint", "uint32"},   {"int64"},          {"uint64"},
        {"float", "float32"}, {"double", "float64"}};
    Token token = stream_read_token(stream);
    *type = find_alias(token, NAMES, PLY_TYPE_COUNT);
    if (*type < PLY_TYPE_COUNT)
        return true;
    stream->cursor = token.start;
    return STREAM_FAIL_EXPECTED(stream, "a type such as float or uchar");
}

static PlySemantic find_semantic(Token name, bool is_list) {
    static const Aliases NAMES[PLY_SEMANTIC_IGNORED] = {
        [PLY_SEMANTIC_X] = {"x"},
        [PLY_SEMANTIC_Y] = {"y"},
        [PLY_SEMANTIC_Z] = {"z"},
        [PLY_SEMANTIC_NORMAL_X] = {"nx", "normal_x"},
        [PLY_SEMANTIC_NORMAL_Y] = {"ny", "normal_y"},
        [PLY_SEMANTIC_NORMAL_Z] = {"nz", "normal_z"},
        [PLY_SEMANTIC_RED] = {"red", "r", "diffuse_red"},
        [PLY_SEMANTIC_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_SEMANTIC_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_SEMANTIC_U] = {"s", "u", "texture_u", "texture_s"},
        [PLY_SEMANTIC_V] = {"t", "v", "texture_v", "texture_t"},
        [PLY_SEMANTIC_EDGE_START] = {"vertex1"},
        [PLY_SEMANTIC_EDGE_END] = {"vertex2"},
        [PLY_SEMANTIC_TEXTURE_INDEX] = {"texnumber"},
        [PLY_SEMANTIC_HARMONIC_RED] = {"f_dc_0"},
        [PLY_SEMANTIC_HARMONIC_GREEN] = {"f_dc_1"},
        [PLY_SEMANTIC_HARMONIC_BLUE] = {"f_dc_2"},
        [PLY_SEMANTIC_PACKED_POSITION] = {"packed_position"},
        [PLY_SEMANTIC_PACKED_COLOR] = {"packed_color"},
        [PLY_SEMANTIC_CHUNK_MIN] = {"min_x"},
        [PLY_SEMANTIC_CHUNK_MIN + 1] = {"min_y"},
        [PLY_SEMANTIC_CHUNK_MIN + 2] = {"min_z"},
        [PLY_SEMANTIC_CHUNK_MIN + 3] = {"min_r"},
        [PLY_SEMANTIC_CHUNK_MIN + 4] = {"min_g"},
        [PLY_SEMANTIC_CHUNK_MIN + 5] = {"min_b"},
        [PLY_SEMANTIC_CHUNK_MAX] = {"max_x"},
        [PLY_SEMANTIC_CHUNK_MAX + 1] = {"max_y"},
        [PLY_SEMANTIC_CHUNK_MAX + 2] = {"max_z"},
        [PLY_SEMANTIC_CHUNK_MAX + 3] = {"max_r"},
        [PLY_SEMANTIC_CHUNK_MAX + 4] = {"max_g"},
        [PLY_SEMANTIC_CHUNK_MAX + 5] = {"max_b"},
        [PLY_SEMANTIC_INDEX_LIST] = {"vertex_indices", "vertex_index"},
        [PLY_SEMANTIC_UV_LIST] = {"texcoord"},
    };
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the unnamed rows are empty and never
    // match
    PlySemantic semantic = find_alias(name, NAMES, PLY_SEMANTIC_IGNORED);
    return is_list == (semantic >= PLY_SEMANTIC_INDEX_LIST) ? semantic : PLY_SEMANTIC_IGNORED;
}

static bool read_property(PlyHeader *header, Stream *stream) {
    if (header->elements->len == 0)
        return STREAM_FAIL(stream, "a property precedes the first element");
    PlyElement *element = &g_array_index(header->elements, PlyElement, header->elements->len - 1);
    if (element->properties->len == MAX_PROPERTY_COUNT)
        return STREAM_FAIL(stream, "the property count of '%s' exceeds the maximum of %u", element->name,
                           MAX_PROPERTY_COUNT);
    Token first = stream_read_token(stream);
    PlyProperty property = {.is_list = token_equals(first, "list")};
    if (!property.is_list)
        stream->cursor = first.start;
    if ((property.is_list && !read_type(stream, &property.count_type)) || !read_type(stream, &property.type))
        return false;
    property.semantic = find_semantic(stream_read_token(stream), property.is_list);
    if (element->has_semantic[property.semantic])
        property.semantic = PLY_SEMANTIC_IGNORED;
    element->has_semantic[property.semantic] = true;
    element->has_lists |= property.is_list;
    element->min_record_size += ply_type_get_size(property.is_list ? property.count_type : property.type);
    g_array_append_val(element->properties, property);
    return true;
}

static bool read_element(PlyHeader *header, Stream *stream) {
    static const Aliases NAMES[PLY_ELEMENT_IGNORED] = {
        {"vertex"}, {"face"}, {"tristrips"}, {"edge"}, {"chunk"}};
    if (header->elements->len == MAX_ELEMENT_COUNT)
        return STREAM_FAIL(stream, "the element count exceeds the maximum of %u", MAX_ELEMENT_COUNT);
    Token name = stream_read_token(stream);
    double count;
    if (!stream_read_number(stream, &count))
        return false;
    if (!(count >= 0 && count < 1e18) || count != floor(count))
        return STREAM_FAIL(stream, "the record count of '%.*s' is %g; expected an integer in [0, 1e18)",
                           TOKEN_FORMAT_ARGUMENTS(name), count);
    PlyElement element = {.type =
                              count == 0 ? PLY_ELEMENT_IGNORED : find_alias(name, NAMES, PLY_ELEMENT_IGNORED),
                          .record_count = (uint64_t)count};
    if (element.type == PLY_ELEMENT_VERTEX && header->vertex_count > 0)
        return STREAM_FAIL(stream, "the header has a second 'vertex' element");
    if (element.type == PLY_ELEMENT_VERTEX)
        header->vertex_count = element.record_count;
    memcpy(element.name, name.start, MIN(name.length, sizeof element.name - 1));
    element.properties = g_array_new(FALSE, FALSE, sizeof(PlyProperty));
    g_array_append_val(header->elements, element);
    return true;
}

static bool read_format(PlyHeader *header, Stream *stream) {
    Token token = stream_read_token(stream);
    bool is_little_endian = token_equals(token, "binary_little_endian");
    bool is_big_endian = token_equals(token, "binary_big_endian");
    header->is_text = token_equals(token, "ascii");
    header->needs_byte_swap = G_BYTE_ORDER == G_LITTLE_ENDIAN ? is_big_endian : is_little_endian;
    if (header->is_text || is_little_endian || is_big_endian)
        return true;
    stream->cursor = token.start;
    return STREAM_FAIL_EXPECTED(stream, "ascii, binary_little_endian or binary_big_endian");
}

// A line with an unknown keyword is a comment, since some exporters omit the word "comment".
static bool read_declarations(PlyHeader *header, Stream *stream) {
    bool has_format = false;
    while (stream_advance_line(stream)) {
        Token keyword = stream_read_token(stream);
        if (token_equals(keyword, "end_header"))
            return has_format || STREAM_FAIL(stream, "the header has no 'format' line");
        if (token_equals(keyword, "comment") && token_equals(stream_read_token(stream), "texturefile") &&
            header->texture_names->len < MAX_TEXTURE_COUNT)
            g_ptr_array_add(header->texture_names, stream_read_name(stream));
        has_format |= token_equals(keyword, "format");
        if ((token_equals(keyword, "format") && !read_format(header, stream)) ||
            (token_equals(keyword, "element") && !read_element(header, stream)) ||
            (token_equals(keyword, "property") && !read_property(header, stream)))
            return false;
    }
    return STREAM_FAIL_EXPECTED(stream, "'end_header'");
}

// Binary data starts after exactly one line break, and its first byte may equal CR or LF. The line break is
// any number of CRs and an LF, unless the header's lines end with a single CR.
static bool advance_to_binary_data(Stream *stream, bool has_cr_line_breaks) {
    stream->cursor += strspn(stream->cursor, " \t");
    stream->is_binary = true;
    if (!stream_require_bytes(stream, CLAMP(stream_get_remaining_size(stream), 1, 4)))
        return false;
    size_t cr_count = strspn(stream->cursor, "\r");
    bool has_lf = cr_count < (size_t)(stream->end - stream->cursor) && stream->cursor[cr_count] == '\n';
    stream->cursor += has_lf && !has_cr_line_breaks ? cr_count + 1 : 1;
    return true;
}

// Exporters use many names for a face's index list, so the first integer list is the fallback.
static void infer_index_list(PlyElement *element) {
    bool *has_index_list = &element->has_semantic[PLY_SEMANTIC_INDEX_LIST];
    for (guint i = 0; element->type == PLY_ELEMENT_FACE && !*has_index_list && i < element->properties->len;
         i++) {
        PlyProperty *property = ply_element_get_property(element, i);
        *has_index_list = property->is_list && ply_type_is_integer(property->type);
        if (*has_index_list)
            property->semantic = PLY_SEMANTIC_INDEX_LIST;
    }
}

// Gives the property with semantic `source` the semantic `destination`, and ignores the one that had it.
static void reassign_semantic(PlyElement *element, uint32_t source, uint32_t destination) {
    for (guint i = 0; i < element->properties->len; i++) {
        PlyProperty *property = ply_element_get_property(element, i);
        property->semantic = property->semantic == source        ? destination
                             : property->semantic == destination ? PLY_SEMANTIC_IGNORED
                                                                 : property->semantic;
    }
    element->has_semantic[destination] = true;
}

// The splat properties are read into the position and the colour, where ply_splats.h converts them.
static SplatEncoding map_splat_properties(PlyElement *element) {
    bool *has_semantic = element->has_semantic;
    if (has_semantic[PLY_SEMANTIC_PACKED_POSITION] && !has_semantic[PLY_SEMANTIC_X]) {
        reassign_semantic(element, PLY_SEMANTIC_PACKED_POSITION, PLY_SEMANTIC_X);
        reassign_semantic(element, PLY_SEMANTIC_PACKED_COLOR, PLY_SEMANTIC_RED);
        has_semantic[PLY_SEMANTIC_Y] = has_semantic[PLY_SEMANTIC_Z] = true;
        for (uint32_t i = 0; i < 3; i++)
            has_semantic[PLY_SEMANTIC_RED + i] = has_semantic[PLY_SEMANTIC_PACKED_COLOR];
        return SPLATS_PACKED;
    }
    for (uint32_t i = 0; i < 3; i++)
        if (!has_semantic[PLY_SEMANTIC_HARMONIC_RED + i] || has_semantic[PLY_SEMANTIC_RED + i])
            return SPLATS_NONE;
    for (uint32_t i = 0; i < 3; i++)
        reassign_semantic(element, PLY_SEMANTIC_HARMONIC_RED + i, PLY_SEMANTIC_RED + i);
    has_semantic[PLY_SEMANTIC_NORMAL_X] = false; // they are placeholders
    return SPLATS_PLAIN;
}

// `chunks` is the last `chunk` element before the vertices, or nullptr.
static bool validate_splat_chunks(const PlyHeader *header, const PlyElement *chunks, Stream *stream) {
    uint64_t min_count = (header->vertex_count + SPLATS_PER_CHUNK - 1) / SPLATS_PER_CHUNK;
    if (!chunks || chunks->record_count < min_count)
        return STREAM_FAIL(
            stream, "%" PRIu64 " packed splats need %" PRIu64 " 'chunk' records before them, not %" PRIu64,
            header->vertex_count, min_count, chunks ? chunks->record_count : 0);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!chunks->has_semantic[PLY_SEMANTIC_CHUNK_MIN + axis] ||
            !chunks->has_semantic[PLY_SEMANTIC_CHUNK_MAX + axis])
            return STREAM_FAIL(stream, "element 'chunk' lacks the property min_%c or max_%c", "xyz"[axis],
                               "xyz"[axis]);
    return true;
}

// Subtracts the element's minimum size from `remaining_size`.
static bool validate_element(const PlyHeader *header, const PlyElement *element, Stream *stream,
                             uint64_t *remaining_size) {
    const bool *has_semantic = element->has_semantic;
    if (element->type == PLY_ELEMENT_VERTEX &&
        !(has_semantic[PLY_SEMANTIC_X] && has_semantic[PLY_SEMANTIC_Y]))
        return STREAM_FAIL(stream, "element '%s' lacks the properties x, y and z", element->name);
    if ((element->type == PLY_ELEMENT_FACE || element->type == PLY_ELEMENT_TRIANGLE_STRIPS) &&
        !has_semantic[PLY_SEMANTIC_INDEX_LIST])
        return STREAM_FAIL(stream, "element '%s' lacks the list property vertex_indices", element->name);
    uint32_t max_count = element->type == PLY_ELEMENT_VERTEX ? MAX_VERTEX_COUNT : MAX_PRIMITIVE_COUNT;
    if (element->type != PLY_ELEMENT_IGNORED && element->record_count > max_count)
        return STREAM_FAIL(stream, "the record count of '%s' is %" PRIu64 "; the maximum is %u",
                           element->name, element->record_count, max_count);
    // A text value is at least a digit and a separator.
    uint64_t record_size =
        header->is_text ? 2 * (uint64_t)element->properties->len : element->min_record_size;
    if (record_size > 0 && element->record_count > *remaining_size / record_size)
        return STREAM_FAIL(stream,
                           "the header declares %" PRIu64 " '%s' records, but the file ends at byte %" PRIu64
                           "; it is probably truncated",
                           element->record_count, element->name, stream->source->size);
    *remaining_size -= element->record_count * record_size;
    return true;
}

bool ply_header_read(PlyHeader *header, Stream *stream) {
    *header = (PlyHeader){.elements = g_array_new(FALSE, FALSE, sizeof(PlyElement)),
                          .texture_names = g_ptr_array_new_with_free_func(g_free)};
    if (!stream_advance_line(stream) || !token_equals(stream_read_token(stream), "ply"))
        return STREAM_FAIL(stream, "the file does not start with 'ply'; it is probably not PLY");
    bool has_cr_line_breaks = stream->cursor[strspn(stream->cursor, " \t\r")] != '\n';
    if (!read_declarations(header, stream) ||
        (!header->is_text && !advance_to_binary_data(stream, has_cr_line_breaks)))
        return false;
    uint64_t remaining_size = stream_get_remaining_size(stream);
    const PlyElement *chunks = nullptr;
    for (guint i = 0; i < header->elements->len; i++) {
        PlyElement *element = &g_array_index(header->elements, PlyElement, i);
        infer_index_list(element);
        header->has_faces |=
            element->type == PLY_ELEMENT_FACE || element->type == PLY_ELEMENT_TRIANGLE_STRIPS;
        chunks = element->type == PLY_ELEMENT_SPLAT_CHUNK ? element : chunks;
        if (element->type == PLY_ELEMENT_VERTEX)
            header->splat_encoding = map_splat_properties(element);
        if (element->type == PLY_ELEMENT_VERTEX && header->splat_encoding == SPLATS_PACKED &&
            !validate_splat_chunks(header, chunks, stream))
            return false;
        if (!validate_element(header, element, stream, &remaining_size))
            return false;
    }
    return true;
}

void ply_header_deinit(PlyHeader *header) {
    if (!header->elements)
        return;
    for (guint i = 0; i < header->elements->len; i++)
        g_array_unref(g_array_index(header->elements, PlyElement, i).properties);
    g_array_unref(header->elements);
    g_ptr_array_unref(header->texture_names);
}
