// Point clouds as text tables.
#pragma once

#include "formats/common/load_context.h"

[[nodiscard]] bool xyz_read(LoadContext *context);

// Leica's variant: a count line before each scan, and an intensity before the colour.
[[nodiscard]] bool pts_read(LoadContext *context);
