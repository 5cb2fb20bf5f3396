// The <node> elements of a Collada file. assimp copies a node for each of its instances, recurses without a
// limit, names nodes by their id, and rounds their transforms to floats.
#pragma once

#include "formats/collada/collada_document.h"

// Checks the node limits, and gives each node a unique id. `*expanded_count` counts every instance.
[[nodiscard]] bool collada_prepare_nodes(ColladaDocument *document, uint64_t *expanded_count);

constexpr size_t TRANSFORM_VALUE_COUNT = 16;

// Whether the element is a <matrix>, <translate>, <rotate>, <scale> or <lookat>.
bool collada_is_transform(const XmlElement *element);

// The transform that such an element has if its content is `values`.
Affine3d collada_evaluate_transform(const XmlElement *element, const double values[TRANSFORM_VALUE_COUNT]);

// The product of the node's transform elements.
Affine3d collada_read_node_transform(XmlElement *node);
