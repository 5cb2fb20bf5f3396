#include "formats/xyz/xyz_header.h"

#include "formats/xyz/xyz_row.h"

static constexpr size_t MAX_NAME_LENGTH = 31;

// Ignores case, punctuation, a unit in brackets and a few qualifiers. Returns XYZ_SEMANTIC_COUNT for an
// unknown name.
static uint32_t find_semantic(Token field) {
    static const char *const NAMES[XYZ_SEMANTIC_COUNT][10] = {
        {"x", "e", "east", "easting", "xm", "lon", "longitude"},
        {"y", "n", "north", "northing", "ym", "lat", "latitude"},
        {"z", "h", "height", "elevation", "zm", "elev", "alt", "altitude"},
        {"r", "red", "rf"},
        {"g", "green", "gf"},
        {"b", "blue", "bf"},
        {"nx", "normalx", "xn"},
        {"ny", "normaly", "yn"},
        {"nz", "normalz", "zn"},
        {"i", "intensity", "reflectance", "amplitude"}};
    static const char *const QUALIFIERS[] = {"position", "pos",   "points", "point", "coordinate",
                                             "coord",    "color", "colour", "scalar"};
    char name[MAX_NAME_LENGTH + 1];
    size_t length = 0;
    for (size_t i = 0; i < field.length && length < MAX_NAME_LENGTH && !strchr("([", field.start[i]); i++)
        if (g_ascii_isalnum(field.start[i]))
            name[length++] = g_ascii_tolower(field.start[i]);
    name[length] = '\0';
    Token token = {name, length};
    for (size_t i = 0; token.length == length && i < G_N_ELEMENTS(QUALIFIERS); i++) {
        if (g_str_has_prefix(name, QUALIFIERS[i]))
            token.start += strlen(QUALIFIERS[i]);
        if (token.start != name || g_str_has_suffix(name, QUALIFIERS[i]))
            token.length -= strlen(QUALIFIERS[i]);
    }
    uint32_t semantic = 0;
    while (semantic < XYZ_SEMANTIC_COUNT && !token_equals_any(token, NAMES[semantic]))
        semantic++;
    return semantic;
}

static bool parse_names(XyzLayout *layout, const char *text, char separator) {
    XyzRow row;
    xyz_row_parse(&row, text, separator, XYZ_MAX_FIELD_COUNT);
    int columns[XYZ_SEMANTIC_COUNT + 1], column_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        columns[i] = XYZ_NO_COLUMN;
    for (int field = 0; field < row.field_count; field++) {
        if (separator == XYZ_WHITESPACE && strchr("([", *row.fields[field].start)) // a unit, as in "X [m]"
            continue;
        int *column = &columns[find_semantic(row.fields[field])];
        *column = *column == XYZ_NO_COLUMN ? column_count : *column;
        column_count++;
    }
    for (int first = 0; first < (int)XYZ_INTENSITY; first += 3)
        if (MIN(columns[first], MIN(columns[first + 1], columns[first + 2])) == XYZ_NO_COLUMN)
            columns[first] = columns[first + 1] = columns[first + 2] = XYZ_NO_COLUMN;
    // With whitespace, a surplus name may be half of one that has a space, which would shift the columns.
    bool has_all_columns = separator == XYZ_WHITESPACE ? column_count == layout->column_count
                                                       : column_count >= layout->column_count;
    if (columns[XYZ_POSITION] == XYZ_NO_COLUMN || !has_all_columns)
        return false;
    memcpy(layout->columns, columns, sizeof layout->columns);
    layout->column_count = column_count;
    layout->has_header = true;
    return true;
}

bool xyz_header_parse(XyzLayout *layout, const char *text) {
    if (*text != layout->separator)
        text += strspn(text, "#/%; ");
    return parse_names(layout, text, layout->separator) || parse_names(layout, text, '\t') ||
           parse_names(layout, text, ',') || parse_names(layout, text, XYZ_WHITESPACE);
}
