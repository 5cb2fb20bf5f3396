// The triangles' edges, as depth-biased lines over the shaded surfaces.
#pragma once

#include "render/pass_context.h"

[[nodiscard]] bool edge_pass_record(const PassContext *context, RangeSpan ranges, Error *error);
