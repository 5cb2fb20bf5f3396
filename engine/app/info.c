// tripod info: describes the visible part of a model.
#include "commands.h"
#include "load.h"
#include "node_tree.h"
#include "scene/statistics.h"
#include "session_flags.h"

#include <glib.h>
#include <inttypes.h>
#include <jansson.h>

enum { FLAG_JSON = 0x100, FLAG_TREE };

typedef struct InfoOptions {
    const char *model_path;
    SceneOptions scene;
    bool json, tree;
} InfoOptions;

typedef struct ResourceCounts {
    uint32_t mesh_count, material_count, texture_count;
} ResourceCounts;

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    InfoOptions *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->scene; return 0;
    case FLAG_JSON: options->json = true; return 0;
    case FLAG_TREE: options->tree = true; return 0;
    case ARGP_KEY_ARG:
        if (options->model_path)
            cli_exit_with_usage_error("info describes one model at a time, and '%s' is a second", value);
        options->model_path = value;
        return 0;
    case ARGP_KEY_NO_ARGS: cli_exit_with_usage_error("name a model: tripod info MODEL [--json] [--tree]");
    default: return ARGP_ERR_UNKNOWN;
    }
}

// The asset's totals, or if anything is hidden, what the visible instances use.
static ResourceCounts count_resources(const SceneState *scene) {
    const SceneAsset *asset = scene->asset;
    if (scene->visible_instance_count == scene->instance_count)
        return (ResourceCounts){asset->mesh_count, asset->material_count, asset->texture_count};
    g_autoptr(GHashTable) meshes = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) materials = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) textures = g_hash_table_new(nullptr, nullptr);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        if (!scene->instances[i].visible)
            continue;
        Mesh *mesh = &asset->meshes[asset->attachments[i].mesh];
        Material *material = &asset->materials[scene->instances[i].material];
        g_hash_table_add(meshes, mesh);
        g_hash_table_add(materials, material);
        for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (material->textures[slot].used)
                g_hash_table_add(textures, &asset->textures[material->textures[slot].texture]);
    }
    return (ResourceCounts){g_hash_table_size(meshes), g_hash_table_size(materials),
                            g_hash_table_size(textures)};
}

// ---- JSON. Each function returns nullptr if memory runs out. ----

static json_t *create_point_json(tripod_vec3 point) {
    return json_pack("[fff]", point.x, point.y, point.z);
}

static json_t *create_clip_json(const SceneAsset *asset, uint32_t index) {
    const AnimationClip *clip = &asset->clips[index];
    return json_pack("{ss sf}", "name", asset->names + clip->name_offset, "duration", (double)clip->duration);
}

static json_t *create_camera_json(const SceneAsset *asset, uint32_t index) {
    return json_pack("{ss}", "name", asset->names + asset->cameras[index].name_offset);
}

static json_t *create_variant_json(const SceneAsset *asset, uint32_t index) {
    return json_string(asset->names + asset->variants[index]);
}

static json_t *create_warning_json(const SceneAsset *asset, uint32_t index) {
    return json_string(asset->warnings[index]);
}

static json_t *create_array_json(const SceneAsset *asset, uint32_t count,
                                 json_t *(*create_element)(const SceneAsset *asset, uint32_t index)) {
    json_t *array = json_array();
    for (uint32_t i = 0; array && i < count; i++)
        if (json_array_append_new(array, create_element(asset, i)) != 0)
            g_clear_pointer(&array, json_decref);
    return array;
}

static json_t *create_tree_json(const SceneAsset *asset, const NodeTree *tree) {
    json_t *nodes = json_array();
    for (uint32_t i = 0; nodes && i < tree->row_count; i++) {
        uint32_t node = tree->rows[i].node, parent = asset->nodes[node].parent;
        json_t *entry =
            json_pack("{sI ss so}", "index", (json_int_t)node, "name", scene_asset_get_node_name(asset, node),
                      "parent", parent == NO_INDEX ? json_null() : json_integer(parent));
        if (json_array_append_new(nodes, entry) != 0)
            g_clear_pointer(&nodes, json_decref);
    }
    return nodes;
}

static json_t *create_scene_json(const SceneState *scene, const NodeTree *tree, bool includes_tree) {
    const SceneAsset *asset = scene->asset;
    ResourceCounts counts = count_resources(scene);
    SurfaceMeasures surface = scene_measure_surface(scene);
    // clang-format off
    json_t *root = json_pack("{sI sI sI sf so s{so so} ss sI sI sI sI sI so so so so so}",
        "triangles", (json_int_t)scene_count_primitives(scene, TOPOLOGY_TRIANGLES),
        "lines", (json_int_t)scene_count_primitives(scene, TOPOLOGY_LINES),
        "points", (json_int_t)scene_count_primitives(scene, TOPOLOGY_POINTS),
        "area", surface.area,
        "volume", surface.is_closed ? json_real(surface.volume) : json_null(),
        "bounds", "min", create_point_json(scene->min), "max", create_point_json(scene->max),
        "up", scene->asset->z_up ? "z" : "y",
        "nodes", (json_int_t)tree->row_count,
        "meshes", (json_int_t)counts.mesh_count,
        "placements", (json_int_t)scene->visible_instance_count,
        "materials", (json_int_t)counts.material_count,
        "textures", (json_int_t)counts.texture_count,
        "animations", create_array_json(asset, asset->clip_count, create_clip_json),
        "cameras", create_array_json(asset, asset->camera_count, create_camera_json),
        "variants", create_array_json(asset, asset->variant_count, create_variant_json),
        "unit_meters", asset->unit_meters > 0 ? json_real(asset->unit_meters) : json_null(),
        "warnings", create_array_json(asset, asset->warning_count, create_warning_json));
    // clang-format on
    if (root && includes_tree && json_object_set_new(root, "tree", create_tree_json(scene->asset, tree)) != 0)
        g_clear_pointer(&root, json_decref);
    return root;
}

// ---- Text ----

// Enough digits to resolve the model's extent to single precision, however far it is from the origin.
static int get_significant_digits(double coordinate, double extent) {
    double ratio = extent > 0 ? fabs(coordinate) / extent : INFINITY;
    return ratio > 1 ? (int)fmin(7 + log10(ratio), 15) : 7;
}

static void print_point(const char *label, tripod_vec3 point, double extent) {
    printf("%-11s%.*g, %.*g, %.*g\n", label, get_significant_digits(point.x, extent), point.x,
           get_significant_digits(point.y, extent), point.y, get_significant_digits(point.z, extent),
           point.z);
}

// The caller ends the line.
static void print_list_entry(uint32_t index, const char *name) {
    printf("  %-9u%s", index, *name ? name : "(unnamed)");
}

static void print_lists(const SceneAsset *asset) {
    printf("animations %u\n", asset->clip_count);
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        print_list_entry(i, asset->names + asset->clips[i].name_offset);
        printf(", %.6g s\n", asset->clips[i].duration);
    }
    printf("cameras    %u\n", asset->camera_count);
    for (uint32_t i = 0; i < asset->camera_count; i++) {
        print_list_entry(i, asset->names + asset->cameras[i].name_offset);
        putchar('\n');
    }
    printf("variants   %u\n", asset->variant_count);
    for (uint32_t i = 0; i < asset->variant_count; i++) {
        print_list_entry(i, asset->names + asset->variants[i]);
        putchar('\n');
    }
}

static void print_summary(const SceneState *scene, const NodeTree *tree) {
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        printf("%-11s%" PRIu64 "\n", topology_get_name(topology), scene_count_primitives(scene, topology));
    SurfaceMeasures surface = scene_measure_surface(scene);
    printf("area       %.6g\n", surface.area);
    tripod_vec3 size = tripod_vec3_sub(scene->max, scene->min);
    print_point("min", scene->min, tripod_vec3_length(size));
    print_point("max", scene->max, tripod_vec3_length(size));
    printf("size       %.6g x %.6g x %.6g\n", size.x, size.y, size.z);
    printf("up         %s\n", scene->asset->z_up ? "z" : "y");
    ResourceCounts counts = count_resources(scene);
    printf("meshes     %u\nplacements %u\n", counts.mesh_count, scene->visible_instance_count);
    printf("materials  %u\ntextures   %u\n", counts.material_count, counts.texture_count);
    printf("warnings   %u\nnodes      %u\n", scene->asset->warning_count, tree->row_count);
    if (surface.is_closed)
        printf("volume     %.6g\n", surface.volume);
    else
        puts("volume     none: the surface is not closed");
    if (scene->asset->unit_meters > 0)
        printf("unit       %.6g m\n", scene->asset->unit_meters);
    else
        puts("unit       unspecified");
    print_lists(scene->asset);
}

static void print_tree(const SceneAsset *asset, const NodeTree *tree) {
    constexpr uint32_t MAX_INDENT_DEPTH = 64; // keeps the output linear in the node count
    for (const NodeTreeRow *row = tree->rows; row < tree->rows + tree->row_count; row++) {
        const char *name = scene_asset_get_node_name(asset, row->node);
        printf("%*s%s%s#%u\n", (int)(2 * MIN(row->depth, MAX_INDENT_DEPTH)), "", name, *name ? "  " : "",
               row->node);
    }
}

static Status describe_scene(const SceneState *scene, const InfoOptions *options) {
    NodeTree tree;
    Error error;
    if (!node_tree_init(&tree, scene, &error))
        return cli_report_error(&error);
    Status status = STATUS_OK;
    if (options->json)
        status = cli_print_json(create_scene_json(scene, &tree, options->tree));
    else if (options->tree)
        print_tree(scene->asset, &tree);
    else
        print_summary(scene, &tree);
    node_tree_deinit(&tree);
    return status;
}

static bool apply_scene_options(SceneState *scene, const SceneOptions *options, Error *error) {
    PlaybackState state;
    if (!visibility_apply_options(scene, &options->visibility, error) ||
        !playback_state_init(&state, &options->playback, scene->asset, 0, error) ||
        !scene_state_set_variant(scene, state.variant, error) ||
        !scene_state_set_clip(scene, state.timeline.clip, timeline_get_clip_time(&state.timeline, 0), error))
        return false;
    scene_state_update(scene);
    return true;
}

Status command_info(int argc, char **argv) {
    static const struct argp_option flags[] = {
        {.name = "json", .key = FLAG_JSON, .doc = "Print JSON instead of a table"},
        {.name = "tree", .key = FLAG_TREE, .doc = "List the nodes, each with its name and #INDEX"},
        {},
    };
    static const struct argp_child children[] = {{.argp = &scene_flags_parser}, {}};
    static const struct argp parser = {
        .options = flags,
        .parser = parse_flag,
        .args_doc = "MODEL",
        .doc = "Describes a model: its counts, area, bounds, materials and animations. Needs no GPU.",
        .children = children,
    };
    InfoOptions options = {};
    cli_parse(&parser, argc, argv, &options);
    Error error;
    SceneState *scene = load_scene(options.model_path, &error);
    if (!scene)
        return cli_report_error(&error);
    bool is_applied = apply_scene_options(scene, &options.scene, &error);
    if (!is_applied)
        error_prepend(&error, "%s: ", options.model_path);
    Status status = is_applied ? describe_scene(scene, &options) : cli_report_error(&error);
    scene_state_destroy(scene);
    return status;
}
