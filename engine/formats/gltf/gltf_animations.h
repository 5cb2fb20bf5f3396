// Converts each animation to a clip. An invalid channel is skipped, with a warning.
#pragma once

#include "formats/gltf/gltf_channel_target.h"

[[nodiscard]] bool gltf_read_animations(GltfBuffers *buffers, const GltfAnimatables *animatables);
