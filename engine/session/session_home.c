// The up axis, and the starting view that depends on it.
#include "session/session_state.h"
#include "session/start_view.h"

bool session_update_start_pose(const Session *session, Document *document, bool z_up, StartPoseCache *cache,
                               Error *error) {
    tripod_vec2 size = session->run.viewport->size;
    StartPoseCache updated = {
        .aspect = size.x / size.y, .scene_version = document_get_scene(document)->version, .z_up = z_up};
    if (cache->aspect == updated.aspect && cache->scene_version == updated.scene_version &&
        cache->z_up == z_up)
        return true;
    if (!start_view_compute_pose(&session->options, document, z_up, updated.aspect, &updated.pose, error))
        return false;
    *cache = updated;
    return true;
}

bool session_set_up_axis(Session *session, bool z_up, Error *error) {
    if (!session_update_start_pose(session, session->document, z_up, &session->start_pose, error))
        return false;
    session_record_event(session, (Event){.kind = EVENT_UP, .code = z_up});
    viewport_set_z_up(session->run.viewport, z_up);
    session_record_event(session, (Event){.kind = EVENT_HOME, .pose = session->start_pose.pose});
    viewport_set_home(session->run.viewport, &session->start_pose.pose);
    return true;
}

bool session_change_up_axis(Session *session, Error *error) {
    bool z_up = !session->run.viewport->z_up;
    session->run.chosen_up = z_up ? UP_Z : UP_Y;
    return session_set_up_axis(session, z_up, error);
}
