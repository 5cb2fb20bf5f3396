#include "input/keys.h"

#include "input/name_lookup.h"

#include <glib.h>

#define NAME_STRING(id, name) name,
static const char *const key_names[] = {FOR_EACH_KEYBOARD_KEY(NAME_STRING) FOR_EACH_MOUSE_BUTTON(NAME_STRING)
                                            FOR_EACH_GAMEPAD_BUTTON(NAME_STRING)};
static const char *const axis_names[] = {FOR_EACH_GAMEPAD_AXIS(NAME_STRING)};

// The first alias of a key is also its label.
// clang-format off
static const struct {
    const char *name;
    Key key;
} aliases[] = {
    {"Shift", KEY_LEFT_SHIFT}, {"Ctrl", KEY_LEFT_CONTROL}, {"Control", KEY_LEFT_CONTROL},
    {"left-ctrl", KEY_LEFT_CONTROL}, {"Right-Ctrl", KEY_RIGHT_CONTROL}, {"Alt", KEY_LEFT_ALT},
    {"Esc", KEY_ESCAPE}, {"Enter", KEY_ENTER}, {"Return", KEY_ENTER}, {"PgUp", KEY_PAGE_UP},
    {"PgDn", KEY_PAGE_DOWN}, {"[", KEY_LEFT_BRACKET}, {"]", KEY_RIGHT_BRACKET}, {"'", KEY_APOSTROPHE},
    {",", KEY_COMMA}, {"-", KEY_MINUS}, {".", KEY_PERIOD}, {"/", KEY_SLASH}, {";", KEY_SEMICOLON},
    {"=", KEY_EQUAL}, {"\\", KEY_BACKSLASH}, {"`", KEY_GRAVE_ACCENT},
    {"←", KEY_LEFT}, {"→", KEY_RIGHT}, {"↑", KEY_UP}, {"↓", KEY_DOWN},
    {"arrow-left", KEY_LEFT}, {"arrow-right", KEY_RIGHT}, {"arrow-up", KEY_UP}, {"arrow-down", KEY_DOWN},
};
// clang-format on

const char *key_get_name(Key key) {
    return key_names[key];
}

const char *axis_get_name(Axis axis) {
    return axis_names[axis];
}

bool key_parse(const char *name, Key *key, Error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_ascii_strcasecmp(name, aliases[i].name) == 0) {
            *key = aliases[i].key;
            return true;
        }
    }
    size_t index;
    bool is_found = lookup_name("key", name, key_names, KEY_COUNT, &index, error);
    *key = (Key)index;
    return is_found;
}

bool axis_parse(const char *name, Axis *axis, Error *error) {
    size_t index;
    bool is_found = lookup_name("axis", name, axis_names, AXIS_COUNT, &index, error);
    *axis = (Axis)index;
    return is_found;
}

bool chord_parse(const char *text, Chord *chord, Error *error) {
    g_auto(GStrv) parts = g_strsplit(text, "+", 5);
    *chord = (Chord){};
    if (!parts[0])
        return FAIL(error, "a key name is missing");
    for (char **part = parts; *part; part++) {
        bool is_known = key_parse(g_strstrip(*part), &chord->key, error);
        if (!part[1])
            return is_known;
        if (!is_known || !key_get_modifier(chord->key))
            return FAIL(error, "only ctrl, alt and shift can come before a '+', not '%s'", *part);
        chord->modifiers |= key_get_modifier(chord->key);
    }
    return true;
}

unsigned key_get_modifier(Key key) {
    switch (key) {
    case KEY_LEFT_CONTROL:
    case KEY_RIGHT_CONTROL: return TRIPOD_CONTROL;
    case KEY_LEFT_ALT:
    case KEY_RIGHT_ALT: return TRIPOD_ALT;
    case KEY_LEFT_SHIFT:
    case KEY_RIGHT_SHIFT: return TRIPOD_SHIFT;
    default: return 0;
    }
}

// "caps-lock" becomes "Caps Lock".
static void append_title_case(GString *label, const char *name) {
    for (const char *cursor = name; *cursor; cursor++) {
        bool starts_word = cursor == name || cursor[-1] == '-';
        g_string_append_c(label, *cursor == '-' && cursor != name ? ' '
                                 : starts_word                    ? g_ascii_toupper(*cursor)
                                                                  : *cursor);
    }
}

static const char *get_display_name(Key key) {
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (aliases[i].key == key)
            return aliases[i].name;
    return key_names[key];
}

char *chord_get_label(Chord chord, const KeyLayout *layout) {
    GString *label = g_string_new(chord.modifiers & TRIPOD_CONTROL ? "Ctrl+" : "");
    g_string_append(label, chord.modifiers & TRIPOD_ALT ? "Alt+" : "");
    g_string_append(label, chord.modifiers & TRIPOD_SHIFT ? "Shift+" : "");
    const char *layout_label = layout->labels[chord.key];
    if (*layout_label && g_utf8_validate(layout_label, -1, nullptr))
        g_string_append_unichar(label, g_unichar_toupper(g_utf8_get_char(layout_label)));
    else
        append_title_case(label, get_display_name(chord.key));
    return g_string_free(label, FALSE);
}
