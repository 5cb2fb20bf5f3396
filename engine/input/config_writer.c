#include "input/config_writer.h"

#include "input/config.h"
#include "input/number_text.h"
#include "input/text_file.h"

typedef struct SectionUpdate {
    const char *path, *section;
    const ParameterChange *changes;
    size_t change_count;
} SectionUpdate;

// Returns the section's last entry with this key, or with any key for nullptr.
static const ConfigEntry *find_last_entry(const Config *config, const char *section, const char *key) {
    g_autofree char *name = g_strconcat(section, ".", key, nullptr);
    size_t compared_size = key ? strlen(name) + 1 : strlen(name);
    for (guint i = config->parameters->len; i-- > 0;) {
        const ConfigEntry *entry = &g_array_index(config->parameters, ConfigEntry, i);
        if (g_ascii_strncasecmp(entry->name, name, compared_size) == 0)
            return entry;
    }
    return nullptr;
}

static void replace_line(char **line, char *text) {
    g_free(*line);
    *line = text;
}

// Keeps the indentation, the key and any comment.
static void replace_value(char **line, double value) {
    int key_length = (int)strcspn(*line, "=:") + 1;
    const char *comment = strpbrk(*line + key_length, "#;");
    replace_line(line, g_strdup_printf("%.*s %s%s%s", key_length, *line, format_number(value).text,
                                       comment ? " " : "", comment ? comment : ""));
}

static char *apply_update(void *context, char *old_text, Error *error) {
    const SectionUpdate *update = context;
    Config *config = config_parse(update->path, old_text, error);
    if (!config)
        return nullptr;
    g_autofree char *header = g_strdup_printf("[viewer]\nformat = %d", CONFIG_FORMAT_VERSION);
    g_auto(GStrv) lines = g_strsplit(*g_strchomp(old_text) ? old_text : header, "\n", -1);
    g_autoptr(GString) new_lines = g_string_new(nullptr);
    for (size_t i = 0; i < update->change_count; i++) {
        const ParameterChange *change = &update->changes[i];
        const ConfigEntry *entry = find_last_entry(config, update->section, change->key);
        if (!entry)
            g_string_append_printf(new_lines, "\n%s = %s", change->key, format_number(change->value).text);
        else if (entry->value != change->value)
            replace_value(&lines[entry->line - 1], change->value);
    }

    const ConfigEntry *last = find_last_entry(config, update->section, nullptr);
    if (last)
        replace_line(&lines[last->line - 1], g_strconcat(lines[last->line - 1], new_lines->str, nullptr));
    g_autofree char *body = g_strjoinv("\n", lines);
    char *text = last ? g_strconcat(body, "\n", nullptr)
                      : g_strdup_printf("%s\n\n[%s]%s\n", body, update->section, new_lines->str);
    config_destroy(config);
    return text;
}

bool config_write_parameters(const char *path, const char *controller_name, const ParameterChange *changes,
                             size_t change_count, Error *error) {
    SectionUpdate update = {path, controller_name, changes, change_count};
    return change_count == 0 || text_file_update(path, CONFIG_FILE_ROLE, apply_update, &update, error);
}
