// The command-line flags that fill in SessionOptions.
#pragma once

#include "session/session_options.h"

#include <argp.h>

// An argp child whose input is a zeroed SessionOptions: the camera, starting view and scene flags.
extern const struct argp session_flags_parser;

// An argp child whose input is a zeroed SceneOptions: the visibility and playback flags alone.
extern const struct argp scene_flags_parser;
