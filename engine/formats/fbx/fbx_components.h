#pragma once

#include "formats/fbx/fbx_scene.h"

// Adds the cameras and lights. Each gets an unnamed child of its model, which turns FBX's axes into the
// scene's.
[[nodiscard]] bool fbx_convert_components(const FbxScene *scene);
