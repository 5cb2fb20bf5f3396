// Keeps the rig's controllers configured as plugins are discovered and reloaded.
#include "session/session_state.h"

// Once for each version of a plugin.
static void report_unusable_keys(Session *session, const tripod_controller *controller) {
    const tripod_controller *plugin = plugins_find(session->plugins, controller->name);
    if (!plugin || plugin == g_hash_table_lookup(session->checked_plugins, controller->name))
        return;
    g_hash_table_insert(session->checked_plugins, g_strdup(controller->name), (void *)plugin);
    Error error;
    if (!bindings_check_default_keys(session->bindings, controller, &error))
        session_notify(session, true, error.message);
}

void session_configure_controllers(Session *session) {
    GHashTable *configured = session->run.configured_controllers;
    tripod_rig *rig = session->run.viewport->rig;
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++) {
        const tripod_controller *controller = tripod_rig_controller(rig, i);
        if (g_hash_table_add(configured, g_strdup(controller->name)))
            parameter_settings_apply(&session->parameters, rig, i);
        report_unusable_keys(session, controller);
    }
}

void session_discover_plugins(Session *session) {
    plugins_discover(session->plugins, session->run.viewport->rig);
    session_configure_controllers(session);
    session_record_rig_changes(session);
}

void session_update_plugins(Session *session) {
    if (!plugins_update(session->plugins, session->run.viewport->rig))
        return;
    session_configure_controllers(session);
    session_record_rig_changes(session);
}
