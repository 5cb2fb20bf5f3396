// The command line of the window.
#pragma once

#include "image_options.h"
#include "session/session_options.h"

typedef struct ViewerOptions {
    SessionOptions session;
    ImageOptions image;
    char **model_paths;
    size_t model_count;
    const char *record_path, *script_path, *poses_path; // each may be nullptr
    double overlay_scale;                               // 0 uses the config file's, or else the monitor's
} ViewerOptions;

// The options borrow from `argv`. Exits after --help, --version or a usage error.
void viewer_options_parse(ViewerOptions *options, int argc, char **argv);
