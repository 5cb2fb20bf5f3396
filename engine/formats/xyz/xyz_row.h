// Splits one line of a table into fields.
#pragma once

#include "formats/common/token.h"

constexpr int XYZ_MAX_FIELD_COUNT = 64; // later fields are ignored

// As a separator, any run of spaces and tabs.
constexpr char XYZ_WHITESPACE = ' ';

typedef struct XyzRow {
    Token fields[XYZ_MAX_FIELD_COUNT];  // without surrounding whitespace or quotes
    double values[XYZ_MAX_FIELD_COUNT]; // NaN for text
    bool is_number[XYZ_MAX_FIELD_COUNT];
    int field_count; // excludes trailing empty fields and a trailing comment
} XyzRow;

// Reads at most `max_field_count` fields of the line at `text`, which ends with a line break. Returns where
// it stopped.
const char *xyz_row_parse(XyzRow *row, const char *text, char separator, int max_field_count);

static inline bool xyz_row_has_number(const XyzRow *row, int field) {
    return field < row->field_count && row->is_number[field];
}

// The field is a number, or would be without its thousands separators.
bool xyz_row_resembles_number(const XyzRow *row, int field);

// The field has only digits.
bool xyz_row_has_unsigned_integer(const XyzRow *row, int field);

// A line that holds only the number of points that follow it.
bool xyz_row_is_count(const XyzRow *row);
