// Formats the flags that reproduce a view, for a shell.
#pragma once

#include "scene/scene_state.h"

#include <glib.h>

// Appends `word` with shell quoting, and without control characters.
void append_shell_word(GString *command, const char *word);

// Appends "--eye ... --target ... --fov ...", then the up axis, clip, time and variant where the window's
// defaults for `scene` might differ.
void append_view_flags(GString *command, const tripod_pose *pose, bool z_up, const SceneState *scene,
                       uint32_t variant);
