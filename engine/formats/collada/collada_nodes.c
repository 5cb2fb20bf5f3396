#include "formats/collada/collada_nodes.h"

#include "base/array.h"
#include "formats/common/model_limits.h"

typedef struct SubtreeSize {
    uint32_t expanded_count; // 0 until computed
    int height;
} SubtreeSize;

// Returns the node that a child of a node adds to the scene, or nullptr.
static XmlElement *resolve_child(const ColladaDocument *document, XmlElement *child) {
    if (!xml_has_name(child, "instance_node"))
        return xml_has_name(child, "node") ? child : nullptr;
    XmlElement *node = collada_resolve(document, child, "url", "node");
    return node ? node : collada_resolve(document, child, "url", "visual_scene");
}

// `sizes` is parallel to the document's elements.
static bool compute_subtree_size(const ColladaDocument *document, SubtreeSize *sizes, XmlElement *node,
                                 int depth) {
    SubtreeSize *size = &sizes[node - document->elements];
    if (depth + size->height > MAX_NODE_DEPTH)
        return COLLADA_FAIL(document, node,
                            "the nodes form a cycle, or their depth exceeds the maximum of %d",
                            MAX_NODE_DEPTH);
    if (size->expanded_count > 0)
        return true;
    uint64_t count = 1;
    XML_FOR_EACH_CHILD (element, node, nullptr) {
        XmlElement *child = resolve_child(document, element);
        if (!child)
            continue;
        if (!compute_subtree_size(document, sizes, child, depth + 1))
            return false;
        size->height = MAX(size->height, sizes[child - document->elements].height + 1);
        count += sizes[child - document->elements].expanded_count;
    }
    size->expanded_count = (uint32_t)count;
    return count <= MAX_NODE_COUNT ||
           COLLADA_FAIL(document, node, "with instances expanded, the node count exceeds the maximum of %u",
                        MAX_NODE_COUNT);
}

bool collada_prepare_nodes(ColladaDocument *document, uint64_t *expanded_count) {
    size_t element_count = (size_t)(document->elements->subtree_end - document->elements);
    g_autofree SubtreeSize *sizes =
        array_create_zeroed(element_count, sizeof *sizes, document->context->error);
    if (!sizes)
        return false;
    *expanded_count = 0;
    XML_FOR_EACH_DESCENDANT (scene, document->root, "visual_scene") {
        if (!compute_subtree_size(document, sizes, scene, 0))
            return false;
        *expanded_count = MAX(*expanded_count, sizes[scene - document->elements].expanded_count);
    }
    XML_FOR_EACH_DESCENDANT (node, document->root, "node") {
        if (xml_find_attribute(node, "id").length > 0 &&
            collada_resolve(document, node, "id", "node") == node)
            continue;
        char *key = g_strdup_printf("node#$%td", node - document->elements);
        collada_set_attribute(document, node, "id", key + strlen("node#"));
        g_hash_table_insert(document->ids, key, node);
    }
    return true;
}

bool collada_is_transform(const XmlElement *element) {
    return xml_has_name(element, "matrix") || xml_has_name(element, "translate") ||
           xml_has_name(element, "rotate") || xml_has_name(element, "scale") ||
           xml_has_name(element, "lookat");
}

Affine3d collada_evaluate_transform(const XmlElement *element, const double values[TRANSFORM_VALUE_COUNT]) {
    tripod_vec3 vector = {values[0], values[1], values[2]};
    Trs trs = TRS_IDENTITY;
    if (xml_has_name(element, "matrix")) {
        Affine3d matrix;
        memcpy(matrix.rows, values, sizeof matrix.rows);
        return matrix;
    }
    if (xml_has_name(element, "lookat")) { // the eye, the target and the up vector
        tripod_vec3 z =
            tripod_vec3_normalize(tripod_vec3_sub(vector, (tripod_vec3){values[3], values[4], values[5]}));
        tripod_vec3 x =
            tripod_vec3_normalize(tripod_vec3_cross((tripod_vec3){values[6], values[7], values[8]}, z));
        tripod_vec3 y = tripod_vec3_cross(z, x);
        return (Affine3d){{{x.x, y.x, z.x, vector.x}, {x.y, y.y, z.y, vector.y}, {x.z, y.z, z.z, vector.z}}};
    }
    if (xml_has_name(element, "translate"))
        trs.translation = vector;
    else if (xml_has_name(element, "scale"))
        trs.scale = vector;
    else if (tripod_vec3_length(vector) > 0)
        trs.rotation = tripod_quat_about(tripod_vec3_normalize(vector), values[3]);
    return affine_from_trs(&trs);
}

Affine3d collada_read_node_transform(XmlElement *node) {
    Affine3d transform = AFFINE_IDENTITY;
    XML_FOR_EACH_CHILD (child, node, nullptr) {
        if (!collada_is_transform(child))
            continue;
        double values[TRANSFORM_VALUE_COUNT] = {};
        xml_parse_numbers(child, values, TRANSFORM_VALUE_COUNT);
        transform = affine_multiply(&transform, collada_evaluate_transform(child, values));
    }
    return transform;
}
