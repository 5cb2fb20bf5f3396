// Relates a Collada document to the asset that is made from assimp's reading of it.
#pragma once

#include "formats/collada/collada_document.h"

typedef struct ColladaScene {
    ColladaDocument document;
    uint64_t expanded_node_count;
    bool has_distant_coordinates;   // so the transforms need doubles
    GHashTable *indexed_geometries; // the set of those for which assimp reads indices instead of positions
    GHashTable *node_instances;     // from a <node> to a GArray of the asset's nodes
    GHashTable *morph_weights;      // from a morph controller's <source> of weights to a MorphWeightRange
} ColladaScene;

// In SceneAsset.morph_weights.
typedef struct MorphWeightRange {
    uint32_t first, count;
} MorphWeightRange;

// What an <instance_geometry> or <instance_controller> draws. Any of these may be nullptr.
typedef struct GeometryInstance {
    XmlElement *geometry, *morph, *skin;
} GeometryInstance;

// Scans the context's source, edits the document for assimp, and records the unit and the images as
// dependencies. Call collada_scene_deinit even after a failure.
[[nodiscard]] bool collada_scene_init(ColladaScene *scene, LoadContext *context);
void collada_scene_deinit(ColladaScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColladaScene, collada_scene_deinit)

// For any other element, the geometry is nullptr.
GeometryInstance collada_resolve_instance(const ColladaDocument *document, const XmlElement *instance);

void collada_scene_add_node_instance(ColladaScene *scene, XmlElement *element, uint32_t node);

// The asset's nodes for a <node>, in ascending order. There are none for nullptr.
const uint32_t *collada_scene_get_node_instances(const ColladaScene *scene, const XmlElement *element,
                                                 uint32_t *count);
