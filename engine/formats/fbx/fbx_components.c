#include "formats/fbx/fbx_components.h"

#include "formats/common/light_conversion.h"
#include "scene/scene_builder.h"

// A camera looks along +X with +Y up, and a light shines along -Y.
static constexpr Affine3d CAMERA_AXES = {{{0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}};
static constexpr Affine3d LIGHT_AXES = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};

// Adds the child node as the asset's last.
static bool add_oriented_node(const FbxScene *scene, const char *model_name, Affine3d axes, uint32_t *node,
                              uint32_t *name_offset) {
    const LoadContext *context = scene->assimp.context;
    *node = context->asset->node_count;
    return scene_asset_add_node(context->asset, "", fbx_scene_find_node(scene, model_name), axes,
                                context->error) &&
           scene_asset_add_name(context->asset, model_name, name_offset, context->error);
}

static float get_positive_value(float value) {
    return value > 0 && value < INFINITY ? value : 0;
}

static bool add_camera(const FbxScene *scene, const struct aiCamera *source) {
    constexpr double ASSIMP_DEFAULT_FOV = G_PI / 180; // for a camera that states only a focal length
    const LoadContext *context = scene->assimp.context;
    if (!(source->mHorizontalFOV > 0 && source->mHorizontalFOV < G_PI &&
          get_positive_value(source->mAspect) > 0) ||
        fabs(source->mHorizontalFOV - ASSIMP_DEFAULT_FOV) < 1e-8)
        return true;
    SceneCamera camera = {.vertical_fov = 2 * atanf(tanf(source->mHorizontalFOV / 2) / source->mAspect),
                          .aspect_ratio = source->mAspect,
                          .near_plane = get_positive_value(source->mClipPlaneNear),
                          .far_plane = get_positive_value(source->mClipPlaneFar)};
    return add_oriented_node(scene, source->mName.data, CAMERA_AXES, &camera.node, &camera.name_offset) &&
           scene_asset_append(context->asset, SCENE_ARRAY_CAMERAS, &camera, 1, context->error);
}

static bool add_light(const FbxScene *scene, const struct aiLight *source) {
    const LoadContext *context = scene->assimp.context;
    LightType type = source->mType == aiLightSource_DIRECTIONAL ? LIGHT_DIRECTIONAL
                     : source->mType == aiLightSource_POINT     ? LIGHT_POINT
                     : source->mType == aiLightSource_SPOT      ? LIGHT_SPOT
                                                                : LIGHT_TYPE_COUNT;
    if (type == LIGHT_TYPE_COUNT)
        return true;
    struct aiColor3D color = source->mColorDiffuse;
    SceneLight light = convert_light(type, (double[]){color.r, color.g, color.b}, source->mAngleInnerCone,
                                     source->mAngleOuterCone);
    return add_oriented_node(scene, source->mName.data, LIGHT_AXES, &light.node, &light.name_offset) &&
           scene_asset_append(context->asset, SCENE_ARRAY_LIGHTS, &light, 1, context->error);
}

bool fbx_convert_components(const FbxScene *scene) {
    const struct aiScene *source = scene->assimp.scene;
    bool ok = true;
    for (unsigned i = 0; ok && i < source->mNumCameras; i++)
        ok = add_camera(scene, source->mCameras[i]);
    for (unsigned i = 0; ok && i < source->mNumLights; i++)
        ok = add_light(scene, source->mLights[i]);
    return ok;
}
