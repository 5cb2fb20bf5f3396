#include "benchmark/view_command.h"

#include "view_flags.h"

#include <glib.h>
#include <inttypes.h>

static void append_model_arguments(GString *command, const BenchConfig *config) {
    const char *path = config->model_path;
    if (path) {
        bool resembles_flag_or_command = path[0] == '-' || !strpbrk(path, "./");
        g_string_append(command, resembles_flag_or_command ? " ./" : " ");
        append_shell_word(command, path);
    }
    const VisibilityOptions *visibility = &config->session.scene.visibility;
    for (size_t i = 0; i < visibility->rule_count; i++) {
        g_string_append(command, visibility->rules[i].isolates ? " --isolate " : " --hide ");
        append_shell_word(command, visibility->rules[i].pattern);
    }
}

char *format_view_command(const BenchScenario *scenario, const View *view) {
    GString *command = g_string_new("tripod");
    append_model_arguments(command, scenario->config);
    append_view_flags(g_string_append_c(command, ' '), &view->pose, view->z_up,
                      bench_model_get_scene(scenario->model),
                      document_get_playback_state(scenario->model->document)->variant);
    g_string_append_printf(command, " --size %" PRIu32 "x%" PRIu32, view->width, view->height);
    if (view->detail != DETAIL_AUTO)
        g_string_append_printf(command, " --detail %s", detail_names[view->detail]);
    if (view->samples)
        g_string_append_printf(command, " --samples %" PRIu32, view->samples);
    if (view->shading_mode != SHADING_MODE_SHADED)
        g_string_append_printf(command, " --style %s", style_names[view->shading_mode]);
    if (view->grid)
        g_string_append(command, " --grid");
    if (scenario->config->image.has_background)
        g_string_append_printf(command, " --background %06" PRIx32, view->background);
    return g_string_free(command, FALSE);
}
