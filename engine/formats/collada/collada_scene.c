#include "formats/collada/collada_scene.h"

#include "formats/collada/collada_holes.h"
#include "formats/collada/collada_nodes.h"
#include "formats/collada/collada_positions.h"
#include "formats/collada/collada_uv_sets.h"

GeometryInstance collada_resolve_instance(const ColladaDocument *document, const XmlElement *instance) {
    GeometryInstance result = {};
    if (!xml_has_name(instance, "instance_geometry") && !xml_has_name(instance, "instance_controller"))
        return result;
    const char *attribute = "url";
    // A skin may deform a morph, so there are at most two controllers.
    for (int i = 0; i < 3; i++, attribute = "source") {
        result.geometry = collada_resolve(document, instance, attribute, "geometry");
        XmlElement *controller = collada_resolve(document, instance, attribute, "controller");
        if (result.geometry || !controller)
            break;
        XmlElement *skin = xml_find_child(controller, "skin");
        instance = *(skin ? &result.skin : &result.morph) = skin ? skin : xml_find_child(controller, "morph");
    }
    return result;
}

static bool index_geometry(ColladaScene *scene, XmlElement *geometry) {
    ColladaPositions positions;
    if (!collada_read_positions(&scene->document, geometry, &positions))
        return false;
    if (positions.source.count > 0 && g_hash_table_add(scene->indexed_geometries, geometry))
        collada_substitute_indices(&scene->document, geometry, positions.source.count);
    return true;
}

static bool prepare_geometry(ColladaScene *scene, XmlElement *geometry, XmlElement *instance) {
    bool is_distant;
    collada_renumber_uv_sets(&scene->document, geometry, instance);
    if (!collada_bridge_holes(&scene->document, geometry) ||
        !collada_check_distance(&scene->document, geometry, &is_distant))
        return false;
    scene->has_distant_coordinates |= is_distant;
    return !is_distant || index_geometry(scene, geometry);
}

static bool prepare_node(ColladaScene *scene, XmlElement *node, GHashTable *prepared_geometries) {
    Affine3d transform = collada_read_node_transform(node);
    scene->has_distant_coordinates |=
        tripod_vec3_length(affine_get_translation(&transform)) > MIN_DISTANT_COORDINATE;
    XML_FOR_EACH_CHILD (element, node, nullptr) {
        GeometryInstance instance = collada_resolve_instance(&scene->document, element);
        if (!instance.geometry)
            continue;
        if (g_hash_table_add(prepared_geometries, instance.geometry) &&
            !prepare_geometry(scene, instance.geometry, element))
            return false;
        if (!instance.skin && !instance.morph)
            continue;
        g_autofree char *id = xml_copy_attribute(instance.geometry, "id"),
                        *url = g_strconcat("#", id, nullptr);
        collada_set_attribute(&scene->document, element, "url", url);
        if (!index_geometry(scene, instance.geometry))
            return false;
    }
    return true;
}

static bool record_images(const ColladaDocument *document) {
    LoadContext *context = document->context;
    XML_FOR_EACH_DESCENDANT (image, document->root, "image") {
        XmlElement *source = xml_find_child(image, "init_from"), *reference = xml_find_child(source, "ref");
        g_autofree char *url = xml_copy_text(reference ? reference : source), *path = nullptr;
        const char *name = g_str_has_prefix(url, "file://") ? url + strlen("file://") : url;
        if (*name &&
            !file_resolver_resolve(&context->resolver, context->request->path, name, &path, context->error))
            return false;
    }
    return true;
}

static void destroy_array(void *array) {
    g_array_unref(array);
}

bool collada_scene_init(ColladaScene *scene, LoadContext *context) {
    *scene = (ColladaScene){.indexed_geometries = g_hash_table_new(nullptr, nullptr),
                            .node_instances = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_array),
                            .morph_weights = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free)};
    ColladaDocument *document = &scene->document;
    if (!collada_document_init(document, context) ||
        !collada_prepare_nodes(document, &scene->expanded_node_count))
        return false;
    g_autoptr(GHashTable) prepared_geometries = g_hash_table_new(nullptr, nullptr);
    XML_FOR_EACH_DESCENDANT (node, document->root, "node")
        if (!prepare_node(scene, node, prepared_geometries))
            return false;
    // assimp 5.2 ignores clips, interpolation types and skeleton roots, and misreads morph weights and their
    // channels. These libraries are therefore read from the document instead.
    XML_FOR_EACH_CHILD (library, document->root, nullptr)
        if (xml_has_name(library, "library_controllers") || xml_has_name(library, "library_animations") ||
            xml_has_name(library, "library_animation_clips"))
            collada_replace_text(document, library->tag, library->end, "");
    XmlElement *unit = xml_find_child(xml_find_child(document->root, "asset"), "unit");
    context->asset->unit_meters = fmax(xml_get_number_attribute(unit, "meter", 1), 0);
    return record_images(document);
}

void collada_scene_deinit(ColladaScene *scene) {
    collada_document_deinit(&scene->document);
    g_clear_pointer(&scene->indexed_geometries, g_hash_table_unref);
    g_clear_pointer(&scene->node_instances, g_hash_table_unref);
    g_clear_pointer(&scene->morph_weights, g_hash_table_unref);
}

void collada_scene_add_node_instance(ColladaScene *scene, XmlElement *element, uint32_t node) {
    GArray *nodes = g_hash_table_lookup(scene->node_instances, element);
    if (!nodes) {
        nodes = g_array_new(FALSE, FALSE, sizeof node);
        g_hash_table_insert(scene->node_instances, element, nodes);
    }
    g_array_append_val(nodes, node);
}

const uint32_t *collada_scene_get_node_instances(const ColladaScene *scene, const XmlElement *element,
                                                 uint32_t *count) {
    const GArray *nodes = g_hash_table_lookup(scene->node_instances, element);
    *count = nodes ? nodes->len : 0;
    return nodes ? (const uint32_t *)nodes->data : nullptr;
}
