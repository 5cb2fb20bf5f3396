// The user's INI file: viewer settings, controller parameters and bindings. docs/config.md is the reference.
#pragma once

#include "input/bindings.h"

#include <glib.h>

constexpr int CONFIG_FORMAT_VERSION = 1;
constexpr char CONFIG_FILE_ROLE[] = "the config file"; // for base/file_guard.h
constexpr double MIN_OVERLAY_SCALE = 0.5;
constexpr double MAX_OVERLAY_SCALE = 6;
constexpr double DEFAULT_DEAD_ZONE = 0.15;

// A line that may name a controller, and so can be validated only once the plugins are known.
typedef struct ConfigEntry {
    char *name; // NAME.KEY for a parameter; ACTION or NAME.ACTION for a binding
    unsigned line;
    double value;     // of a parameter
    ChordList chords; // of a binding
} ConfigEntry;

typedef struct Config {
    char *path;             // nullptr if no file is used
    ConfigEntry controller; // the initial controller; its name may be nullptr
    bool grid, overlay;
    double scale; // of the overlay; 0 uses the display's
    double dead_zone;
    GArray *parameters, *bindings; // of ConfigEntry
    GPtrArray *errors;             // a message for each ignored line, as "PATH:LINE: ..."
} Config;

// tripod/config.ini in the XDG config directory. Free it with g_free.
char *config_get_default_path();

// Never fails: a missing or invalid setting keeps its default. A nullptr path gives the defaults.
Config *config_read(const char *path);

// Parses decoded text. Fails only if its format version is newer than CONFIG_FORMAT_VERSION.
[[nodiscard]] Config *config_parse(const char *path, const char *text, Error *error);

// Accepts nullptr.
void config_destroy(Config *config);

// Parses a number, or on, off, true, false, yes or no.
[[nodiscard]] bool config_parse_number(const char *text, double *number, Error *error);

// Replaces the error of the rejected parameter `name` if its section is a likely typo of [viewer] or [keys].
void config_suggest_section(const char *name, Error *error);

// An empty array of ConfigEntry that frees their names.
GArray *config_create_entries();
