#include "formats/gltf/gltf_meshes.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "formats/gltf/gltf_geometry.h"
#include "formats/importer/protocol_writer.h"
#include "scene/scene_builder.h"

bool gltf_meshes_init(GltfMeshes *meshes, GltfMaterials *materials, FILE *output) {
    GltfDocument *document = materials->document;
    uint32_t count = json_get_length(gltf_get_value(document, "meshes"));
    *meshes = (GltfMeshes){.buffers = materials->images->buffers,
                           .materials = materials,
                           .output = output,
                           .meshes = array_create_zeroed(count, sizeof(GltfMesh), document->error),
                           .deformers = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return meshes->meshes != nullptr;
}

void gltf_meshes_deinit(GltfMeshes *meshes) {
    free(meshes->meshes);
    g_clear_pointer(&meshes->deformers, g_array_unref);
}

static const GltfMaterial *get_material(const GltfMeshes *meshes, const JsonValue *primitive,
                                        const JsonValue *owner) {
    return gltf_materials_get(meshes->materials, json_get_member(owner, "material"),
                              json_find_path(primitive, "attributes/COLOR_0") != nullptr);
}

static const JsonValue *get_variant_mappings(const JsonValue *primitive) {
    return json_find_path(primitive, "extensions/KHR_materials_variants/mappings");
}

// Chooses the texture coordinates that the primitive's material and its variants need.
static bool select_materials(const GltfMeshes *meshes, GltfGeometryParams *params) {
    const JsonValue *primitive = params->primitive, *mappings = get_variant_mappings(primitive);
    const GltfMaterial *material = get_material(meshes, primitive, primitive);
    if (!material)
        return false;
    params->material = material->index;
    uint32_t *sets = memcpy(params->texcoord_sets, material->texcoord_sets, sizeof params->texcoord_sets);
    for (uint32_t i = 0; i < json_get_length(mappings); i++) {
        material = get_material(meshes, primitive, json_get_element(mappings, i));
        if (!material)
            return false;
        for (int set = 0; set < UV_SET_COUNT; set++) {
            uint32_t required_set = material->texcoord_sets[set];
            sets[set] = sets[set] == NO_INDEX ? required_set : sets[set];
            if (required_set != NO_INDEX && required_set != sets[set])
                scene_asset_add_warning(meshes->buffers->document->asset,
                                        "a material variant uses TEXCOORD_%u in place of TEXCOORD_%u",
                                        sets[set], required_set);
        }
    }
    for (uint32_t set = 0; set < UV_SET_COUNT; set++)
        sets[set] = sets[set] == NO_INDEX ? set : sets[set];
    return true;
}

static bool add_variant_mappings(const GltfMeshes *meshes, const JsonValue *primitive, uint32_t mesh) {
    GltfDocument *document = meshes->buffers->document;
    const JsonValue *mappings = get_variant_mappings(primitive);
    for (uint32_t i = 0; i < json_get_length(mappings); i++) {
        const JsonValue *variants = json_get_member(json_get_element(mappings, i), "variants");
        const GltfMaterial *material = get_material(meshes, primitive, json_get_element(mappings, i));
        if (!material)
            return false;
        for (uint32_t j = 0; j < json_get_length(variants); j++) {
            VariantMapping mapping = {.mesh = mesh, .material = material->index};
            bool ok = gltf_convert_index(document, json_get_element(variants, j), "variant",
                                         GLTF_VARIANTS_PATH, &mapping.variant)
                          ? scene_asset_append(document->asset, SCENE_ARRAY_VARIANT_MAPPINGS, &mapping, 1,
                                               document->error)
                          : gltf_convert_error_to_warning(document, "a variant mapping is skipped");
            if (!ok)
                return false;
        }
    }
    return true;
}

static bool convert_primitive(GltfMeshes *meshes, GltfMesh *entry, GltfGeometryParams params) {
    GltfDocument *document = meshes->buffers->document;
    SceneAsset *asset = document->asset;
    uint32_t index = asset->mesh_count;
    if (index == MAX_INSTANCE_COUNT)
        return FAIL(document->error, "the primitive count exceeds the maximum of %u", MAX_INSTANCE_COUNT);
    if (!select_materials(meshes, &params) || !gltf_read_geometry(meshes->buffers, &params))
        return false;
    if (asset->mesh_count == index)
        return true;
    Mesh *mesh = &asset->meshes[index];
    uint32_t deformer = mesh->deformer_vertices ? mesh->deformer : NO_INDEX;
    g_array_append_val(meshes->deformers, deformer);
    entry->mesh_count++;
    if (deformer != NO_INDEX)
        entry->morph_target_count =
            MAX(entry->morph_target_count, asset->deformers[deformer].morph_target_count);
    return add_variant_mappings(meshes, params.primitive, index) &&
           (!meshes->output || protocol_write_mesh(meshes->output, mesh) ||
            FAIL(document->error, "cannot send the mesh to the viewer"));
}

// Morph targets are large, so they are not read if their weights are always 0.
static bool is_morphed(const GltfDocument *document, const GltfMesh *entry, const JsonValue *json) {
    const JsonValue *weights = json_get_member(json, "weights");
    bool has_weights = entry->has_node_weights || json_get_length(gltf_get_value(document, "animations")) > 0;
    for (uint32_t i = 0; i < json_get_length(weights); i++)
        has_weights |= json_get_number(json_get_element(weights, i), 0) != 0;
    return has_weights;
}

bool gltf_meshes_convert(GltfMeshes *meshes, uint32_t index) {
    GltfDocument *document = meshes->buffers->document;
    GltfMesh *entry = &meshes->meshes[index];
    if (entry->is_converted)
        return true;
    entry->is_converted = true;
    entry->first_mesh = document->asset->mesh_count;
    const JsonValue *array = gltf_get_value(document, "meshes"), *json = json_get_element(array, index);
    const JsonValue *primitives = json_get_member(json, "primitives");
    GltfGeometryParams params = {.is_skinned = entry->is_skinned,
                                 .is_morphed = is_morphed(document, entry, json)};
    for (uint32_t i = 0; i < json_get_length(primitives); i++) {
        params.primitive = json_get_element(primitives, i);
        if (!convert_primitive(meshes, entry, params))
            return FAIL_IN(document->error, "meshes[%u].primitives[%u]: ", index, i);
    }
    return load_context_report_progress(
        document->context, PROGRESS_AFTER_READING * ++meshes->converted_count / json_get_length(array));
}
