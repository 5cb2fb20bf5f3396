#include "formats/3mf/3mf_scene.h"

#include "formats/3mf/3mf_mesh.h"
#include "formats/3mf/3mf_slicer.h"
#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

typedef struct NodeTemplate NodeTemplate;

typedef struct TemplateChild {
    const NodeTemplate *template;
    const Affine3d *transform;
    const char *name; // overrides the template's, unless it is nullptr
} TemplateChild;

// A converted object or volume, which becomes a subtree for each of its instances.
struct NodeTemplate {
    const char *name;
    uint32_t first_mesh, mesh_count;
    GArray *children;    // of TemplateChild
    uint64_t node_count; // of the subtree; 0 during the conversion
    int height;
};

typedef struct SceneConversion {
    LoadContext *context;
    MaterialCache *materials;
    const char *root_part_name;
    SlicerSettings settings;
    GHashTable *parts;     // by the address of the name
    GHashTable *templates; // by the address of the object or volume
} SceneConversion;

static void destroy_template(void *template) {
    g_array_unref(((NodeTemplate *)template)->children);
    g_free(template);
}

static void destroy_part(void *part) {
    model_part_destroy(part);
}

static NodeTemplate *add_template(SceneConversion *conversion, const void *source, const char *name) {
    NodeTemplate template = {.name = name, .children = g_array_new(FALSE, FALSE, sizeof(TemplateChild))};
    NodeTemplate *copy = g_memdup2(&template, sizeof template);
    g_hash_table_insert(conversion->templates, (void *)source, copy);
    return copy;
}

// Computes the size of the subtree, so that an excessive one is rejected before any node is added.
static bool finish_template(NodeTemplate *template, Error *error) {
    template->node_count = 1;
    for (guint i = 0; i < template->children->len; i++) {
        const NodeTemplate *child = g_array_index(template->children, TemplateChild, i).template;
        template->node_count += child->node_count;
        template->height = MAX(template->height, child->height + 1);
    }
    return template->node_count <= MAX_NODE_COUNT ||
           FAIL(error, "with components expanded, the node count exceeds the maximum of %u", MAX_NODE_COUNT);
}

static const ModelPart *load_part(SceneConversion *conversion, const char *name) {
    ModelPart *part = g_hash_table_lookup(conversion->parts, name);
    if (part)
        return part;
    part = model_part_create(conversion->context, conversion->materials->package, name);
    if (part)
        g_hash_table_insert(conversion->parts, (char *)name, part);
    return part;
}

static bool is_printed(SceneConversion *conversion, const SlicerVolume *volume) {
    if (volume->type == VOLUME_NEGATIVE)
        scene_asset_add_warning(conversion->context->asset,
                                "the slicer's negative volumes are not subtracted from the parts");
    return volume->type == VOLUME_PART;
}

static bool convert_triangles(SceneConversion *conversion, const ModelPart *part, const ModelObject *object,
                              size_t first, size_t end, NodeTemplate *template) {
    const SceneAsset *asset = conversion->context->asset;
    template->first_mesh = asset->mesh_count;
    bool ok = convert_3mf_triangles(conversion->materials, part, object, first, end);
    template->mesh_count = asset->mesh_count - template->first_mesh;
    return ok;
}

// Whether the volumes are consecutive ranges that cover the mesh. Otherwise another program has changed it.
static bool volumes_partition_mesh(const SlicerObject *settings, const ObjectMesh *mesh) {
    size_t end = 0;
    for (size_t i = 0; i < settings->volume_count; i++) {
        const SlicerVolume *volume = &settings->volumes[i];
        if (volume->first_triangle != end || volume->last_triangle < end)
            return false;
        end = (size_t)volume->last_triangle + 1;
    }
    return end == mesh->triangle_count;
}

// If the mesh has several volumes, each printed one becomes a child.
static bool convert_mesh(SceneConversion *conversion, const ModelPart *part, const ModelObject *object,
                         const SlicerObject *settings, NodeTemplate *template) {
    if (!volumes_partition_mesh(settings, &object->mesh) ||
        (settings->volume_count == 1 && settings->volumes[0].type == VOLUME_PART))
        return convert_triangles(conversion, part, object, 0, object->mesh.triangle_count, template);
    for (size_t i = 0; i < settings->volume_count; i++) {
        const SlicerVolume *volume = &settings->volumes[i];
        if (!is_printed(conversion, volume))
            continue;
        NodeTemplate *child = add_template(conversion, volume, volume->name ? volume->name : "");
        if (!convert_triangles(conversion, part, object, volume->first_triangle,
                               (size_t)volume->last_triangle + 1, child) ||
            !finish_template(child, conversion->context->error))
            return false;
        g_array_append_vals(template->children, &(TemplateChild){child, &AFFINE_IDENTITY, nullptr}, 1);
    }
    return true;
}

// Volumes that share a mesh have the same id, so the one at the component's own index takes precedence.
static const SlicerVolume *find_component_volume(const SlicerObject *settings, size_t index, uint32_t id) {
    for (size_t i = 0; i < settings->volume_count; i++) {
        const SlicerVolume *volume = &settings->volumes[(index + i) % settings->volume_count];
        if (volume->object_id == id)
            return volume;
    }
    return nullptr;
}

static bool convert_references(SceneConversion *conversion, const ObjectReferenceList *references,
                               const SlicerObject *settings, int depth, NodeTemplate *parent);

static const NodeTemplate *convert_object(SceneConversion *conversion, const ModelPart *part,
                                          ModelObject *object, bool is_in_root_part, int depth) {
    Error *error = conversion->context->error;
    NodeTemplate *template = g_hash_table_lookup(conversion->templates, object);
    if (template && template->node_count == 0) {
        error_set(error, "the components of object %u form a cycle", object->id);
        return nullptr;
    }
    if (depth + (template ? template->height : 0) > MAX_NODE_DEPTH) {
        error_set(error, "the component depth exceeds the maximum of %d", MAX_NODE_DEPTH);
        return nullptr;
    }
    if (template)
        return template;
    const SlicerObject *settings =
        is_in_root_part ? slicer_settings_get_object(&conversion->settings, object->id) : &(SlicerObject){};
    template = add_template(conversion, object, settings->name ? settings->name : object->name);
    bool ok = convert_mesh(conversion, part, object, settings, template);
    object_mesh_deinit(&object->mesh);
    return ok && convert_references(conversion, &object->components, settings, depth + 1, template) ? template
                                                                                                    : nullptr;
}

// Adds the printed objects among `references` as children at `depth`, and finishes `parent`.
static bool convert_references(SceneConversion *conversion, const ObjectReferenceList *references,
                               const SlicerObject *settings, int depth, NodeTemplate *parent) {
    Error *error = conversion->context->error;
    for (size_t i = 0; i < references->count; i++) {
        const ObjectReference *reference = &references->items[i];
        const SlicerVolume *volume = find_component_volume(settings, i, reference->object_id);
        if (volume && !is_printed(conversion, volume))
            continue;
        const ModelPart *part = load_part(conversion, reference->part_name);
        if (!part)
            return false;
        ModelObject *object = g_hash_table_lookup(part->objects, GUINT_TO_POINTER(reference->object_id));
        if (!object)
            return FAIL(error, "%s has no object with the id %u", reference->part_name, reference->object_id);
        if (object->is_slicer_volume || (object->is_other && depth > 0 && !volume))
            continue;
        TemplateChild child = {convert_object(conversion, part, object,
                                              reference->part_name == conversion->root_part_name, depth),
                               &reference->transform, volume ? volume->name : nullptr};
        if (!child.template)
            return false;
        g_array_append_val(parent->children, child);
    }
    return finish_template(parent, error);
}

static bool instantiate_children(LoadContext *context, const NodeTemplate *parent, uint32_t parent_node) {
    SceneAsset *asset = context->asset;
    for (guint i = 0; i < parent->children->len; i++) {
        TemplateChild child = g_array_index(parent->children, TemplateChild, i);
        const char *name = child.name ? child.name : child.template->name;
        uint32_t node = asset->node_count;
        if (!scene_asset_add_node(asset, name, parent_node, *child.transform, context->error))
            return false;
        for (uint32_t mesh = 0; mesh < child.template->mesh_count; mesh++)
            if (!scene_asset_attach_mesh(asset, node, child.template->first_mesh + mesh, context->error))
                return false;
        if (!instantiate_children(context, child.template, node))
            return false;
    }
    return true;
}

static bool read_relationship(void *user_data, const char *name, XmlAttributes attributes) {
    SceneConversion *conversion = user_data;
    if (!conversion->root_part_name && strcmp(name, "Relationship") == 0 &&
        g_str_has_suffix(xml_get_attribute(attributes, "Type", ""), "/3dmodel"))
        conversion->root_part_name = package_3mf_find_part(conversion->materials->package,
                                                           xml_get_attribute(attributes, "Target", ""));
    return true;
}

static bool find_root_part(SceneConversion *conversion) {
    Package3mf *package = conversion->materials->package;
    const char *relationships = package_3mf_find_part(package, "_rels/.rels");
    if (relationships && !xml_parse_part(conversion->context, package, relationships,
                                         (XmlHandler){conversion, read_relationship, nullptr}))
        return false;
    if (!conversion->root_part_name)
        conversion->root_part_name = package_3mf_find_part(package, "3D/3dmodel.model");
    return conversion->root_part_name ||
           FAIL(conversion->context->error,
                "the zip archive has no 3MF model part, such as 3D/3dmodel.model");
}

static bool convert_build(SceneConversion *conversion) {
    LoadContext *context = conversion->context;
    const ModelPart *root =
        find_root_part(conversion) ? load_part(conversion, conversion->root_part_name) : nullptr;
    if (!root)
        return false;
    if (root->build_items.count == 0)
        return FAIL(context->error, "there is nothing to draw: the <build> of %s has no <item>",
                    conversion->root_part_name);
    context->asset->z_up = true;
    context->asset->unit_meters = root->unit_meters;
    NodeTemplate *build = add_template(conversion, root, "");
    return convert_references(conversion, &root->build_items, &(SlicerObject){}, 0, build) &&
           instantiate_children(context, build, NO_INDEX);
}

bool convert_3mf_scene(MaterialCache *materials) {
    g_autoptr(GHashTable) parts = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_part);
    g_autoptr(GHashTable) templates = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_template);
    SceneConversion conversion = {materials->context, materials, .parts = parts, .templates = templates};
    slicer_settings_init(&conversion.settings, materials->context, materials->package);
    bool ok = convert_build(&conversion);
    slicer_settings_deinit(&conversion.settings);
    return ok;
}
