#pragma once

#include "scene/scene_state.h"

// Estimates, from a sample of the visible primitives, whether more of the model has a very dark base colour
// than a very light one, and enough of it to be lost against a dark background. Triangles count by area.
bool scene_is_mostly_dark(const SceneState *scene);
