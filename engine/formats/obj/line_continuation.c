#include "formats/obj/line_continuation.h"

#include "formats/common/token.h"

// Such names are arbitrary bytes in any encoding, so their last byte may equal a backslash.
static bool is_attached_to_name(const char *statement, const char *backslash) {
    static const char *const NAMING_KEYWORDS[] = {"g", "o", "usemtl", "newmtl", nullptr};
    Token keyword = {statement, 0};
    while (keyword.length <= strlen("usemtl") && is_token_byte(statement[keyword.length]))
        keyword.length++;
    return statement + keyword.length < backslash && is_token_byte(backslash[-1]) &&
           token_equals_any(keyword, NAMING_KEYWORDS);
}

void join_continued_lines(char *begin, const char *end, bool is_last_block) {
    const char *statement = begin, *scanned_end = begin;
    for (char *backslash = begin; (backslash = memchr(backslash, '\\', (size_t)(end - backslash)));
         backslash++) {
        const char *line_break = backslash + 1 + strspn(backslash + 1, " \t");
        if (!is_line_break(*line_break))
            continue;
        bool is_in_comment = false;
        const char *cursor = backslash;
        while (cursor > scanned_end && !is_line_break(cursor[-1]))
            is_in_comment |= *--cursor == '#';
        if (cursor > scanned_end)
            statement = cursor;
        while (statement < backslash && !is_token_byte(*statement))
            statement++;
        scanned_end = backslash;
        if (is_in_comment || is_attached_to_name(statement, backslash))
            continue;
        const char *next = line_break + strspn(line_break, "\r");
        if (next < end || is_last_block)
            memset(backslash, ' ', (size_t)(next - backslash) + (next < end && *next == '\n'));
    }
}
