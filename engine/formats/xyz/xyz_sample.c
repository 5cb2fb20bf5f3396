#include "formats/xyz/xyz_sample.h"

#include "formats/common/stream.h"

static constexpr guint HEAD_LINE_COUNT = 1024;
static constexpr guint WINDOW_COUNT = 16;
static constexpr guint WINDOW_LINE_COUNT = 64;
static constexpr size_t WINDOW_SIZE = 1 << 13;

void xyz_sample_deinit(XyzSample *sample) {
    g_clear_pointer(&sample->lines, g_array_unref);
    g_clear_pointer(&sample->storage, g_string_chunk_free);
}

static bool add_lines(XyzSample *sample, Stream *stream, guint max_count, uint64_t end_offset) {
    for (guint i = 0; i < max_count && stream_advance_line(stream); i++) {
        SampleLine line = {.offset = stream_get_offset(stream)};
        const char *start = stream->cursor;
        stream_skip_line(stream);
        if (stream_get_offset(stream) > end_offset)
            break;
        line.text = g_string_chunk_insert_len(sample->storage, start, stream->cursor + 1 - start);
        g_array_append_val(sample->lines, line);
    }
    return !stream->has_failed;
}

// Sampling is not progress, so it has a context that reports none.
bool xyz_sample_read(XyzSample *sample, LoadContext *context) {
    *sample = (XyzSample){.lines = g_array_new(FALSE, FALSE, sizeof(SampleLine)),
                          .storage = g_string_chunk_new(1 << 16)};
    ModelRequest request = {.cancel = context->request->cancel};
    LoadContext silent_context = {.request = &request, .error = context->error};
    g_auto(Stream) head = stream_open(&silent_context, &context->source);
    if (!add_lines(sample, &head, HEAD_LINE_COUNT, UINT64_MAX))
        return false;
    sample->head_count = sample->lines->len;
    uint64_t begin = stream_get_offset(&head), size = stream_get_remaining_size(&head);
    for (guint i = 0; size > 0 && i < WINDOW_COUNT; i++) {
        uint64_t offset = begin + size * i / WINDOW_COUNT;
        ByteSource window = context->source;
        window.size = MIN(window.size, offset + WINDOW_SIZE);
        g_auto(Stream) stream = stream_open_at(&silent_context, &window, offset);
        // The window's first and last lines may be incomplete.
        if (stream_advance_line(&stream) && !add_lines(sample, &stream, WINDOW_LINE_COUNT, window.size - 1))
            return false;
        if (stream.has_failed)
            return false;
    }
    return true;
}
