// Opaque and alpha-masked surfaces, and the opaque fragments of blended ones. It writes depth.
#pragma once

#include "render/pass_context.h"

[[nodiscard]] bool opaque_pass_record(const PassContext *context, RangeSpan ranges, Error *error);
