#include "bench/html_writer.h"

#include <glib.h>

static const char style_sheet[] = {
#embed "report.css" suffix(, '\0')
};

void html_printf(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(text, stream);
}

void html_begin_page(FILE *stream, const char *title) {
    html_printf(stream,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
                "<title>%s &middot; tripod</title>\n",
                title);
    fprintf(stream, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style_sheet);
}

void html_end_page(FILE *stream) {
    fputs("</main>\n</body>\n</html>\n", stream);
}
