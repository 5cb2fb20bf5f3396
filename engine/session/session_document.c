// Replaces the session's document, and keeps the visibility rules applied to it.
#include "session/session_state.h"

static bool apply_visibility_rules(const Session *session, Document *document, Error *error) {
    const GArray *rules = session->run.visibility_rules;
    return document_set_visibility(document, (const VisibilityRule *)rules->data, rules->len, error);
}

// A rule that was valid may not match an edited or different model, which is then still shown.
static bool check_rule(const Session *session, const SceneAsset *asset, const VisibilityRule *rule,
                       bool must_match, Error *error) {
    if (visibility_check_rule(asset, rule, error))
        return true;
    if (!must_match)
        session_notify(session, true, error->message);
    return !must_match;
}

// Like a rule, an option must match only the first model.
static bool apply_playback_state(const Session *session, Document *document, bool is_reload, Error *error) {
    const SceneAsset *asset = document_get_scene(document)->asset;
    double run_time = session->run.viewport->time;
    PlaybackState state;
    if (!playback_state_init(&state, &session->options.scene.playback, asset, run_time, error)) {
        if (!session->document)
            return false;
        if (!is_reload)
            session_notify(session, true, error->message);
    }
    if (is_reload && session->document)
        playback_state_carry_over(&state, asset, session_get_playback_state(session),
                                  session_get_asset(session), run_time);
    return document_set_playback_state(document, &state, run_time, error);
}

Document *session_prepare_document(Session *session, SceneState *scene, bool is_reload, Error *error) {
    Document *document = document_create(scene, error);
    const GArray *rules = session->run.visibility_rules;
    bool is_valid = document;
    for (guint i = 0; is_valid && i < rules->len; i++)
        is_valid = check_rule(session, scene->asset, &g_array_index(rules, VisibilityRule, i),
                              !session->document, error);
    if (!is_valid || !apply_visibility_rules(session, document, error) ||
        !apply_playback_state(session, document, is_reload, error))
        g_clear_pointer(&document, document_destroy);
    return document;
}

bool session_replace_document(Session *session, Document *document, Error *error) {
    const SessionDesc *desc = &session->desc;
    if (desc->on_scene && !desc->on_scene(desc->context, document_get_scene(document), error)) {
        document_destroy(document);
        return false;
    }
    viewport_set_document(session->run.viewport, document);
    if (session->owns_document)
        document_destroy(session->document);
    session->document = document;
    session->owns_document = true;
    session->start_pose = (StartPoseCache){};
    return true;
}

bool session_add_visibility_rule(Session *session, VisibilityRule rule, Error *error) {
    SessionRun *run = &session->run;
    if (!check_rule(session, document_get_scene(session->document)->asset, &rule, !run->is_playing_recording,
                    error)) {
        error->code = ERROR_FAILED; // the name came from a script, not from a flag
        return false;
    }
    g_array_append_val(run->visibility_rules, rule);
    run->is_visibility_stale = true;
    return true;
}

bool session_update_visibility(Session *session, Error *error) {
    SessionRun *run = &session->run;
    if (!run->is_visibility_stale)
        return true;
    run->is_visibility_stale = false;
    if (!apply_visibility_rules(session, session->document, error))
        return false;
    viewport_set_document(run->viewport, session->document);
    return true;
}

const VisibilityRule *session_get_visibility_rules(const Session *session, size_t *rule_count) {
    *rule_count = session->run.visibility_rules->len;
    return (const VisibilityRule *)session->run.visibility_rules->data;
}
