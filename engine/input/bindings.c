#include "input/bindings.h"

#include <glib.h>

typedef struct Binding {
    ChordList chords;
    bool is_user_defined;
} Binding;

struct Bindings {
    Binding built_in[ACTION_COUNT];
    GHashTable *controller_bindings; // from "name.action" in lower case to a user-defined Binding
};

bool chord_list_parse(const char *text, ChordList *chords, Error *error) {
    *chords = (ChordList){};
    if (g_ascii_strcasecmp(text, "none") == 0)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ",", MAX_CHORD_COUNT + 1);
    for (char **part = parts; *part; part++) {
        if (chords->count == MAX_CHORD_COUNT)
            return FAIL(error, "an action can have at most %u keys", MAX_CHORD_COUNT);
        if (!chord_parse(g_strstrip(*part), &chords->items[chords->count], error))
            return false;
        chords->count++;
    }
    return true;
}

static Binding get_default_binding(Action action, const tripod_controller *controller) {
    Binding binding = {};
    Error ignored; // bindings_check_default_keys reports it
    (void)chord_list_parse(action_get_default_keys(action, controller), &binding.chords, &ignored);
    return binding;
}

Bindings *bindings_create() {
    Bindings *bindings = g_new(Bindings, 1);
    for (Action action = 0; action < ACTION_COUNT; action++)
        bindings->built_in[action] = get_default_binding(action, nullptr);
    bindings->controller_bindings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return bindings;
}

void bindings_destroy(Bindings *bindings) {
    if (!bindings)
        return;
    g_hash_table_destroy(bindings->controller_bindings);
    g_free(bindings);
}

void bindings_set(Bindings *bindings, const char *action_name, ChordList chords) {
    Binding binding = {chords, .is_user_defined = true};
    Action action;
    Error ignored;
    if (action_parse(action_name, nullptr, &action, &ignored))
        bindings->built_in[action] = binding;
    else
        g_hash_table_insert(bindings->controller_bindings, g_ascii_strdown(action_name, -1),
                            g_memdup2(&binding, sizeof binding));
}

static Binding get_binding(const Bindings *bindings, const tripod_controller *controller, Action action) {
    if (action < ACTION_COUNT)
        return bindings->built_in[action];
    g_autofree char *name = g_ascii_strdown(action_get_name(action, controller).text, -1);
    const Binding *user_binding = g_hash_table_lookup(bindings->controller_bindings, name);
    return user_binding ? *user_binding : get_default_binding(action, controller);
}

// A released plugin may rely on the playback and up axis keys being free, so those come last.
static unsigned get_default_precedence(Action action) {
    if (action_controls_playback(action) || action == ACTION_UP_AXIS)
        return 0;
    return action >= ACTION_COUNT ? 1 : 2;
}

static Action resolve_exact_chord(const Bindings *bindings, const tripod_controller *controller,
                                  Chord chord) {
    Action default_action = ACTION_NONE, action_count = action_get_count(controller);
    for (Action action = 0; action < action_count; action++) {
        Binding binding = get_binding(bindings, controller, action);
        for (unsigned i = 0; i < binding.chords.count; i++) {
            Chord bound = binding.chords.items[i];
            if (bound.key != chord.key || bound.modifiers != chord.modifiers)
                continue;
            if (binding.is_user_defined)
                return action;
            if (default_action == ACTION_NONE ||
                get_default_precedence(action) > get_default_precedence(default_action))
                default_action = action;
        }
    }
    return default_action;
}

Action bindings_resolve(const Bindings *bindings, const tripod_controller *controller, Chord chord) {
    Action action = resolve_exact_chord(bindings, controller, chord);
    if (action == ACTION_NONE && chord.modifiers & TRIPOD_SHIFT)
        action =
            resolve_exact_chord(bindings, controller, (Chord){chord.key, chord.modifiers & ~TRIPOD_SHIFT});
    if (action != ACTION_NONE || !chord.modifiers)
        return action;
    action = resolve_exact_chord(bindings, controller, (Chord){chord.key, 0});
    return action_is_held(action) ? action : ACTION_NONE;
}

ChordList bindings_get_chords(const Bindings *bindings, const tripod_controller *controller, Action action) {
    ChordList bound = get_binding(bindings, controller, action).chords, effective = {};
    for (unsigned i = 0; i < bound.count; i++)
        if (resolve_exact_chord(bindings, controller, bound.items[i]) == action)
            effective.items[effective.count++] = bound.items[i];
    return effective;
}

static bool check_default_keys(const Bindings *bindings, const tripod_controller *controller, Action action,
                               Error *error) {
    const char *keys = action_get_default_keys(action, controller);
    ActionName name = action_get_name(action, controller);
    ChordList chords;
    if (!chord_list_parse(keys, &chords, error)) {
        error_prepend(error, "the key of the action '%s' is invalid: ", name.text);
        return false;
    }
    for (unsigned i = 0; i < chords.count; i++) {
        Action winner = resolve_exact_chord(bindings, controller, chords.items[i]);
        if (winner != action)
            return FAIL(error, "the key '%s' of the action '%s' is taken by '%s'", keys, name.text,
                        action_get_name(winner, controller).text);
    }
    return true;
}

bool bindings_check_default_keys(const Bindings *bindings, const tripod_controller *controller,
                                 Error *error) {
    g_autoptr(GString) conflicts = g_string_new(nullptr);
    for (Action action = ACTION_COUNT; action < action_get_count(controller); action++)
        if (!get_binding(bindings, controller, action).is_user_defined &&
            !check_default_keys(bindings, controller, action, error))
            g_string_append_printf(conflicts, "%s; ", error->message);
    return conflicts->len == 0 || FAIL(error,
                                       "%sr, t, j, k, p and enter are reserved for plugins, and the config "
                                       "file's [keys] can rebind any action",
                                       conflicts->str);
}
