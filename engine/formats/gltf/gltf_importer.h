// Reads glTF 2.0, as JSON or GLB.
#pragma once

#include "formats/common/load_context.h"

#include <stdio.h>

// Fills the context's empty asset from its source. A texture that failed to decode has no texels.
//
// Unless `output` is nullptr, meshes and textures are written to it as soon as they are complete, as in
// protocol_writer.h. So the viewer receives one while the next is read, and the importer never holds them
// all.
[[nodiscard]] bool import_gltf(LoadContext *context, FILE *output);
