#pragma once

#include "formats/3mf/3mf_materials.h"
#include "formats/3mf/3mf_model.h"

// Adds the triangles [first_triangle, end_triangle) of an object to the asset, as one mesh for each material.
[[nodiscard]] bool convert_3mf_triangles(MaterialCache *materials, const ModelPart *part,
                                         const ModelObject *object, size_t first_triangle,
                                         size_t end_triangle);
