// Attaches meshes to the scene's nodes, with their skins, morph weights and EXT_mesh_gpu_instancing copies.
#pragma once

#include "formats/gltf/gltf_meshes.h"
#include "formats/gltf/gltf_nodes.h"

[[nodiscard]] bool gltf_attach_meshes(GltfNodes *nodes, GltfMeshes *meshes);
