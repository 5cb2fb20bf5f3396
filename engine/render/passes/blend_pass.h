// Alpha-blended surfaces, back to front. It tests depth and does not write it.
#pragma once

#include "render/pass_context.h"

[[nodiscard]] bool blend_pass_record(const PassContext *context, RangeSpan ranges, Error *error);
