// Parses the Makefile rule that a compiler writes for -MM or -MMD.
#pragma once

#include <glib.h>

// Appends the unescaped prerequisites of the first rule in `text` to `paths`, as strings to free with g_free.
// The rule's target must not contain ':'.
void make_rule_parse_prerequisites(const char *text, GPtrArray *paths);
