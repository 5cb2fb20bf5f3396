// inotify watches inodes, not names. So each path is resolved one component at a time, and every directory
// on the way is watched for the name that follows it. After any match, the paths are resolved again.
#include "base/file_watcher.h"

#include "base/clock.h"
#include "base/text_encoding.h"
#include "base/thread_pool.h"

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr int MAX_SYMLINK_COUNT = 40; // in one path, as in the kernel
static constexpr uint32_t NAME_EVENTS = IN_CREATE | IN_MOVED_TO;
static constexpr uint32_t WRITE_EVENTS = IN_MODIFY | IN_CLOSE_WRITE;

typedef struct WatchedPath {
    char *path; // absolute
    unsigned group;
    uint32_t last_event;   // the mask of the latest inotify event since the last report, or 0
    bool has_folded_match; // that event's name equals a missing component only after text_fold_file_name
} WatchedPath;

struct FileWatcher {
    double debounce_seconds;
    void (*on_change)(void *context);
    void *context;
    int inotify_descriptor, stop_descriptor;
    Task *task;

    pthread_mutex_t mutex;      // guards all below. ThreadSanitizer cannot see a GMutex
    GPtrArray *paths;           // of WatchedPath
    GHashTable *subscriptions;  // from "WATCH/NAME" or "WATCH//FOLDED_NAME" to a GPtrArray of WatchedPath; an
                                // empty NAME matches any
    GHashTable *watches;        // the set of inotify watch descriptors in use
    GHashTable *changed_groups; // a set
};

// ---- Resolving paths to inotify watches ----

// Returns errno if the kernel is out of watches. A directory that is missing or unreadable is no error.
static int subscribe(FileWatcher *watcher, WatchedPath *watched, const char *directory, const char *name,
                     uint32_t events) {
    int watch = inotify_add_watch(watcher->inotify_descriptor, directory, events | IN_MASK_ADD | IN_ONLYDIR);
    if (watch < 0)
        return errno == ENOSPC || errno == ENOMEM ? errno : 0;
    g_hash_table_add(watcher->watches, GINT_TO_POINTER(watch));
    g_autofree char *key = g_strdup_printf("%d/%s", watch, name);
    GPtrArray *subscribers = g_hash_table_lookup(watcher->subscriptions, key);
    if (!subscribers) {
        subscribers = g_ptr_array_new();
        g_hash_table_insert(watcher->subscriptions, g_steal_pointer(&key), subscribers);
    }
    g_ptr_array_add(subscribers, watched);
    return 0;
}

static char *create_folded_key_name(const char *name) {
    g_autofree char *folded = text_fold_file_name(name);
    return g_strconcat("/", folded, nullptr);
}

// Each component is subscribed to before it is examined, so no change in between is missed.
static int subscribe_to_components(FileWatcher *watcher, WatchedPath *watched) {
    g_autofree char *resolved = g_strdup("/"); // contains no symlink
    g_autoptr(GString) remainder = g_string_new(watched->path);
    for (int symlink_count = 0; symlink_count <= MAX_SYMLINK_COUNT;) {
        g_string_erase(remainder, 0, (gssize)strspn(remainder->str, "/"));
        if (remainder->len == 0)
            return subscribe(watcher, watched, resolved, "", NAME_EVENTS | WRITE_EVENTS);
        g_autofree char *name = g_strndup(remainder->str, strcspn(remainder->str, "/"));
        g_string_erase(remainder, 0, (gssize)strlen(name));
        int error_number =
            subscribe(watcher, watched, resolved, name, NAME_EVENTS | (remainder->len ? 0 : WRITE_EVENTS));
        if (error_number)
            return error_number;

        g_autofree char *child = g_build_filename(resolved, name, nullptr);
        g_autofree char *target = g_file_read_link(child, nullptr);
        if (!target && !g_file_test(child, G_FILE_TEST_EXISTS)) {
            g_autofree char *folded = create_folded_key_name(name);
            error_number = subscribe(watcher, watched, resolved, folded, NAME_EVENTS | WRITE_EVENTS);
            if (error_number)
                return error_number;
        }
        if (target) {
            symlink_count++;
            g_string_prepend(remainder, target);
            if (target[0] == '/')
                resolved[1] = '\0';
        } else {
            g_free(resolved);
            resolved = g_steal_pointer(&child);
        }
    }
    return 0;
}

static int rebuild_subscriptions(FileWatcher *watcher) {
    g_autoptr(GHashTable) previous_watches = watcher->watches;
    watcher->watches = g_hash_table_new(nullptr, nullptr);
    g_hash_table_remove_all(watcher->subscriptions);
    int error_number = 0;
    for (guint i = 0; i < watcher->paths->len; i++) {
        int result = subscribe_to_components(watcher, watcher->paths->pdata[i]);
        error_number = result ? result : error_number;
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, previous_watches);
    for (void *watch; g_hash_table_iter_next(&iterator, &watch, nullptr);)
        if (!g_hash_table_contains(watcher->watches, watch))
            inotify_rm_watch(watcher->inotify_descriptor, GPOINTER_TO_INT(watch));
    return error_number;
}

// ---- The watcher's thread ----

static bool notify_subscribers(const GPtrArray *subscribers, uint32_t mask, bool is_folded_match) {
    for (guint i = 0; subscribers && i < subscribers->len; i++) {
        WatchedPath *watched = subscribers->pdata[i];
        watched->last_event = mask;
        watched->has_folded_match = is_folded_match;
    }
    return subscribers != nullptr;
}

// Returns whether the event concerns any path.
static bool dispatch_event(FileWatcher *watcher, const struct inotify_event *event) {
    if (event->mask & IN_Q_OVERFLOW)
        return notify_subscribers(watcher->paths, event->mask, false);
    if (event->len == 0)
        return false;
    g_autofree char *folded = create_folded_key_name(event->name);
    g_autofree char *folded_key = g_strdup_printf("%d/%s", event->wd, folded);
    g_autofree char *key = g_strdup_printf("%d/%s", event->wd, event->name);
    bool has_match =
        notify_subscribers(g_hash_table_lookup(watcher->subscriptions, folded_key), event->mask, true);
    has_match |= notify_subscribers(g_hash_table_lookup(watcher->subscriptions, key), event->mask, false);
    strchr(key, '/')[1] = '\0';
    // An editor keeps its swap file open, so a directory does not wait for a close.
    if (event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        has_match |= notify_subscribers(g_hash_table_lookup(watcher->subscriptions, key), event->mask, false);
    return has_match;
}

static bool read_events(FileWatcher *watcher) {
    alignas(struct inotify_event) char buffer[16 * (sizeof(struct inotify_event) + NAME_MAX + 1)];
    ssize_t size = read(watcher->inotify_descriptor, buffer, sizeof buffer);
    bool has_match = false;
    pthread_mutex_lock(&watcher->mutex);
    for (ssize_t offset = 0; offset < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + offset);
        has_match |= dispatch_event(watcher, event);
        offset += (ssize_t)(sizeof *event + event->len);
    }
    pthread_mutex_unlock(&watcher->mutex);
    return has_match;
}

// An empty file that no writer has closed has just been created, and its content is still to come.
static bool is_complete(const WatchedPath *watched) {
    if (watched->has_folded_match) // the entry is not at `path`, so only the event can tell
        return watched->last_event & (IN_CLOSE_WRITE | IN_MOVED_TO | IN_ISDIR);
    struct stat status;
    return !(watched->last_event & IN_MODIFY) && stat(watched->path, &status) == 0 &&
           (status.st_size > 0 || S_ISDIR(status.st_mode) || (watched->last_event & IN_CREATE) == 0);
}

static void report_changes(FileWatcher *watcher) {
    bool has_change = false;
    pthread_mutex_lock(&watcher->mutex);
    rebuild_subscriptions(watcher); // if watches ran out, the others still work
    for (guint i = 0; i < watcher->paths->len; i++) {
        WatchedPath *watched = watcher->paths->pdata[i];
        if (watched->last_event && is_complete(watched)) {
            g_hash_table_add(watcher->changed_groups, GUINT_TO_POINTER(watched->group));
            has_change = true;
        }
        watched->last_event = 0;
    }
    pthread_mutex_unlock(&watcher->mutex);
    if (has_change)
        watcher->on_change(watcher->context);
}

static void run_event_loop(void *context) {
    FileWatcher *watcher = context;
    struct pollfd descriptors[] = {{.fd = watcher->inotify_descriptor, .events = POLLIN},
                                   {.fd = watcher->stop_descriptor, .events = POLLIN}};
    double deadline = INFINITY;
    while (!descriptors[1].revents) {
        int timeout = isinf(deadline) ? -1 : (int)ceil(1000 * fmax(deadline - clock_get_seconds(), 0));
        if (poll(descriptors, G_N_ELEMENTS(descriptors), timeout) > 0 && descriptors[0].revents &&
            read_events(watcher))
            deadline = clock_get_seconds() + watcher->debounce_seconds;
        if (clock_get_seconds() >= deadline) {
            deadline = INFINITY;
            report_changes(watcher);
        }
    }
}

// ---- The interface ----

static void destroy_watched_path(void *element) {
    WatchedPath *watched = element;
    g_free(watched->path);
    g_free(watched);
}

FileWatcher *file_watcher_create(double debounce_seconds, void (*on_change)(void *context), void *context,
                                 Error *error) {
    FileWatcher *watcher = g_new(FileWatcher, 1);
    *watcher = (FileWatcher){
        .debounce_seconds = debounce_seconds,
        .on_change = on_change,
        .context = context,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .paths = g_ptr_array_new_with_free_func(destroy_watched_path),
        .subscriptions =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .watches = g_hash_table_new(nullptr, nullptr),
        .changed_groups = g_hash_table_new(nullptr, nullptr),
    };
    watcher->stop_descriptor = eventfd(0, EFD_CLOEXEC);
    watcher->inotify_descriptor = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (watcher->stop_descriptor < 0 || watcher->inotify_descriptor < 0)
        error_set(error, "cannot watch files for changes: %s", g_strerror(errno));
    else
        watcher->task = task_start(run_event_loop, watcher, TASK_PRIORITY_NORMAL, error);
    if (!watcher->task)
        g_clear_pointer(&watcher, file_watcher_destroy);
    return watcher;
}

void file_watcher_destroy(FileWatcher *watcher) {
    if (!watcher)
        return;
    if (watcher->task)
        eventfd_write(watcher->stop_descriptor, 1); // fails only if the counter overflows
    task_join(watcher->task);
    if (watcher->inotify_descriptor >= 0)
        close(watcher->inotify_descriptor);
    if (watcher->stop_descriptor >= 0)
        close(watcher->stop_descriptor);
    g_hash_table_unref(watcher->subscriptions);
    g_hash_table_unref(watcher->watches);
    g_hash_table_unref(watcher->changed_groups);
    g_ptr_array_unref(watcher->paths);
    pthread_mutex_destroy(&watcher->mutex);
    g_free(watcher);
}

bool file_watcher_set_paths(FileWatcher *watcher, unsigned group, const char *const *paths, size_t path_count,
                            Error *error) {
    g_autofree char *working_directory = g_get_current_dir();
    pthread_mutex_lock(&watcher->mutex);
    // A path that stays keeps any event that is still being debounced.
    g_autoptr(GHashTable) previous =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, destroy_watched_path);
    for (guint i = watcher->paths->len; i-- > 0;) {
        WatchedPath *watched = watcher->paths->pdata[i];
        if (watched->group == group)
            g_hash_table_replace(previous, watched->path, g_ptr_array_steal_index_fast(watcher->paths, i));
    }
    for (size_t i = 0; i < path_count; i++) {
        char *path =
            g_build_filename(g_path_is_absolute(paths[i]) ? "" : working_directory, paths[i], nullptr);
        const WatchedPath *old = g_hash_table_lookup(previous, path);
        WatchedPath watched = {path, group, old ? old->last_event : 0, old && old->has_folded_match};
        g_ptr_array_add(watcher->paths, g_memdup2(&watched, sizeof watched));
    }
    int error_number = rebuild_subscriptions(watcher);
    pthread_mutex_unlock(&watcher->mutex);
    return error_number == 0 ||
           FAIL(error, "cannot watch files for changes: %s",
                error_number == ENOSPC ? "the limit fs.inotify.max_user_watches is reached"
                                       : g_strerror(error_number));
}

bool file_watcher_take_change(FileWatcher *watcher, unsigned group) {
    pthread_mutex_lock(&watcher->mutex);
    bool has_changed = g_hash_table_remove(watcher->changed_groups, GUINT_TO_POINTER(group));
    pthread_mutex_unlock(&watcher->mutex);
    return has_changed;
}
