// The CSV of poses that replay prints and the window's --poses writes.
#pragma once

#include "session/session.h"

#include <stdio.h>

constexpr char POSE_TABLE_HEADER[] =
    "time,controller,eye_x,eye_y,eye_z,forward_x,forward_y,forward_z,up_x,up_y,up_z,distance,fov,"
    "projection\n";

// Registers `path` as the output of --poses, and fails if it holds anything but an earlier pose table. It
// does not change the file, so call it before any lengthy work.
[[nodiscard]] bool pose_table_reserve(const char *path, Error *error);

// Calls pose_table_reserve, then creates or truncates the file. The stream is line-buffered.
[[nodiscard]] FILE *pose_table_open(const char *path, Error *error);

void pose_table_write_row(FILE *table, double time, const Session *session);

// Fails if any row was not written. `name` is for the message.
[[nodiscard]] bool pose_table_close(FILE *table, const char *name, Error *error);
