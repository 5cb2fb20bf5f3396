#include "formats/common/byte_source.h"

#include "base/array.h"
#include "base/text_encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

bool byte_source_open(ByteSource *source, const char *path, Error *error) {
    *source = (ByteSource){};
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, "%s%s", g_strerror(errno), errno == ENOENT ? "; check the path" : "");
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "the path is a directory; specify a file in it");
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "the path is a pipe or a device; save its content to a regular file first");
    source->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    source->is_file = source->descriptor >= 0;
    if (!source->is_file || fstat(source->descriptor, &status) != 0) {
        error_set(error, "cannot open the file: %s", g_strerror(errno));
        byte_source_close(source);
        return false;
    }
    source->size = (uint64_t)status.st_size;
    return true;
}

void byte_source_close(ByteSource *source) {
    if (source->is_file)
        close(source->descriptor);
    free(source->decoded_text);
    *source = (ByteSource){};
}

bool byte_source_read(const ByteSource *source, uint64_t offset, void *bytes, size_t size, Error *error) {
    offset += source->base_offset;
    if (!source->is_file) {
        if (size > 0)
            memcpy(bytes, source->bytes + offset, size);
        return true;
    }
    for (size_t total = 0; total < size;) {
        ssize_t count =
            pread(source->descriptor, (char *)bytes + total, size - total, (off_t)(offset + total));
        if (count == 0)
            return FAIL(error, "the file was truncated during the load; open it again once it is complete");
        if (count < 0 && errno != EINTR)
            return FAIL(error, "cannot read the file: %s", g_strerror(errno));
        total += (size_t)MAX(count, 0);
    }
    return true;
}

char *byte_source_copy(const ByteSource *source, uint64_t offset, size_t size, Error *error) {
    g_autofree char *copy = array_create(size + 1, 1, error);
    if (!copy || !byte_source_read(source, offset, copy, size, error))
        return nullptr;
    copy[size] = '\0';
    return g_steal_pointer(&copy);
}

bool byte_source_decode_text(ByteSource *source, Error *error) {
    char prefix[MAX_BYTE_ORDER_MARK_SIZE];
    size_t prefix_size = MIN(source->size, sizeof prefix);
    if (!byte_source_read(source, 0, prefix, prefix_size, error))
        return false;
    ByteOrderMark mark = text_read_byte_order_mark(prefix, prefix_size);
    if (!mark.is_utf16) {
        source->base_offset += mark.size;
        source->size -= mark.size;
        return true;
    }
    g_autofree char *bytes = byte_source_copy(source, 0, source->size, error);
    size_t text_size;
    char *text = bytes ? text_decode_bytes(bytes, source->size, &text_size, error) : nullptr;
    if (!text)
        return false;
    byte_source_close(source);
    *source = (ByteSource){.bytes = text, .size = text_size, .decoded_text = text};
    return true;
}
