#include "session/selector.h"

#include <glib.h>

static constexpr size_t MAX_CHOICE_LIST_LENGTH = 1200; // leaves room in Error.message for a path

static uint32_t get_choice_count(const SceneAsset *asset, SelectorKind kind) {
    return kind == SELECTOR_CLIP ? asset->clip_count : asset->variant_count;
}

static const char *get_choice_name(const SceneAsset *asset, SelectorKind kind, uint32_t index) {
    return asset->names + (kind == SELECTOR_CLIP ? asset->clips[index].name_offset : asset->variants[index]);
}

static bool parse_index(const char *text, uint32_t count, uint32_t *index) {
    guint64 number = NO_INDEX;
    if (!g_str_equal(text, "none") &&
        !(count > 0 && g_ascii_string_to_unsigned(text, 10, 0, count - 1, &number, nullptr)))
        return false;
    *index = (uint32_t)number;
    return true;
}

static bool find_choice(const SceneAsset *asset, SelectorKind kind, const char *selector, uint32_t *index) {
    uint32_t count = get_choice_count(asset, kind);
    if (*selector == '#' && parse_index(selector + 1, count, index))
        return true;
    for (uint32_t i = 0; *selector && i < count; i++) {
        if (g_str_equal(selector, get_choice_name(asset, kind, i))) {
            *index = i;
            return true;
        }
    }
    return parse_index(selector, count, index);
}

bool selector_resolve(const SceneAsset *asset, SelectorKind kind, const char *selector, uint32_t *index,
                      Error *error) {
    if (find_choice(asset, kind, selector, index))
        return true;
    const char *noun = kind == SELECTOR_CLIP ? "animation" : "variant";
    uint32_t count = get_choice_count(asset, kind), listed_count = 0;
    if (count == 0)
        return FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT, "unknown %s '%.100s'; the model has no %ss",
                              noun, selector, noun);
    g_autoptr(GString) choices = g_string_new(nullptr);
    for (; listed_count < count && choices->len < MAX_CHOICE_LIST_LENGTH; listed_count++) {
        const char *name = get_choice_name(asset, kind, listed_count);
        g_string_append_printf(choices, *name ? "%u '%.100s', " : "%u, ", listed_count, name);
    }
    if (listed_count < count)
        g_string_append_printf(choices, "%u more that tripod info lists, ", count - listed_count);
    return FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT, "unknown %s '%.100s'; choose from %sor none", noun,
                          selector, choices->str);
}

static bool resolves_to(const SceneAsset *asset, SelectorKind kind, const char *selector, uint32_t index) {
    uint32_t resolved_index;
    return find_choice(asset, kind, selector, &resolved_index) && resolved_index == index;
}

char *selector_format(const SceneAsset *asset, SelectorKind kind, uint32_t index) {
    if (index != NO_INDEX && resolves_to(asset, kind, get_choice_name(asset, kind, index), index))
        return g_strdup(get_choice_name(asset, kind, index));
    g_autofree char *prefixed = index == NO_INDEX ? g_strdup("#none") : g_strdup_printf("#%u", index);
    return g_strdup(resolves_to(asset, kind, prefixed + 1, index) ? prefixed + 1 : prefixed);
}
