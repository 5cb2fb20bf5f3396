#include "pose_table.h"

#include "base/file_guard.h"

#include <errno.h>
#include <tripod/helpers.h>

bool pose_table_reserve(const char *path, Error *error) {
    return file_guard_add_output(path, "--poses", error) &&
           file_guard_check_signature(path, "--poses", POSE_TABLE_HEADER, error);
}

FILE *pose_table_open(const char *path, Error *error) {
    if (!pose_table_reserve(path, error))
        return nullptr;
    FILE *table = fopen(path, "we");
    if (table)
        setlinebuf(table); // another process may be following the file
    else
        error_set(error, "cannot write to %s: %s", path, g_strerror(errno));
    return table;
}

// A window system library may change the locale, and with it the decimal separator of printf.
static void write_number_field(FILE *table, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    fputs(g_ascii_formatd(text, sizeof text, "%.17g", number), table);
    fputc(',', table);
}

void pose_table_write_row(FILE *table, double time, const Session *session) {
    tripod_pose pose = session_get_pose(session);
    tripod_vec3 vectors[] = {pose.eye, tripod_pose_forward(&pose), tripod_pose_up(&pose)};
    write_number_field(table, time);
    fprintf(table, "%s,", session_get_controller(session)->name);
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++) {
        write_number_field(table, vectors[i].x);
        write_number_field(table, vectors[i].y);
        write_number_field(table, vectors[i].z);
    }
    write_number_field(table, pose.distance);
    write_number_field(table, pose.fov);
    fputs(pose.projection == TRIPOD_ORTHOGRAPHIC ? "orthographic\n" : "perspective\n", table);
}

bool pose_table_close(FILE *table, const char *name, Error *error) {
    bool is_written = !ferror(table);
    return (fclose(table) == 0 && is_written) ||
           FAIL(error, "cannot write to %s: %s", name, g_strerror(errno));
}
