#include "input/config.h"

#include "base/text.h"
#include "input/name_lookup.h"
#include "input/text_file.h"

#include <ini.h>
#include <stdlib.h>

static constexpr double MAX_DEAD_ZONE = 0.9;

// inih passes no line number to its handler, so read_line supplies the lines and counts them.
typedef struct ConfigParser {
    Config *config;
    const char *cursor;
    unsigned line_number;
    bool has_newer_format;
} ConfigParser;

char *config_get_default_path() {
    return g_build_filename(g_get_user_config_dir(), "tripod", "config.ini", nullptr);
}

bool config_parse_number(const char *text, double *number, Error *error) {
    static const char *const boolean_names[] = {"off", "on", "false", "true", "no", "yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(boolean_names); i++) {
        *number = (double)(i % 2);
        if (g_ascii_strcasecmp(text, boolean_names[i]) == 0)
            return true;
    }
    if (text_parse_number(text, number))
        return true;
    const char *closest = g_ascii_isalpha(*text)
                              ? text_find_closest_match(text, boolean_names, G_N_ELEMENTS(boolean_names))
                              : nullptr;
    if (closest)
        return FAIL(error, "'%s' is not a number; did you mean '%s'?", text, closest);
    return FAIL(error, "'%.60s' is not a number%s", text,
                strchr(text, ',') ? "; write decimals with a point" : "");
}

static bool parse_bounded_number(const char *key, const char *text, double minimum, double maximum,
                                 double *setting, Error *error) {
    double number;
    if (!config_parse_number(text, &number, error))
        return false;
    if (number < minimum || number > maximum)
        return FAIL(error, "%s goes from %g to %g, not %s", key, minimum, maximum, text);
    *setting = number;
    return true;
}

static bool parse_boolean(const char *key, const char *text, bool *setting, Error *error) {
    double number;
    if (!config_parse_number(text, &number, error) || (number != 0 && number != 1))
        return FAIL(error, "%s is on or off, not '%.60s'", key, text);
    *setting = number != 0;
    return true;
}

static bool parse_viewer_setting(ConfigParser *parser, const char *key, const char *value, Error *error) {
    enum { FORMAT, CONTROLLER, GRID, OVERLAY, SCALE, DEAD_ZONE };
    static const char *const keys[] = {"format", "controller", "grid", "overlay", "scale", "dead-zone"};
    Config *config = parser->config;
    size_t index;
    double format_version;
    if (!lookup_name("setting", key, keys, G_N_ELEMENTS(keys), &index, error))
        return false;
    switch (index) {
    case FORMAT:
        if (!parse_bounded_number(key, value, 1, G_MAXINT, &format_version, error))
            return false;
        parser->has_newer_format |= format_version > CONFIG_FORMAT_VERSION;
        return true;
    case CONTROLLER:
        g_free(config->controller.name);
        config->controller = (ConfigEntry){.name = g_strdup(value), .line = parser->line_number};
        return true;
    case GRID: return parse_boolean(key, value, &config->grid, error);
    case OVERLAY: return parse_boolean(key, value, &config->overlay, error);
    case SCALE:
        return parse_bounded_number(key, value, MIN_OVERLAY_SCALE, MAX_OVERLAY_SCALE, &config->scale, error);
    default: return parse_bounded_number(key, value, 0, MAX_DEAD_ZONE, &config->dead_zone, error);
    }
}

void config_suggest_section(const char *name, Error *error) {
    static const char *const sections[] = {"viewer", "keys"};
    g_autofree char *section = g_strndup(name, strcspn(name, "."));
    const char *closest = text_find_closest_match(section, sections, G_N_ELEMENTS(sections));
    if (closest)
        error_set(error, "unknown section [%s]; did you mean [%s]?", section, closest);
}

static bool parse_entry(ConfigParser *parser, const char *section, const char *key, const char *value,
                        Error *error) {
    ConfigEntry entry = {.line = parser->line_number};
    if (!*section || g_ascii_strcasecmp(section, "viewer") == 0)
        return parse_viewer_setting(parser, key, value, error);
    bool is_binding = g_ascii_strcasecmp(section, "keys") == 0;
    if (is_binding && !chord_list_parse(value, &entry.chords, error))
        return false;
    if (!is_binding && !config_parse_number(value, &entry.value, error)) {
        config_suggest_section(section, error);
        return false;
    }
    entry.name = is_binding ? g_strdup(key) : g_strconcat(section, ".", key, nullptr);
    g_array_append_val(is_binding ? parser->config->bindings : parser->config->parameters, entry);
    return true;
}

static void add_line_error(const ConfigParser *parser, const char *message) {
    g_ptr_array_add(parser->config->errors,
                    g_strdup_printf("%s:%u: %s", parser->config->path, parser->line_number, message));
}

static int on_entry(void *context, const char *section, const char *key, const char *value) {
    ConfigParser *parser = context;
    g_autofree char *trimmed_section = g_strstrip(g_strdup(section));
    g_autofree char *unquoted_value =
        g_strstrip(g_strdelimit(g_strndup(value, strcspn(value, "#")), "\"", ' '));
    Error error;
    if (!parse_entry(parser, trimmed_section, key, unquoted_value, &error))
        add_line_error(parser, error.message);
    return true;
}

static int ignore_entry(void *, const char *, const char *, const char *) {
    return true;
}

// Removes the indentation, which inih would read as a continuation line.
static char *read_line(char *line, int capacity, void *context) {
    ConfigParser *parser = context;
    if (!*parser->cursor)
        return nullptr;
    const char *start = parser->cursor + strspn(parser->cursor, " \t"), *end = strchrnul(start, '\n');
    parser->cursor = *end ? end + 1 : end;
    parser->line_number++;
    g_strlcpy(line, start, (size_t)MIN(end - start + 1, capacity));
    if (end - start >= capacity && !strpbrk(line, "#;")) {
        add_line_error(parser, "the line is too long");
        *line = '\0';
    }
    // inih reports only a file's first syntax error, so each line is also parsed alone.
    if (ini_parse_string(line, ignore_entry, nullptr) > 0)
        add_line_error(parser, "expected [SECTION] or KEY = VALUE");
    return line;
}

static void clear_entry(void *entry) {
    g_free(((ConfigEntry *)entry)->name);
}

GArray *config_create_entries() {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(ConfigEntry));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

static Config *create_default_config(const char *path) {
    Config *config = g_new(Config, 1);
    *config = (Config){.path = g_strdup(path),
                       .overlay = true,
                       .dead_zone = DEFAULT_DEAD_ZONE,
                       .parameters = config_create_entries(),
                       .bindings = config_create_entries(),
                       .errors = g_ptr_array_new_with_free_func(g_free)};
    return config;
}

Config *config_parse(const char *path, const char *text, Error *error) {
    ConfigParser parser = {.config = create_default_config(path), .cursor = text};
    ini_parse_stream(read_line, &parser, on_entry, &parser);
    if (!parser.has_newer_format)
        return parser.config;
    error_set(error, "%s has a newer format than %d, so it is neither used nor changed; use a newer tripod",
              path, CONFIG_FORMAT_VERSION);
    config_destroy(parser.config);
    return nullptr;
}

Config *config_read(const char *path) {
    if (!path)
        return create_default_config(nullptr);
    Error error;
    char *text = text_file_read_optional(path, CONFIG_FILE_ROLE, &error);
    Config *config = text ? config_parse(path, text, &error) : nullptr;
    free(text);
    if (!config) {
        config = create_default_config(path);
        g_ptr_array_add(config->errors, g_strdup(error.message));
    }
    return config;
}

void config_destroy(Config *config) {
    if (!config)
        return;
    g_array_unref(config->parameters);
    g_array_unref(config->bindings);
    g_ptr_array_unref(config->errors);
    g_free(config->controller.name);
    g_free(config->path);
    g_free(config);
}
