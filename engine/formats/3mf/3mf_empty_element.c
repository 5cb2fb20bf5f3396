#include "formats/3mf/3mf_empty_element.h"

#include <glib.h>

static inline char *skip_name(char *cursor) {
    while (g_ascii_isalnum(*cursor) || *cursor == ':' || *cursor == '_')
        cursor++;
    return cursor;
}

static inline char *skip_value(char *cursor) {
    while ((signed char)*cursor >= ' ' && *cursor != '"' && *cursor != '&' && *cursor != '<')
        cursor++;
    return cursor;
}

char *scan_empty_element(char *text, EmptyElement *element) {
    char *cursor = text, *string_ends[G_N_ELEMENTS(element->attributes)];
    element->line_break_count = 0;
    for (; *cursor == ' ' || *cursor == '\t' || *cursor == '\n' || (*cursor == '\r' && cursor[1] == '\n');
         cursor++)
        element->line_break_count += *cursor == '\n';
    if (*cursor != '<' || !g_ascii_isalpha(cursor[1]))
        return nullptr;
    element->name = cursor + 1;
    string_ends[0] = cursor = skip_name(cursor + 1);
    size_t count = 0;
    while (*cursor == ' ' && g_ascii_isalpha(cursor[1]) && count < 2 * MAX_PLAIN_ATTRIBUTE_COUNT) {
        element->attributes[count++] = cursor + 1;
        string_ends[count] = cursor = skip_name(cursor + 1);
        if (cursor[0] != '=' || cursor[1] != '"')
            return nullptr;
        element->attributes[count++] = cursor + 2;
        string_ends[count] = cursor = skip_value(cursor + 2);
        if (*cursor++ != '"')
            return nullptr;
    }
    cursor += *cursor == ' ';
    if (cursor[0] != '/' || cursor[1] != '>')
        return nullptr;
    element->attributes[count] = nullptr;
    for (size_t i = 0; i <= count; i++)
        *string_ends[i] = '\0';
    return cursor + 2;
}
