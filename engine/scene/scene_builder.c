#include "scene/scene_builder.h"

#include "base/array.h"
#include "base/text.h"

#include <assert.h>
#include <glib.h>
#include <stdckdint.h>

static constexpr uint32_t MAX_WARNING_COUNT = 40;
static constexpr size_t MAX_WARNING_SIZE = 1000;

// The arrays' capacities are powers of two, so they need not be stored.
static size_t get_capacity(size_t count) {
    return count <= 1 ? count : (size_t)1 << g_bit_storage(count - 1);
}

static bool reserve_elements(void *address, size_t old_count, size_t new_count, size_t element_size,
                             Error *error) {
    return (old_count > 0 && new_count <= get_capacity(old_count)) ||
           array_resize(address, get_capacity(new_count), element_size, error);
}

static bool reserve_next_element(void *address, size_t count, size_t element_size, Error *error) {
    return reserve_elements(address, count, count + 1, element_size, error);
}

void *scene_asset_extend_array(SceneAsset *asset, SceneArray array, uint64_t count, Error *error) {
    const SceneArrayInfo *info = &SCENE_ARRAYS[array];
    uint32_t old_count, new_count;
    scene_asset_get_array(asset, array, &old_count);
    if (ckd_add(&new_count, old_count, count) || new_count > info->max_count) {
        error_set(error, "it has more than the maximum of %u %s", info->max_count, info->name);
        return nullptr;
    }
    if (!reserve_elements((char *)asset + info->pointer_offset, old_count, new_count, info->element_size,
                          error))
        return nullptr;
    memcpy((char *)asset + info->count_offset, &new_count, sizeof new_count);
    return (char *)scene_asset_get_array(asset, array, &new_count) + old_count * info->element_size;
}

bool scene_asset_append(SceneAsset *asset, SceneArray array, const void *elements, uint64_t count,
                        Error *error) {
    void *destination = scene_asset_extend_array(asset, array, count, error);
    if (destination && count > 0)
        memcpy(destination, elements, count * SCENE_ARRAYS[array].element_size);
    return destination != nullptr;
}

bool scene_asset_add_name(SceneAsset *asset, const char *name, uint32_t *offset, Error *error) {
    *offset = *name ? asset->names_size : 0;
    if (!*name)
        return true;
    g_autofree char *sanitized = text_sanitize(name, false);
    return scene_asset_append(asset, SCENE_ARRAY_NAMES, sanitized, strlen(sanitized) + 1, error);
}

SceneAsset *scene_asset_create(Error *error) {
    SceneAsset *asset = array_create_zeroed(1, sizeof *asset, error);
    if (asset && !scene_asset_append(asset, SCENE_ARRAY_NAMES, "", 1, error))
        g_clear_pointer(&asset, scene_asset_destroy);
    return asset;
}

bool scene_asset_add_mesh(SceneAsset *asset, Mesh *mesh, Error *error) {
    bool needs_normals = mesh->topology == TOPOLOGY_TRIANGLES && !mesh->normals;
    if (!mesh_compute_bounds(mesh, error) ||
        (needs_normals && !mesh_generate_normals(mesh, nullptr, error)) ||
        !reserve_next_element(&asset->meshes, asset->mesh_count, sizeof *mesh, error)) {
        mesh_deinit(mesh);
        return false;
    }
    asset->meshes[asset->mesh_count++] = *mesh;
    *mesh = (Mesh){};
    return true;
}

bool scene_asset_add_mesh_copy(SceneAsset *asset, const Mesh *mesh, Error *error) {
    Mesh copy = *mesh;
    copy.indices =
        mesh->indices ? array_duplicate(mesh->indices, mesh->index_count, sizeof(uint32_t), error) : nullptr;
    bool ok = copy.indices || !mesh->indices;
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
        const void *source = mesh_get_attribute(mesh, attribute);
        if (!source)
            continue;
        void *elements =
            array_duplicate(source, mesh->vertex_count, VERTEX_ATTRIBUTES[attribute].size, error);
        mesh_set_attribute(&copy, attribute, elements);
        ok = ok && elements;
    }
    ok = ok && scene_asset_add_mesh(asset, &copy, error);
    mesh_deinit(&copy);
    return ok;
}

bool scene_asset_add_node(SceneAsset *asset, const char *name, uint32_t parent, Affine3d transform,
                          Error *error) {
    assert(parent == NO_INDEX || parent < asset->node_count);
    SceneNode node = {.transform = transform, .parent = parent};
    return scene_asset_add_name(asset, name, &node.name_offset, error) &&
           scene_asset_append(asset, SCENE_ARRAY_NODES, &node, 1, error);
}

bool scene_asset_attach_mesh(SceneAsset *asset, uint32_t node, uint32_t mesh, Error *error) {
    assert(node < asset->node_count && mesh < asset->mesh_count);
    return scene_asset_append(asset, SCENE_ARRAY_ATTACHMENTS,
                              &(MeshAttachment){node, mesh, NO_INDEX, NO_INDEX}, 1, error);
}

bool scene_asset_add_material(SceneAsset *asset, Material material, Error *error) {
    if (!reserve_next_element(&asset->materials, asset->material_count, sizeof material, error))
        return false;
    asset->materials[asset->material_count++] = material;
    return true;
}

bool scene_asset_add_texture(SceneAsset *asset, Texture texture, Error *error) {
    if (!reserve_next_element(&asset->textures, asset->texture_count, sizeof texture, error)) {
        free(texture.texels);
        return false;
    }
    asset->textures[asset->texture_count++] = texture;
    return true;
}

bool scene_asset_add_dependency(SceneAsset *asset, const char *path, Error *error) {
    if (!reserve_next_element(&asset->dependencies, asset->dependency_count, sizeof(char *), error))
        return false;
    char *copy = array_duplicate(path, strlen(path) + 1, 1, error);
    if (copy)
        asset->dependencies[asset->dependency_count++] = copy;
    return copy != nullptr;
}

void scene_asset_add_warning(SceneAsset *asset, const char *format, ...) {
    if (asset->warning_count > MAX_WARNING_COUNT)
        return;
    char text[MAX_WARNING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments); // NOLINT(clang-analyzer-security.VAList): it does not model C23's va_start

    g_autofree char *sanitized = text_sanitize(text, false);
    for (uint32_t i = 0; i < asset->warning_count; i++)
        if (strcmp(asset->warnings[i], sanitized) == 0)
            return;
    asset->warnings = g_renew(char *, asset->warnings, asset->warning_count + 1);
    bool is_within_limit = asset->warning_count < MAX_WARNING_COUNT;
    asset->warnings[asset->warning_count++] =
        g_strdup(is_within_limit ? sanitized : "further warnings are omitted");
}
