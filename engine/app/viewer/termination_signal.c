#include "viewer/termination_signal.h"

#include "base/thread_pool.h"

#include <glib.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

static struct {
    atomic_int signal_number;
    sem_t semaphore; // sem_post is async-signal-safe, which `on_signal` need not be
    Task *task;
    void (*on_signal)(void *context);
} watcher;

static void handle_signal(int signal_number) {
    watcher.signal_number = signal_number;
    sem_post(&watcher.semaphore);
}

static void wait_for_signal(void *context) {
    while (sem_wait(&watcher.semaphore) != 0) // EINTR
        continue;
    if (watcher.signal_number)
        watcher.on_signal(context);
}

bool termination_signal_start_watching(void (*on_signal)(void *context), void *context, Error *error) {
    watcher.on_signal = on_signal;
    sem_init(&watcher.semaphore, 0, 0);
    watcher.task = task_start(wait_for_signal, context, TASK_PRIORITY_NORMAL, error);
    if (!watcher.task)
        return false;
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART | SA_RESETHAND}, inherited;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    if (sigaction(SIGHUP, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, nullptr);
    return true;
}

void termination_signal_stop_watching() {
    if (!watcher.task)
        return;
    sem_post(&watcher.semaphore);
    g_clear_pointer(&watcher.task, task_join);
}

bool termination_signal_is_received() {
    return watcher.signal_number != 0;
}

void termination_signal_reraise() {
    if (watcher.signal_number) // SA_RESETHAND has restored its default action
        raise(watcher.signal_number);
}
