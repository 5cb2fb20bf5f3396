// Reads a ByteSource sequentially through a small buffer, as bytes or as lines of tokens. The current line is
// always complete in the buffer and ends with a line break, so scanning it needs no bounds checks.
#pragma once

#include "formats/common/load_context.h"
#include "formats/common/number_parser.h"
#include "formats/common/token.h"

#include <inttypes.h>

// Edits [begin, end) in place before it is split into lines. `begin` starts a line, and `*end` is a line
// break. An incomplete last line is passed again with the next block.
typedef void LineFilter(char *begin, const char *end, bool is_last_block);

typedef struct Stream {
    LoadContext *context;
    const ByteSource *source;
    const char *cursor;    // the next byte
    const char *end;       // of the buffered bytes
    const char *lines_end; // of the complete lines among them
    char *buffer;
    size_t capacity;
    uint64_t end_offset;     // of `end` in the source
    LineFilter *line_filter; // may be nullptr
    bool is_in_line;
    bool is_binary;  // errors give a byte offset instead of a line number
    bool has_failed; // the context's error is set, and later errors do not replace it
} Stream;

// `offset` is at most the source's size.
static inline Stream stream_open_at(LoadContext *context, const ByteSource *source, uint64_t offset) {
    const char *sentinel = "\n";
    return (Stream){.context = context,
                    .source = source,
                    .cursor = sentinel,
                    .end = sentinel,
                    .lines_end = sentinel,
                    .end_offset = offset};
}

static inline Stream stream_open(LoadContext *context, const ByteSource *source) {
    return stream_open_at(context, source, 0);
}

void stream_close(Stream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_close)

static inline uint64_t stream_get_offset(const Stream *stream) {
    return stream->end_offset - (uint64_t)(stream->end - stream->cursor);
}

static inline uint64_t stream_get_remaining_size(const Stream *stream) {
    return stream->source->size - stream_get_offset(stream);
}

// ---- Errors ----

// 1-based. It rereads the source, so use it only for messages.
uint64_t stream_compute_line_number(const Stream *stream, uint64_t offset);

// Sets the context's error, prefixed with the line number or byte offset.
[[gnu::format(printf, 3, 4)]] void stream_set_error(Stream *stream, uint64_t offset, const char *format, ...);
#define STREAM_FAIL_AT(stream, offset, ...) (stream_set_error(stream, offset, __VA_ARGS__), false)
#define STREAM_FAIL(stream, ...) STREAM_FAIL_AT(stream, stream_get_offset(stream), __VA_ARGS__)

// Reports that the next token is not what `expected` describes.
void stream_set_syntax_error(Stream *stream, const char *expected);
#define STREAM_FAIL_EXPECTED(stream, expected) (stream_set_syntax_error(stream, expected), false)

// ---- Bytes ----

// The slow path of stream_require_bytes.
[[nodiscard]] bool stream_buffer_bytes(Stream *stream, size_t size);

// Makes `size` bytes readable at `cursor`. Fails if the source ends first.
[[nodiscard]] static inline bool stream_require_bytes(Stream *stream, size_t size) {
    return stream->end - stream->cursor >= (ptrdiff_t)size || stream_buffer_bytes(stream, size);
}

// ---- Text ----

// The slow path of stream_advance_line.
[[nodiscard]] bool stream_buffer_lines(Stream *stream);

// Moves to the first token of the next non-empty line. Returns false at the end of the source, or with
// `has_failed` set.
static inline bool stream_advance_line(Stream *stream) {
    const char *cursor = stream->cursor;
    while (stream->is_in_line && !is_line_break(*cursor))
        cursor++;
    for (;; cursor = stream->cursor) {
        while (cursor < stream->lines_end && !is_token_byte(*cursor))
            cursor++;
        stream->cursor = cursor;
        stream->is_in_line = cursor < stream->lines_end;
        if (stream->is_in_line || !stream_buffer_lines(stream))
            return stream->is_in_line;
    }
}

// Stops at a token or at the end of the line.
static inline void stream_skip_whitespace(Stream *stream) {
    const char *cursor = stream->cursor;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the line break at `end` stops the loop
    while (!is_token_byte(*cursor) && !is_line_break(*cursor))
        cursor++;
    stream->cursor = cursor;
}

// Stops at the line break.
static inline void stream_skip_line(Stream *stream) {
    while (!is_line_break(*stream->cursor))
        stream->cursor++;
}

// Skips whitespace, and returns whether the line has another token that does not start a '#' comment.
static inline bool stream_has_argument(Stream *stream) {
    stream_skip_whitespace(stream);
    return is_token_byte(*stream->cursor) && *stream->cursor != '#';
}

// Moves to the next token, on this line or a later one.
static inline bool stream_advance_to_token(Stream *stream) {
    stream_skip_whitespace(stream);
    return is_token_byte(*stream->cursor) || stream_advance_line(stream);
}

// Returns the line's next token, which is empty at the end of the line. It is valid until the stream leaves
// the line.
static inline Token stream_read_token(Stream *stream) {
    stream_skip_whitespace(stream);
    const char *start = stream->cursor, *cursor = start;
    while (is_token_byte(*cursor))
        cursor++;
    stream->cursor = cursor;
    return (Token){start, (size_t)(cursor - start)};
}

// If `token` starts with a UTF-8 byte order mark, as each part of a concatenated file may, moves the cursor
// to just after the mark and returns true.
bool stream_skip_byte_order_mark(Stream *stream, Token token);

// Returns the rest of the line without surrounding whitespace or quotes. Only a '#' that is a whole token
// starts a comment, since "Material #25" is a common name. Release the result with g_free.
char *stream_read_name(Stream *stream);

// Consumes the line's next token only if it is a number. Sets no error.
[[nodiscard]] static inline bool stream_try_read_number(Stream *stream, double *number) {
    stream_skip_whitespace(stream);
    const char *end = parse_number(stream->cursor, number);
    if (end)
        stream->cursor = end;
    return end != nullptr;
}

[[nodiscard]] static inline bool stream_read_number(Stream *stream, double *number) {
    return stream_try_read_number(stream, number) || STREAM_FAIL_EXPECTED(stream, "a number");
}

// Converts `value` to a 0-based index below `vertex_count`.
[[nodiscard]] static inline bool stream_convert_vertex_index(Stream *stream, double value,
                                                             uint64_t vertex_count, uint32_t *index) {
    if (!(value >= 0 && value < (double)MIN(vertex_count, UINT32_MAX)) || value != (uint32_t)value)
        return STREAM_FAIL(stream, "vertex %.15g is out of range: the file has %" PRIu64 ", indexed from 0",
                           value, vertex_count);
    *index = (uint32_t)value;
    return true;
}
