// The length unit of a LAS file, from its coordinate reference system: GeoTIFF keys or well-known text.
#pragma once

#include "formats/common/load_context.h"
#include "formats/las/las_header.h"

// Sets the asset's unit_meters if the records give a linear unit, and warns if the coordinates are angles.
// Corrupt records are ignored.
[[nodiscard]] bool las_read_unit(LoadContext *context, const LasHeader *header);
