#include "formats/gltf/gltf_importer.h"

#include "formats/gltf/gltf_animations.h"
#include "formats/gltf/gltf_attachments.h"
#include "formats/gltf/transmission_approximation.h"

bool import_gltf(LoadContext *context, FILE *output) {
    GltfDocument document;
    GltfBuffers buffers = {};
    GltfImages images = {};
    GltfMaterials materials = {};
    GltfMeshes meshes = {};
    GltfNodes nodes = {};
    GltfComponents cameras = {}, lights = {};
    context->asset->unit_meters = 1;
    bool ok = gltf_document_init(&document, context) && gltf_buffers_init(&buffers, &document) &&
              gltf_images_init(&images, &buffers) && gltf_materials_init(&materials, &images) &&
              gltf_meshes_init(&meshes, &materials, output) && gltf_nodes_init(&nodes, &document) &&
              gltf_attach_meshes(&nodes, &meshes) && gltf_read_cameras(&cameras, &nodes) &&
              gltf_read_lights(&lights, &nodes) &&
              gltf_read_animations(&buffers, &(GltfAnimatables){&nodes, &materials, &cameras, &lights}) &&
              gltf_images_decode(&images, has_transmission_textures(context->asset) ? nullptr : output) &&
              approximate_transmission(context->asset, context->error);
    free(lights.first_copies);
    free(cameras.first_copies);
    gltf_nodes_deinit(&nodes);
    gltf_meshes_deinit(&meshes);
    free(materials.materials);
    gltf_images_deinit(&images);
    gltf_buffers_deinit(&buffers);
    gltf_document_deinit(&document);
    return ok;
}
