#include "base/text.h"

#include <glib.h>
#include <math.h>

static bool is_control_character(gunichar c) {
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

char *text_sanitize(const char *text, bool keep_newlines) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *sanitized = g_string_new(nullptr);
    for (const char *cursor = valid; *cursor; cursor = g_utf8_next_char(cursor)) {
        gunichar c = g_utf8_get_char(cursor);
        g_string_append_unichar(sanitized,
                                is_control_character(c) && !(keep_newlines && c == '\n') ? 0xFFFD : c);
    }
    return g_string_free(sanitized, FALSE);
}

bool text_parse_number(const char *text, double *number) {
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

static constexpr size_t MAX_WORD_LENGTH = 63;

// Levenshtein distance, ignoring case.
static size_t compute_edit_distance(const char *a, const char *b) {
    size_t length = MIN(strlen(b), MAX_WORD_LENGTH), row[MAX_WORD_LENGTH + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t substitution = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(substitution, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *text_find_closest_match(const char *word, const char *const *choices, size_t count) {
    const char *closest = nullptr;
    size_t min_distance = MAX(strlen(word) / 2, 2) + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = compute_edit_distance(word, choices[i]);
        if (distance < min_distance) {
            min_distance = distance;
            closest = choices[i];
        }
    }
    return closest;
}
