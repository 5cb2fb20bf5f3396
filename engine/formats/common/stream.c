#include "formats/common/stream.h"

#include "base/array.h"
#include "base/text_encoding.h"
#include "formats/common/model_limits.h"

static constexpr size_t BLOCK_SIZE = 1 << 17;
static constexpr ptrdiff_t MAX_NAME_LENGTH = 4096;

void stream_close(Stream *stream) {
    free(stream->buffer);
}

uint64_t stream_compute_line_number(const Stream *stream, uint64_t offset) {
    char block[1 << 14], previous = 0;
    uint64_t line_number = 1;
    for (uint64_t block_offset = 0; block_offset < offset; block_offset += sizeof block) {
        size_t size = MIN(sizeof block, offset - block_offset);
        if (!byte_source_read(stream->source, block_offset, block, size, &(Error){}))
            break;
        for (size_t i = 0; i < size; previous = block[i++])
            line_number += block[i] == '\r' || (block[i] == '\n' && previous != '\r');
    }
    return line_number;
}

void stream_set_error(Stream *stream, uint64_t offset, const char *format, ...) {
    if (stream->has_failed)
        return;
    stream->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments); // NOLINT(clang-analyzer-security.VAList): it does not model C23's va_start
    error_set(stream->context->error, "%s %" PRIu64 ": %s", stream->is_binary ? "byte" : "line",
              stream->is_binary ? offset : stream_compute_line_number(stream, offset), cause);
}

void stream_set_syntax_error(Stream *stream, const char *expected) {
    Token actual = stream_read_token(stream);
    uint64_t offset = stream_get_offset(stream);
    if (stream_get_remaining_size(stream) == 0)
        stream_set_error(stream, offset, "expected %s before the end of the file; it is probably truncated",
                         expected);
    else if (actual.length == 0)
        stream_set_error(stream, offset, "expected %s before the end of the line", expected);
    else
        stream_set_error(stream, offset, "expected %s, not '%.*s'", expected, TOKEN_FORMAT_ARGUMENTS(actual));
}

// Keeps the unread bytes and appends at least as many again, so that a long line costs linear time.
static bool refill_buffer(Stream *stream) {
    LoadContext *context = stream->context;
    size_t unread_size = (size_t)(stream->end - stream->cursor);
    size_t read_size = MIN(MAX(unread_size, BLOCK_SIZE), stream->source->size - stream->end_offset);
    if (stream->has_failed || read_size == 0)
        return false;
    if (unread_size > 0)
        memmove(stream->buffer, stream->cursor, unread_size);
    double progress = PROGRESS_AFTER_READING * (double)stream->end_offset / (double)stream->source->size;
    if (!array_reserve(&stream->buffer, &stream->capacity, unread_size + read_size + 1, 1, context->error) ||
        !byte_source_read(stream->source, stream->end_offset, stream->buffer + unread_size, read_size,
                          context->error) ||
        !load_context_report_progress(context, progress)) {
        stream->has_failed = true;
        stream->cursor = stream->end = stream->lines_end = "\n";
        return false;
    }
    stream->buffer[unread_size + read_size] = '\n';
    stream->cursor = stream->lines_end = stream->buffer;
    stream->end = stream->buffer + unread_size + read_size;
    stream->end_offset += read_size;
    return true;
}

bool stream_buffer_bytes(Stream *stream, size_t size) {
    while ((size_t)(stream->end - stream->cursor) < size)
        if (!refill_buffer(stream))
            return STREAM_FAIL_AT(stream, stream->source->size,
                                  "the file ends within a record; it is probably truncated");
    return true;
}

bool stream_buffer_lines(Stream *stream) {
    while (stream->lines_end <= stream->cursor) {
        if (stream->end - stream->cursor >= MAX_LINE_LENGTH)
            return STREAM_FAIL(stream, "the line length exceeds the maximum of %u MiB",
                               MAX_LINE_LENGTH >> 20);
        if (!refill_buffer(stream))
            return false;
        bool is_last_block = stream->end_offset == stream->source->size;
        if (stream->line_filter)
            stream->line_filter(stream->buffer, stream->end, is_last_block);
        // A CR at the end of a block may start a longer line break, which the filter must see complete.
        const char *end = stream->end;
        while (!is_last_block && end > stream->cursor && end[-1] == '\r')
            end--;
        while (!is_last_block && end > stream->cursor && !is_line_break(end[-1]))
            end--;
        stream->lines_end = end;
    }
    return true;
}

bool stream_skip_byte_order_mark(Stream *stream, Token token) {
    ByteOrderMark mark = text_read_byte_order_mark(token.start, token.length);
    if (mark.size == 0 || mark.is_utf16)
        return false;
    stream->cursor = token.start + mark.size;
    return true;
}

char *stream_read_name(Stream *stream) {
    stream_skip_whitespace(stream);
    const char *start = stream->cursor, *end = start;
    bool is_quoted = *start == '"' || *start == '\'';
    for (Token token = stream_read_token(stream); token.length; token = stream_read_token(stream)) {
        if (token_equals(token, "#") && end > start && (!is_quoted || end[-1] == *start))
            break;
        end = stream->cursor;
    }
    if (is_quoted && end - start >= 2 && memchr(start + 1, *start, (size_t)(end - start - 1)) == end - 1) {
        start++;
        end--;
    }
    return g_strndup(start, (size_t)MIN(end - start, MAX_NAME_LENGTH));
}
