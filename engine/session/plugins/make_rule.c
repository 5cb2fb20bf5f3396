#include "session/plugins/make_rule.h"

static bool is_line_continuation(const char *text) {
    return text[0] == '\\' && text[1] == '\n';
}

static bool is_escape_sequence(const char *text) {
    return (text[0] == '\\' && (text[1] == ' ' || text[1] == '\t' || text[1] == '#')) ||
           (text[0] == '$' && text[1] == '$');
}

void make_rule_parse_prerequisites(const char *text, GPtrArray *paths) {
    const char *cursor = strchr(text, ':');
    if (!cursor)
        return;
    g_autoptr(GString) path = g_string_new(nullptr);
    for (cursor++;; cursor++) {
        if (*cursor && !strchr(" \t\n", *cursor) && !is_line_continuation(cursor)) {
            cursor += is_escape_sequence(cursor);
            g_string_append_c(path, *cursor);
            continue;
        }
        if (path->len)
            g_ptr_array_add(paths, g_strdup(path->str));
        g_string_truncate(path, 0);
        if (*cursor == '\0' || *cursor == '\n')
            return;
        cursor += is_line_continuation(cursor);
    }
}
