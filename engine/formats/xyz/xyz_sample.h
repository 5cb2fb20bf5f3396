// Lines from the start of a text file, and from evenly spaced offsets in the rest of it.
#pragma once

#include "formats/common/load_context.h"

typedef struct SampleLine {
    const char *text; // starts with a token, and ends with a line break
    uint64_t offset;
} SampleLine;

typedef struct XyzSample {
    GArray *lines;    // of SampleLine, in file order; empty lines are omitted
    guint head_count; // the first lines, which are consecutive
    GStringChunk *storage;
} XyzSample;

// Deinitialise the sample even after a failure.
[[nodiscard]] bool xyz_sample_read(XyzSample *sample, LoadContext *context);

// Accepts a zeroed sample.
void xyz_sample_deinit(XyzSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(XyzSample, xyz_sample_deinit)

static inline const SampleLine *xyz_sample_get_line(const XyzSample *sample, guint index) {
    return &g_array_index(sample->lines, SampleLine, index);
}
