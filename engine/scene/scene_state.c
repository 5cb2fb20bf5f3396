#include "scene/scene_state.h"

#include "base/array.h"
#include "scene/asset_validation.h"
#include "scene/bounds.h"
#include "scene/clip_playback.h"
#include "scene/scene_deformation.h"

#include <assert.h>
#include <glib.h>

// ---- Propagation ----

// The parent must be up to date.
static void update_node(SceneState *scene, uint32_t index) {
    NodeState *node = &scene->nodes[index];
    uint32_t parent = scene->asset->nodes[index].parent;
    bool is_root = parent == NO_INDEX;
    node->world_transform =
        is_root ? node->local_transform
                : affine_multiply(&scene->nodes[parent].world_transform, node->local_transform);
    node->visible = !node->hidden && !node->hidden_by_file && (is_root || scene->nodes[parent].visible);
}

static void update_instance(SceneState *scene, uint32_t index) {
    const SceneAsset *asset = scene->asset;
    const MeshAttachment *attachment = &asset->attachments[index];
    const NodeState *node = &scene->nodes[attachment->node];
    MeshInstance *instance = &scene->instances[index];
    instance->transform =
        attachment->skin == NO_INDEX
            ? affine_translate(&node->world_transform, asset->meshes[attachment->mesh].origin)
            : scene_deformation_compute_skin_transform(scene, index);
    bool is_valid = affine_is_finite(&instance->transform) &&
                    (instance->mesh < asset->mesh_count ||
                     scene->deformed_meshes[instance->mesh - asset->mesh_count].is_valid);
    if (!is_valid)
        instance->transform = AFFINE_IDENTITY;
    scene->visible_instance_count -= instance->visible;
    instance->visible = node->visible && !node->meshes_hidden && is_valid;
    scene->visible_instance_count += instance->visible;
    instance->version = scene->version;
}

// Parents precede their children, so one pass suffices. Returns whether any node is dirty.
static bool update_dirty_nodes(SceneState *scene) {
    bool has_changed = false;
    for (uint32_t i = 0; i < scene->asset->node_count; i++) {
        uint32_t parent = scene->asset->nodes[i].parent;
        scene->nodes[i].dirty |= parent != NO_INDEX && scene->nodes[parent].dirty;
        if (scene->nodes[i].dirty)
            update_node(scene, i);
        has_changed |= scene->nodes[i].dirty;
    }
    return has_changed;
}

static void set_bounds(SceneState *scene, Aabb3d bounds) {
    scene->min = bounds.min;
    scene->max = bounds.max;
}

void scene_state_update(SceneState *scene) {
    if (update_dirty_nodes(scene)) {
        scene->version++;
        for (uint32_t i = 0; i < scene->deformed_mesh_count; i++)
            scene_deformation_update(scene, i);
        for (uint32_t i = 0; i < scene->instance_count; i++)
            if (scene->nodes[scene->instances[i].node].dirty ||
                scene->instances[i].mesh >= scene->asset->mesh_count)
                update_instance(scene, i);
        for (uint32_t i = 0; i < scene->asset->node_count; i++)
            scene->nodes[i].dirty = false;
    } else if (scene->has_tight_bounds) {
        return;
    } else {
        scene->version++;
    }
    if (scene->visible_instance_count > 0)
        set_bounds(scene, instance_geometry_compute_bounds(&(InstanceGeometry){scene, nullptr}));
    scene->has_tight_bounds = true;
}

void scene_state_animate(SceneState *scene, double time) {
    ClipPlayback *playback = scene->playback;
    if (!playback || time == scene->time)
        return;
    scene->time = time;
    clip_playback_sample(playback, scene, time, ++scene->version);
    for (uint32_t i = 0; i < playback->nodes.count; i++)
        update_node(scene, playback->nodes.indices[i]);
    for (uint32_t i = 0; i < playback->deformed_meshes.count; i++)
        scene_deformation_update(scene, playback->deformed_meshes.indices[i]);
    Aabb3d bounds = {scene->min, scene->max};
    for (uint32_t i = 0; i < playback->instances.count; i++) {
        update_instance(scene, playback->instances.indices[i]);
        const MeshInstance *instance = &scene->instances[playback->instances.indices[i]];
        const Mesh *mesh = scene_state_get_mesh(scene, instance);
        if (instance->visible)
            bounds = aabb3d_merge(bounds, aabb_transform((Aabb){mesh->min, mesh->max}, &instance->transform));
    }
    set_bounds(scene, bounds);
    scene->has_tight_bounds = false;
}

// ---- Setters ----

void scene_state_set_node_hidden(SceneState *scene, uint32_t node, bool hidden) {
    assert(node < scene->asset->node_count);
    scene->nodes[node].dirty |= scene->nodes[node].hidden != hidden;
    scene->nodes[node].hidden = hidden;
}

void scene_state_set_node_meshes_hidden(SceneState *scene, uint32_t node, bool hidden) {
    assert(node < scene->asset->node_count);
    scene->nodes[node].dirty |= scene->nodes[node].meshes_hidden != hidden;
    scene->nodes[node].meshes_hidden = hidden;
}

void scene_state_set_node_transform(SceneState *scene, uint32_t node, Affine3d local_transform) {
    assert(node < scene->asset->node_count);
    scene->nodes[node].local_transform = local_transform;
    scene->nodes[node].dirty = true;
}

bool scene_state_set_variant(SceneState *scene, uint32_t variant, Error *error) {
    const SceneAsset *asset = scene->asset;
    g_autofree uint32_t *materials = array_create(asset->mesh_count, sizeof *materials, error);
    if (!materials)
        return false;
    for (uint32_t i = 0; i < asset->mesh_count; i++)
        materials[i] = asset->meshes[i].material;
    for (uint32_t i = 0; i < asset->variant_mapping_count; i++)
        if (asset->variant_mappings[i].variant == variant)
            materials[asset->variant_mappings[i].mesh] = asset->variant_mappings[i].material;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        MeshInstance *instance = &scene->instances[i];
        scene->nodes[instance->node].dirty |= instance->material != materials[asset->attachments[i].mesh];
        instance->material = materials[asset->attachments[i].mesh];
    }
    return true;
}

// A clip that moves no node still changes the scene, so a root is always marked.
static void mark_animated_nodes(SceneState *scene) {
    scene->nodes[0].dirty = true;
    for (uint32_t i = 0; i < scene->playback->nodes.count; i++)
        scene->nodes[scene->playback->nodes.indices[i]].dirty = true;
}

bool scene_state_set_clip(SceneState *scene, uint32_t clip, double time, Error *error) {
    assert(clip == NO_INDEX || clip < scene->asset->clip_count);
    ClipPlayback *playback = clip == NO_INDEX ? nullptr : clip_playback_create(scene, clip, error);
    if (clip != NO_INDEX && !playback)
        return false;
    if (scene->playback) {
        clip_playback_restore(scene->playback, scene, scene->version + 1);
        mark_animated_nodes(scene);
        clip_playback_destroy(scene->playback);
    }
    scene->playback = playback;
    scene->clip = clip;
    scene->time = time;
    if (playback) {
        clip_playback_sample(playback, scene, time, scene->version + 1);
        mark_animated_nodes(scene);
    }
    return true;
}

// ---- Lifetime ----

static bool allocate_arrays(SceneState *scene, Error *error) {
    const SceneAsset *asset = scene->asset;
    scene->nodes = array_create(asset->node_count, sizeof *scene->nodes, error);
    scene->instances = array_create(asset->attachment_count, sizeof *scene->instances, error);
    scene->materials = array_duplicate(asset->materials, asset->material_count, sizeof(Material), error);
    scene->material_versions = array_create_zeroed(asset->material_count, sizeof(uint64_t), error);
    scene->cameras = array_duplicate(asset->cameras, asset->camera_count, sizeof(SceneCamera), error);
    scene->lights = array_duplicate(asset->lights, asset->light_count, sizeof(SceneLight), error);
    scene->morph_weights =
        array_duplicate(asset->morph_weights, asset->morph_weight_count, sizeof(float), error);
    return scene->nodes && scene->instances && scene->materials && scene->material_versions &&
           scene->cameras && scene->lights && scene->morph_weights;
}

static bool initialize_state(SceneState *scene, SceneAsset *asset, Error *error) {
    if (asset->attachment_count == 0)
        return FAIL(error, "there is nothing to draw: it has no triangles, lines or points");
    if (!scene_asset_validate(asset, error) || !allocate_arrays(scene, error))
        return false;
    for (uint32_t i = 0; i < asset->node_count; i++)
        scene->nodes[i] = (NodeState){.local_transform = asset->nodes[i].transform, .dirty = true};
    for (uint32_t i = 0; i < asset->attachment_count; i++) {
        const MeshAttachment *attachment = &asset->attachments[i];
        scene->instances[i] = (MeshInstance){.mesh = attachment->mesh,
                                             .material = asset->meshes[attachment->mesh].material,
                                             .node = attachment->node};
    }
    scene->instance_count = asset->attachment_count;
    if (!scene_deformation_init(scene, asset, error))
        return false;

    // The file's invisible nodes are hidden afterwards, so that there are bounds even if that hides
    // everything.
    scene_state_update(scene);
    if (scene->visible_instance_count < scene->instance_count ||
        !isfinite(tripod_vec3_length(scene->min) + tripod_vec3_length(scene->max)))
        return FAIL(error, "a node's transform gives coordinates that are not finite numbers");
    for (uint32_t i = 0; i < asset->invisible_node_count; i++)
        scene->nodes[asset->invisible_nodes[i]].hidden_by_file =
            scene->nodes[asset->invisible_nodes[i]].dirty = true;
    if (asset->invisible_node_count > 0)
        scene_state_update(scene);
    return asset->clip_count > 0 || scene->deformed_mesh_count == 0 ||
           scene_deformation_bake(scene, asset, error);
}

SceneState *scene_state_create(SceneAsset *asset, Error *error) {
    SceneState *scene = array_create(1, sizeof *scene, error);
    if (!scene) {
        scene_asset_destroy(asset);
        return nullptr;
    }
    *scene = (SceneState){.asset = asset, .clip = NO_INDEX};
    if (!initialize_state(scene, asset, error))
        g_clear_pointer(&scene, scene_state_destroy);
    return scene;
}

void scene_state_destroy(SceneState *scene) {
    if (!scene)
        return;
    clip_playback_destroy(scene->playback);
    scene_deformation_deinit(scene);
    scene_asset_destroy((SceneAsset *)scene->asset);
    free(scene->nodes);
    free(scene->instances);
    free(scene->materials);
    free(scene->material_versions);
    free(scene->cameras);
    free(scene->lights);
    free(scene->morph_weights);
    free(scene);
}
