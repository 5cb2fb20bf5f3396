// The flags of every command that draws: --samples, --background, --detail, --style, --grid, --device and
// --shaders.
#pragma once

#include "render/renderer.h"

#include <argp.h>

typedef struct ImageOptions {
    View view_defaults;  // the fields that the flags set; read them through image_options_get_view
    bool has_background; // --background gave a colour
    const char *device;
    const char *shaders;
} ImageOptions;

// The flag value for each Detail and each ShadingMode, then nullptr.
extern const char *const detail_names[], *const style_names[];

// An argp child, whose input is an ImageOptions that starts as image_options_get_defaults().
extern const struct argp image_options_parser;

ImageOptions image_options_get_defaults(Detail detail);

// The --background colour, or else one that contrasts with `scene`, which may be nullptr. It samples the
// scene, so call it once for each model and not for each frame.
uint32_t image_options_get_background(const ImageOptions *options, const SceneState *scene);

// The view that the flags describe, with that background. The caller sets the pose, the up axis and the size.
View image_options_get_view(const ImageOptions *options, const SceneState *scene);

// Creates a renderer with the selected device and shaders. It sets `desc.device`.
[[nodiscard]] Renderer *image_options_create_renderer(const ImageOptions *options, RendererDesc desc,
                                                      Error *error);
