#include "view_flags.h"

#include "base/text.h"
#include "input/number_text.h"
#include "session/selector.h"

#include <tripod/helpers.h>

void append_shell_word(GString *command, const char *word) {
    g_autofree char *sanitized = text_sanitize(word, false);
    if (strcmp(sanitized, word) != 0) { // ANSI-C quoting restores the unprintable bytes
        g_string_append(command, "$'");
        for (const char *byte = word; *byte; byte++) {
            bool is_literal = g_ascii_isalnum(*byte) || strchr("./ _-", *byte);
            g_string_append_printf(command, is_literal ? "%c" : "\\%03o", (guchar)*byte);
        }
        g_string_append_c(command, '\'');
    } else if (g_regex_match_simple("^[A-Za-z0-9_./+-]+$", word, 0, 0)) {
        g_string_append(command, word);
    } else {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append(command, quoted);
    }
}

// Appends `prefix` and `number`, rounded to about 1e-8 of `scale`, and returns the rounded number.
static double append_rounded(GString *text, const char *prefix, double number, double scale) {
    double digit_count = fmin(floor(log10(fabs(number))) - floor(log10(scale)) + 9, 17);
    char format[16], formatted[G_ASCII_DTOSTR_BUF_SIZE] = "0";
    if (fabs(number) >= scale * 1e-8) {
        g_snprintf(format, sizeof format, "%%.%dg", (int)digit_count);
        g_ascii_formatd(formatted, sizeof formatted, format, number);
    }
    g_string_append_printf(text, "%s%s", prefix, formatted);
    return g_ascii_strtod(formatted, nullptr);
}

static tripod_vec3 append_point(GString *text, const char *flag, tripod_vec3 point, double scale) {
    point.x = append_rounded(text, flag, point.x, scale);
    point.y = append_rounded(text, ",", point.y, scale);
    point.z = append_rounded(text, ",", point.z, scale);
    return point;
}

static void append_pose_flags(GString *text, const tripod_pose *pose, bool z_up) {
    tripod_vec3 eye = append_point(text, "--eye ", pose->eye, pose->distance);
    tripod_vec3 target = append_point(text, " --target ", tripod_pose_target(pose), pose->distance);
    append_rounded(text, " --fov ", pose->fov, pose->fov);

    // The roll is relative to the rounded points, since near a pole rounding changes the level orientation a
    // lot.
    tripod_vec3 forward = tripod_vec3_normalize(tripod_vec3_sub(target, eye)), up = tripod_pose_up(pose);
    tripod_pose level = {.orientation = tripod_look_along(forward, tripod_vec3_make(0, !z_up, z_up))};
    double roll =
        atan2(tripod_vec3_dot(up, tripod_pose_right(&level)), tripod_vec3_dot(up, tripod_pose_up(&level)));
    if (fabs(roll) > 1e-6)
        append_rounded(text, " --roll ", roll / TRIPOD_RADIANS, 100);
    g_string_append(text, pose->projection == TRIPOD_ORTHOGRAPHIC ? " --orthographic" : "");
}

static void append_selector_flag(GString *command, const SceneAsset *asset, SelectorKind kind,
                                 uint32_t index) {
    g_autofree char *selector = selector_format(asset, kind, index);
    g_string_append(command, kind == SELECTOR_CLIP ? " --animation " : " --variant ");
    append_shell_word(command, selector);
}

void append_view_flags(GString *command, const tripod_pose *pose, bool z_up, const SceneState *scene,
                       uint32_t variant) {
    const SceneAsset *asset = scene->asset;
    append_pose_flags(command, pose, z_up);
    if (z_up || asset->z_up)
        g_string_append(command, z_up ? " --up z" : " --up y");
    if (asset->clip_count > 0)
        append_selector_flag(command, asset, SELECTOR_CLIP, scene->clip);
    if (scene->clip != NO_INDEX)
        g_string_append_printf(command, " --time %s", format_number(scene->time).text);
    if (variant != NO_INDEX)
        append_selector_flag(command, asset, SELECTOR_VARIANT, variant);
}
