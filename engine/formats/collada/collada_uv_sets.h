#pragma once

#include "formats/collada/collada_document.h"

// A file numbers its sets of texture coordinates freely, and each instance binds them to its textures. This
// renumbers the geometry's sets as `instance` binds them: 0 is that of the material's diffuse texture, or
// else of its first one, and 1 is that of its other textures.
void collada_renumber_uv_sets(ColladaDocument *document, XmlElement *geometry, XmlElement *instance);
