// The rig's implementation of tripod_host: rays, bookmarks and logging.
#pragma once

#include <tripod/rig.h>

// Sets the callbacks of `rig->host`.
void rig_init_host(tripod_rig *rig);

// Passes `rig->message` to the embedding program.
void rig_send_notice(const tripod_rig *rig, tripod_notice kind);

// Sends `rig->pending_log_line`, if there is one, as a notice.
void rig_flush_log(tripod_rig *rig);
