#include "viewer/child_processes.h"

#include <glib.h>
#include <signal.h>
#include <sys/wait.h>

static void kill_children_of_thread(const char *thread_id) {
    g_autofree char *path = g_build_filename("/proc/self/task", thread_id, "children", nullptr);
    g_autofree char *list = nullptr;
    if (!g_file_get_contents(path, &list, nullptr, nullptr))
        return; // the thread has exited
    char *cursor = list;
    for (pid_t child; (child = (pid_t)g_ascii_strtoll(cursor, &cursor, 10)) > 0;) {
        kill(-child, SIGKILL);
        if (kill(child, SIGKILL) == 0)
            waitpid(child, nullptr, 0);
    }
}

void kill_child_processes() {
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, nullptr);
    for (const char *thread_id; threads && (thread_id = g_dir_read_name(threads));)
        kill_children_of_thread(thread_id);
}
