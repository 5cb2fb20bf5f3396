#include "formats/collada/collada_controllers.h"

#include "formats/collada/collada_positions.h"
#include "formats/common/animation_builder.h"
#include "scene/scene_builder.h"

typedef struct SkinSource {
    XmlElement *instance, *skin;
    uint32_t node;
    uint32_t ordinal; // of the node among the instances of its element; the joints are instanced with it
} SkinSource;

void controller_set_init(ControllerSet *controllers, ColladaScene *scene) {
    *controllers = (ControllerSet){scene, g_hash_table_new(nullptr, nullptr),
                                   g_array_new(FALSE, FALSE, sizeof(SkinSource))};
}

void controller_set_deinit(ControllerSet *controllers) {
    g_hash_table_unref(controllers->deformers);
    g_array_unref(controllers->skins);
}

// ---- Morphs ----

static bool add_target_deltas(ColladaDocument *document, const ColladaPositions *base, const char *target_id,
                              bool is_relative) {
    SceneAsset *asset = document->context->asset;
    ColladaPositions target;
    if (!collada_read_positions(document, collada_find_element(document, "geometry", target_id), &target))
        return false;
    vec3s *deltas = scene_asset_extend_array(asset, SCENE_ARRAY_MORPH_DELTAS, base->source.count,
                                             document->context->error);
    if (!deltas)
        return false;
    memset(deltas, 0, base->source.count * sizeof *deltas);
    if (target.source.count != base->source.count) {
        scene_asset_add_warning(asset,
                                "the morph target '%s' is skipped: it has %zu positions, and its base %zu",
                                target_id, target.source.count, base->source.count);
        return true;
    }
    for (size_t i = 0; i < base->source.count; i++) {
        tripod_vec3 delta = tripod_vec3_sub(collada_get_position(&target, i),
                                            is_relative ? (tripod_vec3){} : collada_get_position(base, i));
        vec3s value = {{(float)delta.x, (float)delta.y, (float)delta.z}};
        deltas[i] = position_is_finite(value) ? value : (vec3s){};
    }
    return true;
}

static GPtrArray *read_target_ids(const ColladaDocument *document, XmlElement *morph) {
    return collada_read_names(
        collada_find_source(document, xml_find_child(morph, "targets"), "MORPH_TARGET"));
}

static bool add_morph_targets(ColladaDocument *document, GeometryInstance instance,
                              const ColladaPositions *base, Deformer *deformer) {
    g_autoptr(GPtrArray) ids = read_target_ids(document, instance.morph);
    deformer->morph_target_count = ids->len;
    deformer->first_position_delta = document->context->asset->morph_delta_count;
    deformer->recomputes_normals = true;
    XML_FOR_EACH_CHILD (element, xml_find_child(instance.geometry, "mesh"), nullptr)
        deformer->recomputes_normals &= !collada_find_input(element, "NORMAL");
    bool is_relative = token_equals(xml_find_attribute(instance.morph, "method"), "relative");
    for (guint i = 0; i < ids->len; i++)
        if (!add_target_deltas(document, base, ids->pdata[i], is_relative))
            return false;
    return true;
}

// Animation addresses the weights through their source, so all instances of a morph share them.
static bool get_first_weight(ColladaScene *scene, XmlElement *morph, uint32_t count, uint32_t *first) {
    ColladaDocument *document = &scene->document;
    SceneAsset *asset = document->context->asset;
    XmlElement *element = collada_find_source(document, xml_find_child(morph, "targets"), "MORPH_WEIGHT");
    const MorphWeightRange *existing = g_hash_table_lookup(scene->morph_weights, element);
    *first = existing && existing->count >= count ? existing->first : asset->morph_weight_count;
    if (*first < asset->morph_weight_count)
        return true;
    ColladaSource source;
    float *weights =
        scene_asset_extend_array(asset, SCENE_ARRAY_MORPH_WEIGHTS, count, document->context->error);
    if (!weights || !collada_read_source(document, element, &source))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        float weight = i < source.count ? (float)source.values[i * source.stride] : 0;
        weights[i] = isfinite(weight) ? weight : 0;
    }
    if (element)
        g_hash_table_insert(scene->morph_weights, element,
                            g_memdup2(&(MorphWeightRange){*first, count}, sizeof(MorphWeightRange)));
    return true;
}

// ---- Skins. Each has an extra, last joint for the bind shape, which joint index -1 denotes. ----

static GPtrArray *read_joint_names(const ColladaDocument *document, XmlElement *skin) {
    return collada_read_names(collada_find_source(document, xml_find_child(skin, "joints"), "JOINT"));
}

static size_t clamp_index(double value, size_t limit) {
    return value >= 0 && value < (double)limit ? (size_t)value : limit;
}

static bool add_influences(ColladaDocument *document, XmlElement *skin, Deformer *deformer) {
    constexpr size_t MAX_OFFSET = 100;
    SceneAsset *asset = document->context->asset;
    Error *error = document->context->error;
    XmlElement *table = xml_find_child(skin, "vertex_weights");
    size_t count_size, index_count, max_count = 1;
    g_autofree double *counts = xml_copy_numbers(xml_find_child(table, "vcount"), &count_size, error);
    g_autofree double *indices = xml_copy_numbers(xml_find_child(table, "v"), &index_count, error);
    ColladaSource weights;
    if (!counts || !indices ||
        !collada_read_source(document, collada_find_source(document, table, "WEIGHT"), &weights))
        return false;
    size_t joint_offset =
        clamp_index(xml_get_number_attribute(collada_find_input(table, "JOINT"), "offset", 0), MAX_OFFSET);
    size_t weight_offset =
        clamp_index(xml_get_number_attribute(collada_find_input(table, "WEIGHT"), "offset", 1), MAX_OFFSET);
    size_t tuple_size = MAX(joint_offset, weight_offset) + 1, remaining_count = index_count / tuple_size;
    for (size_t i = 0; i < count_size; i++) {
        if (clamp_index(counts[i], remaining_count + 1) > remaining_count)
            return COLLADA_FAIL(document, table, "vcount[%zu] is %g, but <v> has only %zu more influences", i,
                                counts[i], remaining_count);
        remaining_count -= (size_t)counts[i];
        max_count = MAX(max_count, (size_t)counts[i]);
    }
    g_autoptr(GPtrArray) names = read_joint_names(document, skin);
    deformer->joint_count = names->len + 1;
    deformer->influences_per_vertex = (uint32_t)max_count;
    deformer->first_influence = asset->influence_count;
    JointInfluence *influences =
        scene_asset_extend_array(asset, SCENE_ARRAY_INFLUENCES, max_count * deformer->vertex_count, error);
    const double *tuple = indices;
    for (size_t vertex = 0; influences && vertex < deformer->vertex_count; vertex++) {
        JointInfluence *first = memset(influences + vertex * max_count, 0, max_count * sizeof *first);
        for (size_t i = 0; vertex < count_size && i < (size_t)counts[vertex]; i++, tuple += tuple_size) {
            size_t weight = clamp_index(tuple[weight_offset], weights.count);
            first[i] =
                (JointInfluence){(uint32_t)clamp_index(tuple[joint_offset], names->len),
                                 weight < weights.count ? (float)weights.values[weight * weights.stride] : 0};
        }
        normalize_influences(first, (uint32_t)max_count, names->len);
    }
    return influences != nullptr;
}

static Affine3d read_bind_shape(XmlElement *skin) {
    Affine3d matrix = AFFINE_IDENTITY;
    double values[12];
    if (xml_parse_numbers(xml_find_child(skin, "bind_shape_matrix"), values, 12) == 12)
        memcpy(matrix.rows, values, sizeof values);
    return matrix;
}

// Until they are resolved, the joints follow the mesh's own node.
static bool add_skin(ControllerSet *controllers, SkinSource source, uint32_t joint_count) {
    ColladaDocument *document = &controllers->scene->document;
    SceneAsset *asset = document->context->asset;
    Error *error = document->context->error;
    XmlElement *element =
        collada_find_source(document, xml_find_child(source.skin, "joints"), "INV_BIND_MATRIX");
    ColladaSource matrices;
    if (!collada_read_source(document, element, &matrices) ||
        !scene_asset_append(asset, SCENE_ARRAY_SKINS, &(Skin){asset->joint_count, joint_count}, 1, error))
        return false;
    g_array_append_val(controllers->skins, source);
    Affine3d bind_shape = read_bind_shape(source.skin);
    for (size_t i = 0; i < joint_count; i++) {
        Affine3d inverse_bind = AFFINE_IDENTITY;
        if (i + 1 < joint_count && i < matrices.count && matrices.stride >= 16)
            memcpy(inverse_bind.rows, matrices.values + i * matrices.stride, sizeof inverse_bind.rows);
        SkinJoint joint = {affine_multiply(&inverse_bind, bind_shape), source.node};
        if (!scene_asset_append(asset, SCENE_ARRAY_JOINTS, &joint, 1, error))
            return false;
    }
    return true;
}

static void index_nodes(GHashTable *table, XmlElement *root, const char *attribute) {
    for (XmlElement *node = root; node; node = xml_find_descendant(root, node, "node")) {
        g_autofree char *value = xml_copy_attribute(node, attribute);
        if (value && !g_hash_table_contains(table, value))
            g_hash_table_insert(table, g_steal_pointer(&value), node);
    }
}

// A joint is named by a sid within the skeletons. Exporters also use an id or a name, or omit the skeleton.
static void resolve_skin(const ColladaScene *scene, SkinSource source, SkinJoint *joints,
                         GHashTable *global_nodes) {
    const ColladaDocument *document = &scene->document;
    g_autoptr(GHashTable) skeleton_nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    XML_FOR_EACH_CHILD (skeleton, source.instance, "skeleton") {
        g_autofree char *url = xml_copy_text(skeleton);
        index_nodes(skeleton_nodes, collada_find_element(document, "node", url), "sid");
    }
    g_autoptr(GPtrArray) names = read_joint_names(document, source.skin);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const XmlElement *element = g_hash_table_lookup(skeleton_nodes, name);
        element = element ? element : collada_find_element(document, "node", name);
        element = element ? element : g_hash_table_lookup(global_nodes, name);
        uint32_t count;
        const uint32_t *nodes = collada_scene_get_node_instances(scene, element, &count);
        if (count > 0) {
            joints[i].node = nodes[MIN(source.ordinal, count - 1)];
        } else {
            joints[i] = joints[names->len];
            scene_asset_add_warning(document->context->asset, "the joint '%s' is not in the scene", name);
        }
    }
}

void controller_set_resolve_joints(const ControllerSet *controllers) {
    const ColladaScene *scene = controllers->scene;
    SceneAsset *asset = scene->document.context->asset;
    if (controllers->skins->len == 0)
        return;
    g_autoptr(GHashTable) global_nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    index_nodes(global_nodes, scene->document.root, "sid");
    index_nodes(global_nodes, scene->document.root, "name");
    for (guint i = 0; i < controllers->skins->len; i++)
        resolve_skin(scene, g_array_index(controllers->skins, SkinSource, i),
                     asset->joints + asset->skins[i].first_joint, global_nodes);
}

// ---- Instances ----

static bool get_deformer(ControllerSet *controllers, GeometryInstance instance, uint32_t *index) {
    ColladaDocument *document = &controllers->scene->document;
    SceneAsset *asset = document->context->asset;
    XmlElement *key = instance.skin ? instance.skin : instance.morph;
    void *value;
    bool is_converted = g_hash_table_lookup_extended(controllers->deformers, key, nullptr, &value);
    *index = is_converted ? GPOINTER_TO_UINT(value) : asset->deformer_count;
    if (is_converted)
        return true;
    g_hash_table_insert(controllers->deformers, key, GUINT_TO_POINTER(*index));
    ColladaPositions positions;
    if (!collada_read_positions(document, instance.geometry, &positions))
        return false;
    Deformer deformer = {.vertex_count = (uint32_t)positions.source.count, .first_normal_delta = NO_INDEX};
    return (!instance.morph || add_morph_targets(document, instance, &positions, &deformer)) &&
           (!instance.skin || add_influences(document, instance.skin, &deformer)) &&
           scene_asset_append(asset, SCENE_ARRAY_DEFORMERS, &deformer, 1, document->context->error);
}

bool controller_set_attach(ControllerSet *controllers, XmlElement *element, MeshAttachment *attachment,
                           uint32_t *deformer_index) {
    ColladaScene *scene = controllers->scene;
    const SceneAsset *asset = scene->document.context->asset;
    GeometryInstance instance = collada_resolve_instance(&scene->document, element);
    if (!instance.skin && !instance.morph)
        return true;
    if (!get_deformer(controllers, instance, deformer_index))
        return false;
    Deformer deformer = asset->deformers[*deformer_index];
    if (deformer.morph_target_count > 0 &&
        !get_first_weight(scene, instance.morph, deformer.morph_target_count,
                          &attachment->first_morph_weight))
        return false;
    if (deformer.joint_count == 0)
        return true;
    // The meshes of one instance are consecutive, and share its skin.
    const GArray *skins = controllers->skins;
    const SkinSource *last = skins->len ? &g_array_index(skins, SkinSource, skins->len - 1) : nullptr;
    uint32_t instance_count;
    collada_scene_get_node_instances(scene, element->parent, &instance_count);
    bool ok =
        (last && last->instance == element && last->node == attachment->node) ||
        add_skin(controllers, (SkinSource){element, instance.skin, attachment->node, instance_count - 1},
                 deformer.joint_count);
    attachment->skin = asset->skin_count - 1;
    return ok;
}
