// Validates the controller, parameter and action names in flags, scripts and the config file. Plugin
// discovery would delay the first frame, so it happens only when a name requires it.
#include "session/session_state.h"

static ValidationResult validate_reload(const Session *session, const char *name, Error *error) {
    const tripod_rig *rig = session->run.viewport->rig;
    uint32_t index;
    if (!lookup_controller(rig, name, &index, error))
        return VALIDATION_UNKNOWN;
    if (plugins_find(session->plugins, tripod_rig_controller(rig, index)->name))
        return VALIDATION_OK;
    error_set(error, "%s is built in; only a plugin can be reloaded", name);
    return VALIDATION_INVALID;
}

static ValidationResult validate_with_loaded_plugins(const Session *session, const Event *event,
                                                     Error *error) {
    const tripod_rig *rig = session->run.viewport->rig;
    uint32_t index;
    switch (event->kind) {
    case EVENT_SWITCH:
        return lookup_controller(rig, event->text, &index, error) ? VALIDATION_OK : VALIDATION_UNKNOWN;
    case EVENT_RELOAD: return validate_reload(session, event->text, error);
    case EVENT_SET: return validate_parameter(rig, event->text, event->value, error);
    case EVENT_ACTION: return validate_action(rig, event->text, error);
    default: return VALIDATION_OK;
    }
}

ValidationResult session_validate_event(Session *session, const Event *event, Error *error) {
    ValidationResult result = validate_with_loaded_plugins(session, event, error);
    if (result != VALIDATION_UNKNOWN)
        return result;
    session_discover_plugins(session);
    return validate_with_loaded_plugins(session, event, error);
}

// ---- The config file. An invalid line is only a notice. ----

static Event convert_entry_to_event(EventKind kind, const ConfigEntry *entry) {
    return (Event){.kind = kind, .text = entry->name, .value = entry->value, .line = entry->line};
}

static void report_config_line(const Session *session, const Event *event, Error *error) {
    error_prepend(error, "%s:%u: ", session->desc.config->path, event->line);
    session_notify(session, true, error->message);
}

static void validate_config_entries(Session *session, EventKind kind, const GArray *entries) {
    for (guint i = 0; i < entries->len; i++) {
        Event event = convert_entry_to_event(kind, &g_array_index(entries, ConfigEntry, i));
        Error error;
        ValidationResult result = validate_with_loaded_plugins(session, &event, &error);
        if (result == VALIDATION_UNKNOWN)
            g_array_append_val(session->deferred_config_lines, event);
        else if (result == VALIDATION_INVALID)
            report_config_line(session, &event, &error);
    }
}

static void validate_deferred_config_lines(Session *session) {
    for (guint i = 0; i < session->deferred_config_lines->len; i++) {
        const Event *event = &g_array_index(session->deferred_config_lines, Event, i);
        Error error;
        if (session_validate_event(session, event, &error) == VALIDATION_OK)
            continue;
        if (event->kind == EVENT_SET && !g_str_has_suffix(error.message, "?"))
            config_suggest_section(event->text, &error);
        report_config_line(session, event, &error);
    }
    g_array_set_size(session->deferred_config_lines, 0);
}

bool session_watch_plugins(Session *session, Error *error) {
    validate_deferred_config_lines(session);
    return plugins_watch(session->plugins, error);
}

static void validate_config(Session *session, const Config *config) {
    for (guint i = 0; i < config->errors->len; i++)
        session_notify(session, true, config->errors->pdata[i]);
    if (config->controller.name && !session->options.controller) {
        Event event = convert_entry_to_event(EVENT_SWITCH, &config->controller);
        Error error;
        if (session_validate_event(session, &event, &error) == VALIDATION_OK)
            session->config_controller = event.text;
        else
            report_config_line(session, &event, &error);
    }
    validate_config_entries(session, EVENT_SET, config->parameters);
    validate_config_entries(session, EVENT_ACTION, config->bindings);
}

// ---- Flags ----

static bool parse_set_flag(Session *session, const char *assignment, Error *error) {
    const char *separator = strchr(assignment, '=');
    if (!separator)
        return FAIL(error, "expected NAME.KEY=VALUE; tripod list shows the parameters");
    g_autofree char *name = g_strndup(assignment, (size_t)(separator - assignment));
    Event event = {.kind = EVENT_SET, .text = name};
    if (!config_parse_number(separator + 1, &event.value, error) ||
        session_validate_event(session, &event, error) != VALIDATION_OK)
        return false;
    parameter_settings_add_flag(&session->parameters, name, event.value);
    return true;
}

static bool validate_flags(Session *session, Error *error) {
    const SessionOptions *options = &session->options;
    Event switch_event = {.kind = EVENT_SWITCH, .text = options->controller};
    if (options->controller && session_validate_event(session, &switch_event, error) != VALIDATION_OK)
        return false;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (!parse_set_flag(session, options->settings[i], error)) {
            error_prepend(error, "--set %s: ", options->settings[i]);
            return false;
        }
    }
    return true;
}

bool session_load_settings(Session *session, Error *error) {
    if (!validate_flags(session, error)) {
        error->code = ERROR_INVALID_ARGUMENT;
        return false;
    }
    if (session->desc.config)
        validate_config(session, session->desc.config);
    // Discovery may have configured controllers before the last --set was parsed.
    g_hash_table_remove_all(session->run.configured_controllers);
    session_configure_controllers(session);
    return true;
}
