#pragma once

#include "formats/fbx/fbx_scene.h"

// Adds a clip for each animation stack. The asset must have its nodes and attachments.
[[nodiscard]] bool fbx_convert_animation(const FbxScene *scene);
