// Runs tripod-import, the process that contains assimp and the image decoders. A crash or an infinite loop in
// them ends only that process, and the viewer does not pay for loading their libraries.
#pragma once

#include "formats/common/image_list.h"

// Adds the requested model to the context's asset. `extension` names the format.
[[nodiscard]] bool importer_read_model(LoadContext *context, const char *extension);

// Adds the images to the asset as textures, in order. Only cancellation fails; other errors are warnings.
[[nodiscard]] bool importer_decode_images(LoadContext *context, const ImageList *images);
