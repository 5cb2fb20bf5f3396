#pragma once

#include "formats/collada/collada_document.h"

// Adds the cameras and lights that a <node> instances, at the asset's `node`. assimp has no orthographic
// cameras, and misreads a vertical field of view without an aspect ratio.
[[nodiscard]] bool collada_add_components(const ColladaDocument *document, XmlElement *element,
                                          uint32_t node);
