// The ground grid. It comes first and does not write depth, so it never occludes the model.
#pragma once

#include "render/pass_context.h"

[[nodiscard]] bool grid_pass_record(const PassContext *context, Error *error);
