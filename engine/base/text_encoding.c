#include "base/text_encoding.h"

#include "base/array.h"

#include <errno.h>
#include <glib.h>
#include <iconv.h>
#include <stdint.h>

ByteOrderMark text_read_byte_order_mark(const char *bytes, size_t size) {
    if (size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0)
        return (ByteOrderMark){.size = 3};
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return (ByteOrderMark){.size = 2, .is_utf16 = true};
    return (ByteOrderMark){};
}

// g_convert is not used because it aborts when an allocation fails, and a model may have gigabytes.
static char *convert_to_utf8(const char *bytes, size_t size, const char *encoding, size_t code_unit_size,
                             size_t *text_size, Error *error) {
    constexpr size_t MAX_BYTES_PER_CODE_UNIT = 3;
    size_t code_unit_count = size / code_unit_size;
    g_autofree char *text = array_create(code_unit_count + 1, MAX_BYTES_PER_CODE_UNIT, error);
    if (!text)
        return nullptr;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_set(error, "cannot convert from %s: %s; save the file as UTF-8", encoding, g_strerror(errno));
        return nullptr;
    }
    char *input = (char *)bytes, *output = text;
    size_t remaining_size = size, remaining_capacity = code_unit_count * MAX_BYTES_PER_CODE_UNIT;
    size_t result = iconv(converter, &input, &remaining_size, &output, &remaining_capacity);
    iconv_close(converter);
    if (result == SIZE_MAX) {
        error_set(error, "byte %td: invalid or truncated %s sequence", input - bytes, encoding);
        return nullptr;
    }
    *output = '\0';
    *text_size = (size_t)(output - text);
    return g_steal_pointer(&text);
}

char *text_decode_bytes(const char *bytes, size_t size, size_t *text_size, Error *error) {
    ByteOrderMark mark = text_read_byte_order_mark(bytes, size);
    if (mark.is_utf16)
        return convert_to_utf8(bytes, size, "UTF-16", sizeof(uint16_t), text_size, error);
    *text_size = size - mark.size;
    char *text = array_create_zeroed(*text_size + 1, 1, error);
    return text && *text_size > 0 ? memcpy(text, bytes + mark.size, *text_size) : text;
}

char *text_decode_windows_1252(const char *name, Error *error) {
    size_t text_size;
    return convert_to_utf8(name, strlen(name), "WINDOWS-1252", 1, &text_size, error);
}

char *text_fold_file_name(const char *name) {
    if (g_str_is_ascii(name))
        return g_ascii_strdown(name, -1);
    g_autofree char *utf8 =
        g_utf8_validate(name, -1, nullptr) ? g_strdup(name) : text_decode_windows_1252(name, &(Error){});
    if (!utf8)
        return g_ascii_strdown(name, -1);
    g_autofree char *folded = g_utf8_casefold(utf8, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
}
