// The row of column names that may precede a table of points.
#pragma once

#include "formats/xyz/xyz_layout.h"

// Sets `columns` and `has_header` if the line at `text` names X, Y and Z among `layout->column_count`
// columns. It may be a comment.
bool xyz_header_parse(XyzLayout *layout, const char *text);
