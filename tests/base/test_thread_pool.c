#include "base/thread_pool.h"

#include "check.h"

#include <glib.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

static constexpr size_t INDEX_COUNT = 1000;

typedef struct VisitLog {
    int visit_counts[INDEX_COUNT + 1];
    atomic_int active_calls[PARALLEL_MAX_WORKERS];
    atomic_bool has_invalid_worker;
} VisitLog;

static void count_visits(void *context, size_t begin, size_t end, unsigned worker) {
    VisitLog *log = context;
    if (worker >= parallel_get_worker_count() || log->active_calls[worker]++ != 0)
        log->has_invalid_worker = true;
    for (size_t i = begin; i < end; i++)
        log->visit_counts[i]++;
    log->active_calls[worker]--;
}

static bool run_checked_loop() {
    VisitLog log = {};
    parallel_for(INDEX_COUNT, 7, count_visits, &log);
    bool is_correct = !log.has_invalid_worker && log.visit_counts[INDEX_COUNT] == 0;
    for (size_t i = 0; i < INDEX_COUNT; i++)
        is_correct &= log.visit_counts[i] == 1;
    return is_correct;
}

static unsigned count_threads() {
    g_autoptr(GDir) directory = g_dir_open("/proc/self/task", 0, nullptr);
    unsigned count = 0;
    while (g_dir_read_name(directory))
        count++;
    return count;
}

static void record_thread_id(void *context, size_t begin, [[maybe_unused]] size_t end,
                             [[maybe_unused]] unsigned worker) {
    ((pid_t *)context)[begin] = gettid();
    g_usleep(100);
}

TEST(parallel_for_visits_each_index_once) {
    for (int i = 0; i < 200; i++)
        assert_true(run_checked_loop());
}

TEST(parallel_for_reuses_its_threads) {
    g_autoptr(GHashTable) thread_ids = g_hash_table_new(nullptr, nullptr);
    for (int i = 0; i < 50; i++) {
        pid_t ids[8];
        parallel_for(G_N_ELEMENTS(ids), 1, record_thread_id, ids);
        for (size_t j = 0; j < G_N_ELEMENTS(ids); j++)
            g_hash_table_add(thread_ids, GINT_TO_POINTER(ids[j]));
    }
    assert_in_range(g_hash_table_size(thread_ids), MIN(parallel_get_worker_count(), 2),
                    parallel_get_worker_count());
    assert_int_equal(count_threads(), parallel_get_worker_count());
}

static void run_nested_loop(void *context, [[maybe_unused]] size_t begin, [[maybe_unused]] size_t end,
                            [[maybe_unused]] unsigned worker) {
    *(atomic_int *)context += run_checked_loop();
}

static void run_outer_loop(void *context) {
    parallel_for(50, 1, run_nested_loop, context);
}

TEST(loops_may_nest_and_run_concurrently) {
    atomic_int correct_count = 0;
    Error error;
    Task *normal = task_start(run_outer_loop, &correct_count, TASK_PRIORITY_NORMAL, &error);
    Task *background = task_start(run_outer_loop, &correct_count, TASK_PRIORITY_BACKGROUND, &error);
    run_outer_loop(&correct_count);
    task_join(normal);
    task_join(background);
    assert_int_equal(correct_count, 150);
}

static void wait_for_semaphore(void *semaphore) {
    sem_wait(semaphore);
}

TEST(blocked_tasks_delay_no_other_work) {
    sem_t semaphores[2 * PARALLEL_MAX_WORKERS];
    Task *tasks[G_N_ELEMENTS(semaphores)];
    Error error;
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++) {
        sem_init(&semaphores[i], 0, 0);
        tasks[i] = task_start(wait_for_semaphore, &semaphores[i], TASK_PRIORITY_NORMAL, &error);
        require(tasks[i]);
    }
    assert_true(run_checked_loop());
    for (size_t i = G_N_ELEMENTS(tasks); i-- > 0;) { // the last task finishes while all earlier ones block
        assert_false(task_is_finished(tasks[i]));
        sem_post(&semaphores[i]);
        while (!task_is_finished(tasks[i]))
            g_usleep(100);
        task_join(tasks[i]);
    }
}

static void record_nice_value(void *context, size_t begin, [[maybe_unused]] size_t end,
                              [[maybe_unused]] unsigned worker) {
    ((int *)context)[begin] = getpriority(PRIO_PROCESS, gettid());
    g_usleep(100);
}

static void record_nice_values(void *context) {
    parallel_for(64, 1, record_nice_value, context);
}

TEST(workers_have_the_priority_of_their_caller) {
    int normal_nice_value = getpriority(PRIO_PROCESS, gettid()), background[64], normal[64];
    Error error;
    task_join(task_start(record_nice_values, background, TASK_PRIORITY_BACKGROUND, &error));
    record_nice_values(normal);
    for (size_t i = 0; i < 64; i++) {
        assert_int_equal(background[i], MAX(normal_nice_value, 5));
        assert_int_equal(normal[i], normal_nice_value);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parallel_for_visits_each_index_once),
        cmocka_unit_test(parallel_for_reuses_its_threads), // before any test that starts more threads
        cmocka_unit_test(loops_may_nest_and_run_concurrently),
        cmocka_unit_test(blocked_tasks_delay_no_other_work),
        cmocka_unit_test(workers_have_the_priority_of_their_caller),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
