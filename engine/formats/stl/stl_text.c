#include "formats/stl/stl_text.h"

#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

typedef struct StlTextReader {
    Stream *stream;
    MeshBuilder *builder;
    size_t corner_count; // of the current loop
    bool is_in_solid, is_in_facet;
    char *solid_name; // until the solid's first facet; may be nullptr
    uint32_t submesh; // NO_INDEX until the solid's first facet
} StlTextReader;

static bool select_submesh(StlTextReader *reader) {
    g_autofree char *name = g_steal_pointer(&reader->solid_name);
    Submesh submesh = {.node = ROOT_NODE};
    return (!name || part_table_select_child(reader->builder->parts, name, &submesh.node)) &&
           mesh_builder_select_submesh(reader->builder, submesh, &reader->submesh);
}

static bool read_vertex(StlTextReader *reader) {
    MeshBuilder *builder = reader->builder;
    if ((reader->submesh == NO_INDEX && !select_submesh(reader)) ||
        !mesh_builder_reserve_face(builder, reader->corner_count + 1))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (!stream_read_number(reader->stream,
                                &builder->batch[VERTEX_ATTRIBUTE_POSITION][axis][builder->batch_size]))
            return false;
    builder->face[reader->corner_count].words[COLUMN_MATERIAL] = reader->submesh;
    builder->face[reader->corner_count++].words[COLUMN_VERTEX] =
        (uint32_t)(builder->vertices.attributes.row_count + builder->batch_size);
    reader->is_in_facet = true;
    return mesh_builder_commit_vertex(builder);
}

static bool end_loop(StlTextReader *reader) {
    size_t corner_count = reader->corner_count;
    reader->corner_count = 0;
    if (corner_count < 3)
        return STREAM_FAIL(reader->stream, "a facet has %zu vertices; the minimum is 3", corner_count);
    return mesh_builder_add_face(reader->builder, corner_count);
}

// Skips the rest of the line, but stops at a facet, since a whole file may be on one line.
static void skip_name(Stream *stream) {
    for (Token token = stream_read_token(stream); token.length > 0; token = stream_read_token(stream)) {
        const char *token_end = stream->cursor;
        double number;
        bool starts_facet = token_equals(token, "facet") &&
                            token_equals(stream_read_token(stream), "normal") &&
                            stream_try_read_number(stream, &number);
        stream->cursor = starts_facet ? token.start : token_end;
        if (starts_facet)
            return;
    }
}

static void read_solid_name(StlTextReader *reader) {
    Stream *stream = reader->stream;
    stream_skip_whitespace(stream);
    const char *start = stream->cursor;
    skip_name(stream);
    g_free(reader->solid_name);
    reader->solid_name = g_strndup(start, MIN((size_t)(stream->cursor - start), MAX_NODE_NAME_LENGTH));
    char *comment = strstr(reader->solid_name, " # ");
    if (comment)
        *comment = '\0';
    g_strchomp(reader->solid_name);
    reader->submesh = NO_INDEX;
}

// stream_read_token, except that a comment may directly follow the letters of a keyword.
static Token read_keyword(Stream *stream) {
    const char *start = stream->cursor, *end = start;
    while ((unsigned char)*end >= 'A')
        end++;
    stream->cursor = end;
    if (is_token_byte(*end) && !is_comment_start(end))
        end += stream_read_token(stream).length;
    return (Token){start, (size_t)(end - start)};
}

// An undefined normal has many spellings, such as Fortran's asterisks, so the tokens are not parsed.
static void skip_normal(Stream *stream) {
    for (int i = 0; i < 3; i++) {
        Token token = stream_read_token(stream);
        if (token_has_prefix(token, "outer") || token_equals(token, "vertex") ||
            is_comment_start(token.start))
            stream->cursor = token.start;
    }
}

// `token` is the comment's first, which starts with its opening delimiter.
static bool skip_block_comment(Stream *stream, Token token) {
    for (stream->cursor = token.start + 2; stream_advance_to_token(stream);) {
        token = stream_read_token(stream);
        const char *end = memmem(token.start, token.length, "*/", 2);
        if (end) {
            stream->cursor = end + 2;
            return true;
        }
    }
    return !stream->has_failed &&
           STREAM_FAIL(stream, "the file ends within a comment; it is probably truncated");
}

static bool read_statement(StlTextReader *reader) {
    Stream *stream = reader->stream;
    Token first = read_keyword(stream), keyword = first;
    if (token_equals(keyword, "vertex"))
        return read_vertex(reader);
    if (first.start[0] == '/' && first.start[1] == '*')
        return skip_block_comment(stream, first);
    if (first.length == 0 || token_equals(first, "comment")) { // a line comment
        stream_skip_line(stream);
        return true;
    }
    bool is_end = token_has_prefix(keyword, "end");
    if (is_end) // some exporters write "end loop"
        keyword =
            keyword.length == 3 ? stream_read_token(stream) : (Token){keyword.start + 3, keyword.length - 3};
    if (is_end && token_equals(keyword, "loop"))
        return end_loop(reader);
    if (reader->corner_count > 0) {
        stream->cursor = first.start;
        return STREAM_FAIL_EXPECTED(stream, "'vertex' or 'endloop'");
    }
    if (token_equals(keyword, "outer") || token_equals(keyword, "loop") || token_equals(keyword, "outerloop"))
        return true;
    if (token_equals(keyword, "facet")) {
        reader->is_in_facet = !is_end;
    } else if (token_equals(keyword, "normal")) {
        skip_normal(stream);
    } else if (token_has_prefix(keyword, "solid")) {
        reader->is_in_solid = !is_end;
        if (is_end)
            skip_name(stream);
        else
            read_solid_name(reader);
    } else if (stream_skip_byte_order_mark(stream, keyword)) {
        return true;
    } else if (token_equals(keyword, "color")) {
        skip_name(stream);
    } else if (!reader->is_in_solid && !reader->is_in_facet && stream_get_remaining_size(stream) > 0) {
        scene_asset_add_warning(reader->builder->context->asset, "text after 'endsolid' is ignored");
        skip_name(stream);
    } else {
        stream->cursor = first.start;
        return STREAM_FAIL_EXPECTED(stream, "an STL keyword such as 'facet' or 'vertex'");
    }
    return true;
}

bool stl_read_text(Stream *stream, MeshBuilder *builder) {
    StlTextReader reader = {.stream = stream, .builder = builder, .is_in_solid = true, .submesh = NO_INDEX};
    builder->distant_part_detector.min_ratio = DISTANT_MESH_RATIO;
    bool ok = true;
    while (ok && stream_advance_to_token(stream))
        ok = read_statement(&reader);
    g_free(reader.solid_name);
    if (!ok)
        return false;
    if (reader.corner_count > 0 || (reader.is_in_solid && reader.is_in_facet))
        return STREAM_FAIL(stream, "the file ends within a facet; it is probably truncated");
    if (reader.is_in_solid)
        scene_asset_add_warning(builder->context->asset,
                                "the file does not end with 'endsolid'; it may be truncated");
    return !stream->has_failed;
}
