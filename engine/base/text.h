// Text that comes from users and their files.
#pragma once

#include <stddef.h>

// Returns a copy that is valid UTF-8 and safe for a terminal: control and bidirectional formatting characters
// become U+FFFD, except newlines with `keep_newlines`. Free it with g_free.
char *text_sanitize(const char *text, bool keep_newlines);

// Parses all of `text` as one finite number, independently of the locale.
[[nodiscard]] bool text_parse_number(const char *text, double *number);

// The choice with the smallest edit distance from `word`, or nullptr if that exceeds half its length.
const char *text_find_closest_match(const char *word, const char *const *choices, size_t count);
