#include "formats/xyz/xyz_row.h"

#include "formats/common/number_parser.h"

#include <glib.h>
#include <math.h>

static inline const char *skip_padding(const char *cursor, char separator) {
    while (!is_token_byte(*cursor) && !is_line_break(*cursor) &&
           (separator == XYZ_WHITESPACE || *cursor != separator))
        cursor++;
    return cursor;
}

static inline bool is_field_end(char byte, char separator) {
    return byte == separator || is_line_break(byte) || (separator == XYZ_WHITESPACE && !is_token_byte(byte));
}

static bool is_spreadsheet_error(const char *text) {
    static const char *const ERRORS[] = {"#N/A", "#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"};
    for (size_t i = 0; i < G_N_ELEMENTS(ERRORS); i++)
        if (strncmp(text, ERRORS[i], strlen(ERRORS[i])) == 0)
            return true;
    return false;
}

// The slow path: a quoted or empty field, or text. Returns the end of the field.
static const char *parse_other_field(XyzRow *row, int field, const char *start, char separator) {
    bool is_quoted = *start == '"';
    const char *end = start += is_quoted;
    while (is_quoted ? *end != '"' && !is_line_break(*end) : !is_field_end(*end, separator))
        end++;
    const char *field_end = end;
    while (!is_field_end(*field_end, separator))
        field_end++;
    while (start < end && !is_token_byte(*start))
        start++;
    while (end > start && !is_token_byte(end[-1]))
        end--;
    row->fields[field] = (Token){start, (size_t)(end - start)};
    row->is_number[field] = is_quoted && parse_delimited_number(start, '"', &row->values[field]) == end;
    if (!row->is_number[field])
        row->values[field] = NAN;
    return field_end;
}

const char *xyz_row_parse(XyzRow *row, const char *text, char separator, int max_field_count) {
    const char *cursor = skip_padding(text, separator);
    row->field_count = 0;
    for (int field = 0; field < max_field_count && !is_line_break(*cursor); field++) {
        const char *end = parse_delimited_number(cursor, separator, &row->values[field]);
        const char *next = end ? skip_padding(end, separator) : nullptr;
        if (end && (separator == XYZ_WHITESPACE || is_field_end(*next, separator) || *next == '#')) {
            row->fields[field] = (Token){cursor, (size_t)(end - cursor)};
            row->is_number[field] = true;
        } else if (*cursor != separator && is_comment_start(cursor) && !is_spreadsheet_error(cursor)) {
            break;
        } else {
            next = skip_padding(parse_other_field(row, field, cursor, separator), separator);
        }
        if (row->fields[field].length > 0)
            row->field_count = field + 1;
        cursor = *next == separator ? skip_padding(next + 1, separator) : next;
    }
    return cursor;
}

bool xyz_row_resembles_number(const XyzRow *row, int field) {
    if (field >= row->field_count || row->is_number[field])
        return field < row->field_count;
    Token token = row->fields[field];
    size_t sign_length = *token.start == '-' || *token.start == '+';
    return token.length > sign_length && is_decimal_digit(token.start[sign_length]) &&
           sign_length + strspn(token.start + sign_length, "0123456789.,' \u00A0\u202F\u2019") >=
               token.length;
}

bool xyz_row_has_unsigned_integer(const XyzRow *row, int field) {
    return xyz_row_has_number(row, field) &&
           strspn(row->fields[field].start, "0123456789") == row->fields[field].length;
}

bool xyz_row_is_count(const XyzRow *row) {
    return row->field_count == 1 && xyz_row_has_unsigned_integer(row, 0) && row->values[0] < 1e12;
}
