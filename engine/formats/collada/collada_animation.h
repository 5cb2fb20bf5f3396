// Converts animation to clips. A channel may drive any number in a node's list of transforms, so the list is
// evaluated at the keys of all its channels, and decomposed.
#pragma once

#include "formats/collada/collada_scene.h"

// Adds a clip for each <animation_clip>, or else one with every channel. The scene must have its nodes and
// morph weights.
[[nodiscard]] bool collada_convert_animation(ColladaScene *scene);
