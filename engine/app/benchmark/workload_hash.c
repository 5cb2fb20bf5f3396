#include "benchmark/workload_hash.h"

#include "scene/statistics.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <tripod/helpers.h>

// Includes the terminator, so that consecutive fields cannot merge.
[[gnu::format(printf, 2, 3)]] static void hash_field(GChecksum *hash, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

// ---- The model ----

static bool hash_file(GChecksum *hash, const char *path, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
    guchar buffer[1 << 16];
    while (!feof(file) && !ferror(file))
        g_checksum_update(hash, buffer, (gssize)fread(buffer, 1, sizeof buffer, file));
    bool success = !ferror(file) || FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
    fclose(file);
    return success;
}

char *compute_model_hash(const char *path, const SceneState *scene, Error *error) {
    static const PrimitiveTopology topologies[] = {TOPOLOGY_TRIANGLES, TOPOLOGY_LINES, TOPOLOGY_POINTS};
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    bool is_rereadable = path && g_file_test(path, G_FILE_TEST_IS_REGULAR); // a pipe is not
    if (is_rereadable && !hash_file(hash, path, error))
        return nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(topologies); i++)
        hash_field(hash, "%" PRIu64, scene_count_primitives(scene, topologies[i]));
    uint64_t texel_count = 0;
    for (uint32_t i = 0; i < scene->asset->texture_count; i++)
        texel_count += (uint64_t)scene->asset->textures[i].width * scene->asset->textures[i].height;
    hash_field(hash, "%.5g %" PRIu64, scene_compute_surface_area(scene), texel_count);
    return g_strdup(g_checksum_get_string(hash));
}

// ---- The path ----

static void hash_start_view(GChecksum *hash, const SessionOptions *options) {
    if (options->has_eye)
        hash_field(hash, "0 %.17g %.17g %.17g", options->eye.x, options->eye.y, options->eye.z);
    if (options->has_target)
        hash_field(hash, "1 %.17g %.17g %.17g", options->target.x, options->target.y, options->target.z);
    hash_field(hash, "%.17g %.17g %d", options->fov, options->roll, options->orthographic);
    // Fitting and rays see only the visible nodes.
    for (size_t i = 0; i < options->scene.visibility.rule_count; i++)
        hash_field(hash, "%d %s", options->scene.visibility.rules[i].isolates,
                   options->scene.visibility.rules[i].pattern);
}

char *compute_path_hash(const PathDesc *path) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_field(hash, "%d %zu %.17g %d", path->kind, path->frame_count, path->rate, path->z_up);
    hash_start_view(hash, path->options);
    if (path->timeline->clip != NO_INDEX) // fitting and rays see the animated pose
        hash_field(hash, "clip %u %.17g", path->timeline->clip, path->timeline->anchor_clip_time);
    if (path->kind != PATH_ORBIT) { // the orbit sets each pose directly
        hash_field(hash, "%s", path->controller);
        for (size_t i = 0; i < path->options->setting_count; i++)
            hash_field(hash, "%s", path->options->settings[i]);
    }
    for (size_t i = 0; path->kind == PATH_SCRIPT && i < path->script->event_count; i++) {
        g_autofree char *line = script_format_event(&path->script->events[i]);
        hash_field(hash, "%s", line);
    }
    return g_strdup(g_checksum_get_string(hash));
}

// ---- The views ----

// Quantizes to 1e-5 of `unit`. Adding 0.0 turns -0 into 0.
static void hash_quantized_vector(GChecksum *hash, tripod_vec3 vector, double unit) {
    vector = tripod_vec3_scale(vector, 1e5 / unit);
    hash_field(hash, "%.0f %.0f %.0f", round(vector.x) + 0.0, round(vector.y) + 0.0, round(vector.z) + 0.0);
}

char *compute_views_hash(const BenchResult *result, const tripod_scene *bounds) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t frame = 0; frame < result->frame_count; frame++) {
        const tripod_pose *pose = &result->samples[frame].pose;
        hash_quantized_vector(hash, tripod_vec3_sub(pose->eye, bounds->min), tripod_scene_radius(bounds));
        hash_quantized_vector(hash, tripod_pose_forward(pose), 1);
        hash_quantized_vector(hash, tripod_pose_up(pose), 1);
        hash_field(hash, "%.5g %d", pose->fov, pose->projection);
    }
    return g_strdup(g_checksum_get_string(hash));
}
