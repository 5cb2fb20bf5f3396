#pragma once

#include <glib.h>

typedef struct NumberText {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} NumberText;

// Uses 15 significant digits if those round-trip, otherwise 17. The locale has no effect.
static inline NumberText format_number(double number) {
    NumberText result;
    g_ascii_formatd(result.text, sizeof result.text, "%.15g", number);
    if (g_ascii_strtod(result.text, nullptr) != number)
        g_ascii_formatd(result.text, sizeof result.text, "%.17g", number);
    return result;
}
