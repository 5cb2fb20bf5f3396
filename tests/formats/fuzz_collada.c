// Covers everything that reads the document without assimp. In assimp's place, each node is added once, and
// each instance of an indexed geometry is one point.
#include "formats/collada/collada_animation.h"
#include "formats/collada/collada_components.h"
#include "formats/collada/collada_controllers.h"
#include "formats/collada/collada_nodes.h"
#include "fuzz.h"
#include "protocol_loading.h"
#include "scene/asset_validation.h"
#include "scene/scene_builder.h"

static bool add_node(ControllerSet *controllers, XmlElement *element) {
    ColladaScene *scene = controllers->scene;
    SceneAsset *asset = scene->document.context->asset;
    Error *error = scene->document.context->error;
    uint32_t node = asset->node_count;
    collada_scene_add_node_instance(scene, element, node);
    bool ok = scene_asset_add_node(asset, "", NO_INDEX, collada_read_node_transform(element), error) &&
              collada_add_components(&scene->document, element, node);
    XML_FOR_EACH_CHILD (instance, element, nullptr) {
        if (!g_hash_table_contains(scene->indexed_geometries,
                                   collada_resolve_instance(&scene->document, instance).geometry))
            continue;
        MeshAttachment attachment = {node, asset->mesh_count, NO_INDEX, NO_INDEX};
        Mesh mesh = {
            .topology = TOPOLOGY_POINTS, .vertex_count = 1, .positions = &(vec3s){}, .deformer = NO_INDEX};
        uint32_t deformer_vertex = 0;
        ok = ok && controller_set_attach(controllers, instance, &attachment, &mesh.deformer);
        mesh.deformer_vertices = mesh.deformer == NO_INDEX ? nullptr : &deformer_vertex;
        ok = ok && scene_asset_add_mesh_copy(asset, &mesh, error) &&
             scene_asset_append(asset, SCENE_ARRAY_ATTACHMENTS, &attachment, 1, error);
    }
    return ok;
}

static bool read_document(LoadContext *context) {
    g_auto(ColladaScene) scene = {};
    if (!collada_scene_init(&scene, context))
        return false;
    g_array_unref(collada_apply_edits(&scene.document));
    ControllerSet controllers;
    controller_set_init(&controllers, &scene);
    bool ok = scene_asset_add_material(context->asset, material_get_default(), context->error);
    XML_FOR_EACH_DESCENDANT (element, scene.document.root, "node")
        ok = ok && add_node(&controllers, element);
    if (ok)
        controller_set_resolve_joints(&controllers);
    controller_set_deinit(&controllers);
    return ok && collada_convert_animation(&scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error = {};
    ModelRequest request = {.path = "/nonexistent/model.dae"};
    g_auto(LoadContext) context = {};
    bool ok = load_context_init(&context, &request, byte_source_from_memory(bytes, size), &error) &&
              read_document(&context);
    if (ok ? !scene_asset_validate(context.asset, &error) : !error.message[0])
        abort();
    SceneState *scene = ok ? scene_state_create(g_steal_pointer(&context.asset), &error) : nullptr;
    if (scene && !play_all_clips(scene))
        abort();
    scene_state_destroy(scene);
    return 0;
}
