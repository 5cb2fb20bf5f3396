#include "session/document.h"

#include "scene/fit.h"

#include <glib.h>

static constexpr uint64_t MAX_BOUNDS_SAMPLE_COUNT = 64;
static constexpr uint64_t MIN_BOUNDS_SAMPLE_COUNT = 2;
static constexpr uint64_t MAX_BOUNDS_SAMPLING_COST = 1 << 21; // in vertices and nodes, over all samples

struct Document {
    SceneState *scene;
    PlaybackState playback_state;
    double clip_time; // SceneState.time lags it until document_update_pose
    Aabb3d rest_bounds, clip_bounds;
    Raycaster *raycaster;
    FitGeometry fit_geometry;
    uint64_t fit_geometry_version; // the SceneState.version that it was computed for, or 0
};

Document *document_create(SceneState *scene, Error *error) {
    Document *document = g_new(Document, 1);
    *document = (Document){.scene = scene,
                           .playback_state = {TIMELINE_AT_REST, NO_INDEX},
                           .rest_bounds = {scene->min, scene->max},
                           .clip_bounds = {scene->min, scene->max},
                           .raycaster = raycaster_create(scene, error)};
    if (!document->raycaster)
        g_clear_pointer(&document, document_destroy);
    return document;
}

void document_destroy(Document *document) {
    if (!document)
        return;
    raycaster_destroy(document->raycaster);
    scene_state_destroy(document->scene);
    g_free(document);
}

const SceneState *document_get_scene(const Document *document) {
    return document->scene;
}

// ---- Visibility and playback ----

static uint64_t get_bounds_sample_count(const SceneState *scene) {
    uint64_t sample_cost = scene->asset->node_count;
    for (uint32_t i = 0; i < scene->deformed_mesh_count; i++)
        sample_cost += scene->deformed_meshes[i].mesh.vertex_count;
    return CLAMP(MAX_BOUNDS_SAMPLING_COST / sample_cost, MIN_BOUNDS_SAMPLE_COUNT, MAX_BOUNDS_SAMPLE_COUNT);
}

// Applies the scene's pending changes, and poses it at the document's time. On the way it
// samples the clip, which grows the scene's bounds to those of the whole motion.
static bool start_clip(Document *document, Error *error) {
    SceneState *scene = document->scene;
    const Timeline *timeline = &document->playback_state.timeline;
    if (!scene_state_set_clip(scene, timeline->clip, 0, error))
        return false;
    scene_state_update(scene);
    uint64_t sample_count = get_bounds_sample_count(scene);
    for (uint64_t i = 1; i <= sample_count; i++)
        scene_state_animate(scene, timeline->duration * (double)i / (double)sample_count);
    document->clip_bounds = (Aabb3d){scene->min, scene->max};
    scene_state_animate(scene, document->clip_time);
    return true;
}

bool document_set_visibility(Document *document, const VisibilityRule *rules, size_t rule_count,
                             Error *error) {
    SceneState *scene = document->scene;
    if (!scene_state_set_clip(scene, NO_INDEX, 0, error) ||
        !visibility_apply(scene, rules, rule_count, error))
        return false;
    document->rest_bounds = (Aabb3d){scene->min, scene->max};
    return start_clip(document, error);
}

const PlaybackState *document_get_playback_state(const Document *document) {
    return &document->playback_state;
}

bool document_set_playback_state(Document *document, const PlaybackState *state, double run_time,
                                 Error *error) {
    bool changes_variant = state->variant != document->playback_state.variant;
    if (changes_variant && !scene_state_set_variant(document->scene, state->variant, error))
        return false;
    document->playback_state = *state;
    document_advance(document, run_time);
    if (changes_variant || state->timeline.clip != document->scene->clip)
        return start_clip(document, error);
    document_update_pose(document);
    return true;
}

void document_advance(Document *document, double run_time) {
    document->clip_time = timeline_get_clip_time(&document->playback_state.timeline, run_time);
}

void document_update_pose(Document *document) {
    scene_state_animate(document->scene, document->clip_time);
}

// ---- Queries ----

void document_build_bvh(Document *document, bool wait) {
    document_update_pose(document);
    raycaster_update(document->raycaster);
    if (wait)
        raycaster_wait_for_bvh(document->raycaster);
    else
        raycaster_start_bvh_build(document->raycaster);
}

bool document_cast_ray(Document *document, Ray ray, RayHit *hit) {
    document_build_bvh(document, false); // it also refits, so a frame without a ray pays for no refit
    return raycaster_cast(document->raycaster, ray, hit);
}

tripod_scene document_get_bounds(const Document *document, bool z_up) {
    return (tripod_scene){document->clip_bounds.min, document->clip_bounds.max, z_up};
}

tripod_scene document_get_rest_bounds(const Document *document) {
    return (tripod_scene){.min = document->rest_bounds.min, .max = document->rest_bounds.max};
}

tripod_scene document_get_inlier_bounds(Document *document, bool z_up) {
    document_update_pose(document);
    if (document->fit_geometry_version != document->scene->version) {
        document->fit_geometry = fit_geometry_compute(document->scene);
        document->fit_geometry_version = document->scene->version;
    }
    return (tripod_scene){document->fit_geometry.bounds.min, document->fit_geometry.bounds.max, z_up};
}

void document_fit_pose(Document *document, tripod_pose *pose, const tripod_vec3 *target, double aspect) {
    tripod_scene bounds = document_get_inlier_bounds(document, false); // fitting ignores the up axis
    tripod_pose_fit_shape(pose, &bounds,
                          &(tripod_shape){&document->fit_geometry, fit_geometry_find_extreme_point}, target,
                          aspect);
}
