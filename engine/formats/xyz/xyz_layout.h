// XYZ and PTS have no specification: they are tables of points as scanners, scripts and spreadsheets save
// them. This infers the separator and the meaning of the columns from a header row or a sample of the lines.
#pragma once

#include "formats/common/load_context.h"

constexpr int XYZ_NO_COLUMN = -1;

// Triples start at multiples of three.
typedef enum XyzSemantic : uint32_t {
    XYZ_POSITION = 0,
    XYZ_COLOR = 3,
    XYZ_NORMAL = 6,
    XYZ_INTENSITY = 9,
    XYZ_SEMANTIC_COUNT
} XyzSemantic;

typedef struct XyzLayout {
    char separator;
    int columns[XYZ_SEMANTIC_COUNT]; // 0-based, or XYZ_NO_COLUMN; a triple is present or absent as a whole
    int column_count;                // of a complete row
    bool has_header;                 // it names the columns, so an incomplete row is still unambiguous
    double max_color_value;
    uint64_t data_offset;    // of the first point, after any titles
    uint64_t declared_count; // the sum of the count lines before that
} XyzLayout;

// The context's source is UTF-8. `is_pts` selects that format's conventions where the values are ambiguous.
[[nodiscard]] bool xyz_layout_infer(XyzLayout *layout, LoadContext *context, bool is_pts);
