// Maps chords to actions. In order of precedence: the user's bindings, the viewer's defaults, the active
// controller's defaults, and the viewer's defaults for playback and the up axis. Every `controller` here is
// the active one, and may be nullptr.
#pragma once

#include "input/actions.h"
#include "input/keys.h"

typedef struct Bindings Bindings;

constexpr unsigned MAX_CHORD_COUNT = 6;

typedef struct ChordList {
    Chord items[MAX_CHORD_COUNT];
    unsigned count;
} ChordList;

// Parses "f, ctrl+h, pad-y". "none" and "" are empty lists.
[[nodiscard]] bool chord_list_parse(const char *text, ChordList *chords, Error *error);

Bindings *bindings_create();

// Accepts nullptr.
void bindings_destroy(Bindings *bindings);

// Replaces an action's chords. The action may belong to a controller that is not loaded yet.
void bindings_set(Bindings *bindings, const char *action_name, ChordList chords);

// Returns the chord's action, or ACTION_NONE. An unbound chord falls back to the chord without Shift, and
// then to the bare key if that is bound to a held action.
Action bindings_resolve(const Bindings *bindings, const tripod_controller *controller, Chord chord);

// Returns those of the action's chords that no other action takes precedence for.
ChordList bindings_get_chords(const Bindings *bindings, const tripod_controller *controller, Action action);

// Fails if a default key of any of the controller's actions is unknown or resolves to another action, and
// lists each of them. Actions that the user has rebound are exempt.
[[nodiscard]] bool bindings_check_default_keys(const Bindings *bindings, const tripod_controller *controller,
                                               Error *error);
