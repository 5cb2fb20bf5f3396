// Autodesk 3DS, through assimp.
#pragma once

#include "formats/assimp/assimp_import.h"

// Adds the model to the context's asset, and its images to `import->images`.
[[nodiscard]] bool import_3ds(AssimpImport *import);
