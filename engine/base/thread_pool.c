#include "base/thread_pool.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

static constexpr int BACKGROUND_NICE_VALUE = 5;

// A function that up to `open_slot_count` more pool threads may call. `pool_mutex` guards the counts.
struct Task {
    void (*function)(void *context);
    void *context;
    unsigned open_slot_count, running_count;
    atomic_bool is_finished;
    pthread_cond_t finished;
};

// An unprivileged thread cannot raise its priority again, so each priority has threads of its own.
typedef struct WorkQueue {
    GQueue tasks;
    unsigned open_slot_count;   // the sum over `tasks`
    unsigned idle_thread_count; // never below open_slot_count, so no task waits for another
    pthread_cond_t has_work;
} WorkQueue;

static pthread_mutex_t pool_mutex = PTHREAD_MUTEX_INITIALIZER;
static WorkQueue queues[TASK_PRIORITY_COUNT] = {{.has_work = PTHREAD_COND_INITIALIZER},
                                                {.has_work = PTHREAD_COND_INITIALIZER}};
static thread_local TaskPriority thread_priority;

// Called with pool_mutex locked, which it releases while the task runs.
static void run_next_task(WorkQueue *queue) {
    Task *task = g_queue_peek_head(&queue->tasks);
    if (--task->open_slot_count == 0)
        g_queue_pop_head(&queue->tasks);
    queue->open_slot_count--;
    queue->idle_thread_count--;
    task->running_count++;
    pthread_mutex_unlock(&pool_mutex);

    task->function(task->context);

    pthread_mutex_lock(&pool_mutex);
    queue->idle_thread_count++;
    if (--task->running_count == 0) {
        task->is_finished = true;
        pthread_cond_signal(&task->finished);
    }
}

[[noreturn]] static void *run_pool_thread(void *argument) {
    WorkQueue *queue = argument;
    thread_priority = (TaskPriority)(queue - queues);
    if (thread_priority == TASK_PRIORITY_BACKGROUND) // on Linux, the nice value is per thread
        setpriority(PRIO_PROCESS, gettid(), MAX(getpriority(PRIO_PROCESS, gettid()), BACKGROUND_NICE_VALUE));
    pthread_mutex_lock(&pool_mutex);
    while (true) {
        if (queue->open_slot_count > 0)
            run_next_task(queue);
        else
            pthread_cond_wait(&queue->has_work, &pool_mutex);
    }
}

// Offers `task` to up to `thread_count` threads. Returns pthread_create's error number if it got fewer.
static int submit_task(WorkQueue *queue, Task *task, unsigned thread_count) {
    int error_number = 0;
    pthread_mutex_lock(&pool_mutex);
    while (queue->idle_thread_count < queue->open_slot_count + thread_count) {
        pthread_t thread;
        error_number = pthread_create(&thread, nullptr, run_pool_thread, queue);
        if (error_number)
            break;
        pthread_detach(thread);
        queue->idle_thread_count++;
    }
    unsigned slot_count = MIN(thread_count, queue->idle_thread_count - queue->open_slot_count);
    task->open_slot_count = slot_count;
    queue->open_slot_count += slot_count;
    if (slot_count > 0)
        g_queue_push_tail(&queue->tasks, task);
    pthread_mutex_unlock(&pool_mutex);
    for (unsigned i = 0; i < slot_count; i++)
        pthread_cond_signal(&queue->has_work);
    return error_number;
}

// With `withdraw_from`, slots that no thread has taken yet are cancelled instead of awaited.
static void wait_for_task(Task *task, WorkQueue *withdraw_from) {
    pthread_mutex_lock(&pool_mutex);
    if (withdraw_from && task->open_slot_count > 0) {
        g_queue_remove(&withdraw_from->tasks, task);
        withdraw_from->open_slot_count -= task->open_slot_count;
        task->open_slot_count = 0;
    }
    while (task->open_slot_count > 0 || task->running_count > 0)
        pthread_cond_wait(&task->finished, &pool_mutex);
    pthread_mutex_unlock(&pool_mutex);
    pthread_cond_destroy(&task->finished);
}

Task *task_start(void (*function)(void *context), void *context, TaskPriority priority, Error *error) {
    Task *task = g_new(Task, 1);
    *task = (Task){.function = function, .context = context, .finished = PTHREAD_COND_INITIALIZER};
    int error_number = submit_task(&queues[priority], task, 1);
    if (error_number == 0)
        return task;
    error_set(error, "cannot start a thread: %s", g_strerror(error_number));
    task_join(task);
    return nullptr;
}

bool task_is_finished(const Task *task) {
    return task->is_finished;
}

void task_join(Task *task) {
    if (task)
        wait_for_task(task, nullptr);
    g_free(task);
}

typedef struct ParallelLoop {
    size_t count, chunk_size;
    ParallelTask *task;
    void *context;
    atomic_size_t next_index;
    atomic_uint next_worker;
} ParallelLoop;

static void run_chunks(ParallelLoop *loop, unsigned worker) {
    for (size_t begin; (begin = atomic_fetch_add(&loop->next_index, loop->chunk_size)) < loop->count;)
        loop->task(loop->context, begin, MIN(begin + loop->chunk_size, loop->count), worker);
}

static void join_loop(void *context) {
    ParallelLoop *loop = context;
    run_chunks(loop, atomic_fetch_add(&loop->next_worker, 1));
}

unsigned parallel_get_worker_count() {
    static atomic_uint worker_count;
    if (worker_count == 0) {
        cpu_set_t affinity;
        unsigned core_count =
            sched_getaffinity(0, sizeof affinity, &affinity) == 0 ? CPU_COUNT(&affinity) : 1;
        worker_count = MIN(core_count, PARALLEL_MAX_WORKERS);
    }
    return worker_count;
}

void parallel_for(size_t count, size_t chunk_size, ParallelTask *task, void *context) {
    if (count <= chunk_size) {
        if (count > 0)
            task(context, 0, count, 0);
        return;
    }
    ParallelLoop loop = {
        .count = count, .chunk_size = chunk_size, .task = task, .context = context, .next_worker = 1};
    size_t chunk_count = (count + chunk_size - 1) / chunk_size;
    Task workers = {.function = join_loop, .context = &loop, .finished = PTHREAD_COND_INITIALIZER};
    WorkQueue *queue = &queues[thread_priority];
    // If a thread cannot start, the other workers take its chunks.
    submit_task(queue, &workers, MIN(chunk_count, parallel_get_worker_count()) - 1);
    run_chunks(&loop, 0);
    wait_for_task(&workers, queue);
}
