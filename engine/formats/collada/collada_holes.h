#pragma once

#include "formats/collada/collada_document.h"

// assimp ignores the holes of a <ph>, so each becomes a <p> in which a doubled edge joins every hole to the
// outline.
[[nodiscard]] bool collada_bridge_holes(ColladaDocument *document, XmlElement *geometry);
