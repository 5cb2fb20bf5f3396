#include "session/visibility.h"

#include "base/array.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct NodeMatch {
    bool is_hidden;
    bool is_isolated; // itself or through an ancestor
} NodeMatch;

bool visibility_check_rule(const SceneAsset *asset, const VisibilityRule *rule, Error *error) {
    if (scene_asset_find_node(asset, rule->pattern, 0) != NO_INDEX)
        return true;
    const char **names = array_create(asset->node_count, sizeof *names, error);
    if (!names)
        return false;
    size_t name_count = 0;
    for (uint32_t node = 0; node < asset->node_count; node++)
        if (*scene_asset_get_node_name(asset, node))
            names[name_count++] = scene_asset_get_node_name(asset, node);
    const char *closest = text_find_closest_match(rule->pattern, names, name_count);
    const char *separator = strrchr(rule->pattern, '/');
    if (!closest && separator)
        closest = text_find_closest_match(separator + 1, names, name_count);
    free((void *)names);

    const char *verb = rule->isolates ? "isolate" : "hide";
    if (closest)
        return FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT,
                              "cannot %s '%s': no node matches it; did you mean '%s'?", verb, rule->pattern,
                              closest);
    return FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT,
                          "cannot %s '%s': no node matches it; tripod info MODEL --tree lists the nodes",
                          verb, rule->pattern);
}

// Returns whether an isolating rule matched.
static bool match_rules(const SceneAsset *asset, const VisibilityRule *rules, size_t rule_count,
                        NodeMatch *matches) {
    bool has_isolated_node = false;
    for (const VisibilityRule *rule = rules; rule < rules + rule_count; rule++) {
        for (uint32_t node = scene_asset_find_node(asset, rule->pattern, 0); node != NO_INDEX;
             node = scene_asset_find_node(asset, rule->pattern, node + 1)) {
            matches[node].is_hidden |= !rule->isolates;
            matches[node].is_isolated |= rule->isolates;
            has_isolated_node |= rule->isolates;
        }
    }
    return has_isolated_node;
}

bool visibility_apply(SceneState *scene, const VisibilityRule *rules, size_t rule_count, Error *error) {
    const SceneAsset *asset = scene->asset;
    NodeMatch *matches = array_create_zeroed(asset->node_count, sizeof *matches, error);
    if (!matches)
        return false;
    bool has_isolated_node = match_rules(asset, rules, rule_count, matches);
    for (uint32_t node = 0; node < asset->node_count; node++) {
        uint32_t parent = asset->nodes[node].parent;
        matches[node].is_isolated |= parent != NO_INDEX && matches[parent].is_isolated;
        scene_state_set_node_hidden(scene, node, matches[node].is_hidden);
        // Hiding an ancestor would hide the isolated subtree too, so only its own meshes are hidden.
        scene_state_set_node_meshes_hidden(scene, node, has_isolated_node && !matches[node].is_isolated);
    }
    free(matches);
    scene_state_update(scene);
    return scene->visible_instance_count > 0 || rule_count == 0 ||
           FAIL(error, "nothing is visible after hiding and isolating nodes; change --hide or --isolate");
}

bool visibility_apply_options(SceneState *scene, const VisibilityOptions *options, Error *error) {
    for (size_t i = 0; i < options->rule_count; i++)
        if (!visibility_check_rule(scene->asset, &options->rules[i], error))
            return false;
    return visibility_apply(scene, options->rules, options->rule_count, error);
}
