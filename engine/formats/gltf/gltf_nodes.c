#include "formats/gltf/gltf_nodes.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

Trs gltf_make_trs(const double translation[3], const double rotation[4], const double scale[3]) {
    const double *q = rotation;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    Trs trs = {{translation[0], translation[1], translation[2]},
               TRS_IDENTITY.rotation,
               {scale[0], scale[1], scale[2]}};
    if (length > 0)
        trs.rotation = (tripod_quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    return trs;
}

Affine3d gltf_make_affine(const double matrix[16]) {
    Affine3d transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform.rows[row][column] = matrix[4 * column + row];
    return transform;
}

// Overwrites the defaults in `values`, and returns it.
static const double *read_numbers(const JsonValue *node, const char *key, double *values, uint32_t count) {
    const JsonValue *array = json_get_member(node, key);
    for (uint32_t i = 0; array && i < count; i++)
        values[i] = json_get_number(json_get_element(array, i), values[i]);
    return values;
}

static Trs read_trs(const JsonValue *node) {
    return gltf_make_trs(read_numbers(node, "translation", (double[3]){}, 3),
                         read_numbers(node, "rotation", (double[]){0, 0, 0, 1}, 4),
                         read_numbers(node, "scale", (double[]){1, 1, 1}, 3));
}

static Affine3d read_transform(const JsonValue *node) {
    if (json_get_member(node, "matrix"))
        return gltf_make_affine(read_numbers(node, "matrix", (double[16]){[0] = 1, [5] = 1, [10] = 1}, 16));
    Trs trs = read_trs(node);
    return affine_from_trs(&trs);
}

bool gltf_nodes_add(GltfNodes *nodes, uint32_t index) {
    GltfDocument *document = nodes->document;
    GltfNode *node = &nodes->nodes[index];
    if (node->index != NO_INDEX)
        return true;
    if (node->parent != NO_INDEX && !gltf_nodes_add(nodes, node->parent))
        return false;
    const JsonValue *json = json_get_element(nodes->array, index);
    node->index = document->asset->node_count;
    return scene_asset_add_node(document->asset, json_get_string(json_get_member(json, "name")),
                                node->parent != NO_INDEX ? nodes->nodes[node->parent].index : NO_INDEX,
                                read_transform(json), document->error) &&
           (json_get_boolean(json_find_path(json, GLTF_VISIBILITY_PATH), true) ||
            scene_asset_append(document->asset, SCENE_ARRAY_INVISIBLE_NODES, &node->index, 1,
                               document->error));
}

// Any shear is lost.
static Trs decompose_transform(const Affine3d *transform) {
    tripod_vec3 axes[3];
    double scale[3];
    for (int i = 0; i < 3; i++) {
        tripod_vec3 column = {transform->rows[0][i], transform->rows[1][i], transform->rows[2][i]};
        scale[i] =
            tripod_vec3_length(column) * (i == 0 && affine_compute_determinant(transform) < 0 ? -1 : 1);
        axes[i] =
            scale[i] != 0 ? tripod_vec3_scale(column, 1 / scale[i]) : (tripod_vec3){i == 0, i == 1, i == 2};
    }
    return (Trs){affine_get_translation(transform),
                 tripod_quat_from_axes(axes[0], axes[1], axes[2]),
                 {scale[0], scale[1], scale[2]}};
}

bool gltf_nodes_add_pose(GltfNodes *nodes, uint32_t index) {
    SceneAsset *asset = nodes->document->asset;
    GltfNode *node = &nodes->nodes[index];
    if (node->pose != NO_INDEX)
        return true;
    // glTF forbids animating a node that has a matrix, but some exporters do.
    const JsonValue *json = json_get_element(nodes->array, index);
    NodePose pose = {json_get_member(json, "matrix")
                         ? decompose_transform(&asset->nodes[node->index].transform)
                         : read_trs(json),
                     node->index};
    node->pose = asset->pose_count;
    return scene_asset_append(asset, SCENE_ARRAY_POSES, &pose, 1, nodes->document->error);
}

static const JsonValue *get_children(const GltfNodes *nodes, uint32_t index) {
    return json_get_member(json_get_element(nodes->array, index), "children");
}

// Allowing only one parent for each node also prevents exponential expansion.
static bool link_parents(GltfNodes *nodes) {
    Error *error = nodes->document->error;
    for (uint32_t i = 0; i < nodes->count; i++) {
        const JsonValue *children = get_children(nodes, i);
        for (uint32_t j = 0, child; j < json_get_length(children); j++) {
            if (!gltf_convert_index(nodes->document, json_get_element(children, j), "a child", "nodes",
                                    &child))
                return FAIL_IN(error, "nodes[%u]: ", i);
            if (nodes->nodes[child].parent != NO_INDEX)
                return FAIL(error, "nodes[%u] has two parents, which glTF forbids", child);
            nodes->nodes[child].parent = i;
        }
    }
    return true;
}

static bool count_subtree(const GltfNodes *nodes, uint32_t index, int depth, uint32_t *count) {
    if (depth > MAX_NODE_DEPTH)
        return FAIL(nodes->document->error, "the depth of nodes[%u] exceeds the maximum of %d", index,
                    MAX_NODE_DEPTH);
    ++*count;
    const JsonValue *children = get_children(nodes, index);
    for (uint32_t i = 0; i < json_get_length(children); i++)
        if (!count_subtree(nodes, (uint32_t)children->children[i].number, depth + 1, count))
            return false;
    return true;
}

static bool check_hierarchy(const GltfNodes *nodes) {
    uint32_t reachable_count = 0;
    for (uint32_t i = 0; i < nodes->count; i++)
        if (nodes->nodes[i].parent == NO_INDEX && !count_subtree(nodes, i, 1, &reachable_count))
            return false;
    return reachable_count == nodes->count ||
           FAIL(nodes->document->error, "the nodes form a cycle: one is its own ancestor");
}

// Some exporters list a scene's descendants among its roots, so a node may be visited twice.
static bool add_subtree(GltfNodes *nodes, uint32_t index) {
    if (nodes->nodes[index].is_in_scene)
        return true;
    nodes->nodes[index].is_in_scene = true;
    nodes->scene_nodes[nodes->scene_node_count++] = index;
    const JsonValue *children = get_children(nodes, index);
    bool ok = gltf_nodes_add(nodes, index);
    for (uint32_t i = 0; ok && i < json_get_length(children); i++)
        ok = add_subtree(nodes, (uint32_t)children->children[i].number);
    return ok;
}

static bool add_scene(GltfNodes *nodes) {
    GltfDocument *document = nodes->document;
    const JsonValue *scene = gltf_find_element(document, "scenes", gltf_get_value(document, "scene"));
    scene = scene ? scene : json_get_element(gltf_get_value(document, "scenes"), 0);
    const JsonValue *roots = json_get_member(scene, "nodes");
    bool ok = true;
    for (uint32_t i = 0, root; ok && i < json_get_length(roots); i++)
        ok =
            gltf_convert_index(document, json_get_element(roots, i), "a node of the scene", "nodes", &root) &&
            add_subtree(nodes, root);
    for (uint32_t i = 0; ok && !scene && i < nodes->count; i++)
        ok = nodes->nodes[i].parent != NO_INDEX || add_subtree(nodes, i);
    return ok && (nodes->scene_node_count > 0 ||
                  FAIL(document->error, "there is nothing to draw: the scene has no nodes"));
}

bool gltf_nodes_init(GltfNodes *nodes, GltfDocument *document) {
    *nodes = (GltfNodes){.document = document, .array = gltf_get_value(document, "nodes")};
    nodes->count = json_get_length(nodes->array);
    if (nodes->count > MAX_NODE_COUNT)
        return FAIL(document->error, "the node count is %u; the maximum is %u", nodes->count, MAX_NODE_COUNT);
    nodes->nodes = array_create(nodes->count, sizeof(GltfNode), document->error);
    nodes->scene_nodes = array_create(nodes->count, sizeof(uint32_t), document->error);
    if (!nodes->nodes || !nodes->scene_nodes)
        return false;
    for (uint32_t i = 0; i < nodes->count; i++)
        nodes->nodes[i] = (GltfNode){
            .parent = NO_INDEX, .index = NO_INDEX, .pose = NO_INDEX, .first_morph_weight = NO_INDEX};
    return link_parents(nodes) && check_hierarchy(nodes) && add_scene(nodes);
}

void gltf_nodes_deinit(GltfNodes *nodes) {
    free(nodes->nodes);
    free(nodes->scene_nodes);
}
