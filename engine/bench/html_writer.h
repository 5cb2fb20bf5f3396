// Escaped output and the page template, for the HTML report and its charts.
#pragma once

#include <stdio.h>

// report.css defines the classes color-0 to color-7. Each sets the variable --color.
constexpr size_t HTML_COLOR_COUNT = 8;

// Like fprintf, but escapes each argument, so that names from users and files cannot become markup.
[[gnu::format(printf, 2, 3)]] void html_printf(FILE *stream, const char *format, ...);

// Everything up to and including <main>, and everything from </main>.
void html_begin_page(FILE *stream, const char *title);
void html_end_page(FILE *stream);
