// Hides and isolates subtrees of a scene by node name.
#pragma once

#include "scene/scene_state.h"
#include "session/session_options.h"

// Fails if the rule's pattern matches no node, with ERROR_INVALID_ARGUMENT and the closest node name.
[[nodiscard]] bool visibility_check_rule(const SceneAsset *asset, const VisibilityRule *rule, Error *error);

// Sets the visibility of every node. If any isolating rule matches, only the subtrees that those rules match
// are visible; the other rules then hide subtrees, whatever their order. A rule that matches nothing is
// ignored. Fails if there are rules and no instance remains visible.
[[nodiscard]] bool visibility_apply(SceneState *scene, const VisibilityRule *rules, size_t rule_count,
                                    Error *error);

// visibility_check_rule for each rule, then visibility_apply.
[[nodiscard]] bool visibility_apply_options(SceneState *scene, const VisibilityOptions *options,
                                            Error *error);
