// Converts skin and morph controllers. A deformer's vertices are its geometry's positions.
#pragma once

#include "formats/collada/collada_scene.h"

typedef struct ControllerSet {
    ColladaScene *scene;
    GHashTable *deformers; // from a <skin>, or a <morph> without one, to an index in the asset
    GArray *skins;         // where each of the asset's skins comes from
} ControllerSet;

void controller_set_init(ControllerSet *controllers, ColladaScene *scene);
void controller_set_deinit(ControllerSet *controllers);

// For an <instance_controller> at `attachment->node`, the latest instance of its parent: sets the
// attachment's skin and morph weights, and the deformer of its mesh. The geometry must be an indexed one.
[[nodiscard]] bool controller_set_attach(ControllerSet *controllers, XmlElement *element,
                                         MeshAttachment *attachment, uint32_t *deformer_index);

// Gives the joints their nodes, once the scene has all of those.
void controller_set_resolve_joints(const ControllerSet *controllers);
