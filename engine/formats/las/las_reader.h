// ASPRS LAS, the exchange format of lidar point clouds.
#pragma once

#include "formats/common/load_context.h"

[[nodiscard]] bool las_read(LoadContext *context);
