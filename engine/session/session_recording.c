// Writes what the session applies to its recorder. Replaying that makes the same calls on the rig.
#include "session/session_state.h"

void session_record_event(Session *session, Event event) {
    if (!session->recorder)
        return;
    event.time = session->run.viewport->time;
    Error error;
    bool is_written = recorder_write(session->recorder, &event, &error);
    g_autofree char *backup_path = recorder_take_backup_path(session->recorder);
    if (backup_path) {
        g_autofree char *text =
            g_strconcat("Moved the earlier recording to the backup ", backup_path, nullptr);
        session_notify(session, false, text);
    }
    if (!is_written)
        session_notify(session, true, error.message);
}

// Default values are included, so that a later change of a default does not change the replay.
static void record_parameters(Session *session, uint32_t controller_index) {
    const tripod_rig *rig = session->run.viewport->rig;
    const tripod_controller *controller = tripod_rig_controller(rig, controller_index);
    for (uint32_t i = 0; controller->parameters[i].key; i++) {
        g_autofree char *name = g_strconcat(controller->name, ".", controller->parameters[i].key, nullptr);
        session_record_event(session, (Event){.kind = EVENT_SET,
                                              .text = name,
                                              .value = tripod_rig_parameter(rig, controller_index, i)});
    }
}

// A recording names only the controllers that it uses, so it replays where other plugins are missing.
void session_record_switch(Session *session, uint32_t controller_index) {
    if (!session->recorder)
        return;
    SessionRun *run = &session->run;
    const char *name = tripod_rig_controller(run->viewport->rig, controller_index)->name;
    record_parameters(session, controller_index);
    session_record_event(session, (Event){.kind = EVENT_SWITCH, .text = name});
    g_free(run->recorded_controller);
    run->recorded_controller = g_strdup(name);
    const tripod_controller *plugin = plugins_find(session->plugins, name);
    if (plugin)
        g_hash_table_insert(run->recorded_plugins, g_strdup(name), (void *)plugin);
}

// Replacing a plugin's code stops smoothing and ends a drag, so a replay must replace it too.
static void record_reloads(Session *session) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, session->run.recorded_plugins);
    for (void *name, *recorded_plugin; g_hash_table_iter_next(&iterator, &name, &recorded_plugin);) {
        const tripod_controller *plugin = plugins_find(session->plugins, name);
        if (!plugin || plugin == recorded_plugin)
            continue;
        g_hash_table_iter_replace(&iterator, (void *)plugin);
        session_record_event(session, (Event){.kind = EVENT_RELOAD, .text = name});
        record_parameters(session, (uint32_t)tripod_rig_find(session->run.viewport->rig, name));
    }
}

void session_record_rig_changes(Session *session) {
    const SessionRun *run = &session->run;
    if (!run->recorded_controller)
        return;
    record_reloads(session);
    if (!g_str_equal(run->recorded_controller, viewport_get_controller(run->viewport)->name))
        session_record_switch(session, tripod_rig_active(run->viewport->rig));
}

void session_record(Session *session, Recorder *recorder) {
    session->recorder = recorder;
}
