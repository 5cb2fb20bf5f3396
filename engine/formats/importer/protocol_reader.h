// Reads and validates the records of protocol.h. A malformed model may corrupt the importer process without
// killing it, so no field is trusted.
#pragma once

#include "formats/common/load_context.h"

typedef struct ProtocolInput {
    // Reads exactly `size` bytes, or sets the load's error.
    bool (*read_bytes)(void *user_data, void *bytes, size_t size);
    void *user_data;
} ProtocolInput;

// Adds every record up to RECORD_END to the context's asset. RECORD_ERROR fails with its code and message.
[[nodiscard]] bool protocol_read_asset(LoadContext *context, ProtocolInput input);
