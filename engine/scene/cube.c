#include "scene/scene_builder.h"

#include <glib.h>

static bool add_cube(SceneAsset *asset, Error *error) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (vec3s){{i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1}};
    uint32_t faces[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    uint32_t edges[] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};

    Material face_material = material_get_default(), edge_material = material_get_default();
    memcpy(face_material.base_color, (float[]){0.9f, 0.25f, 0.02f}, sizeof(float[3]));
    face_material.double_sided = false;
    memcpy(edge_material.base_color, (float[]){0.418f, 1, 0.028f}, sizeof(float[3]));
    edge_material.unlit = true;

    const Material materials[] = {face_material, edge_material};
    Mesh meshes[] = {
        {.topology = TOPOLOGY_TRIANGLES, .indices = faces, .index_count = G_N_ELEMENTS(faces)},
        {.topology = TOPOLOGY_LINES, .indices = edges, .index_count = G_N_ELEMENTS(edges)},
    };
    for (uint32_t i = 0; i < G_N_ELEMENTS(meshes); i++) {
        meshes[i].material = i;
        meshes[i].positions = corners;
        meshes[i].vertex_count = G_N_ELEMENTS(corners);
        if (!scene_asset_add_material(asset, materials[i], error) ||
            !scene_asset_add_mesh_copy(asset, &meshes[i], error) ||
            !scene_asset_add_node(asset, i == 0 ? "faces" : "edges", NO_INDEX, AFFINE_IDENTITY, error) ||
            !scene_asset_attach_mesh(asset, i, i, error))
            return false;
    }
    asset->is_default_cube = true;
    return true;
}

SceneState *scene_state_create_cube(Error *error) {
    SceneAsset *asset = scene_asset_create(error);
    if (asset && add_cube(asset, error))
        return scene_state_create(asset, error);
    scene_asset_destroy(asset);
    return nullptr;
}
