// The process's one thread pool, for data-parallel loops and for asynchronous tasks. Threads start on demand
// and are reused. Any thread may call any function here.
#pragma once

#include "base/error.h"

#include <stddef.h>

constexpr unsigned PARALLEL_MAX_WORKERS = 16;

// Processes the indices [begin, end). No two concurrent calls of one loop have the same `worker`, so it can
// index scratch memory.
typedef void ParallelTask(void *context, size_t begin, size_t end, unsigned worker);

// The number of cores that this process may use, up to PARALLEL_MAX_WORKERS. Every `worker` is below it.
unsigned parallel_get_worker_count();

// Runs `task` over [0, count) in chunks of `chunk_size` indices, which start in ascending order, and returns
// when all have finished. The caller is worker 0, and the other workers have the caller's TaskPriority.
void parallel_for(size_t count, size_t chunk_size, ParallelTask *task, void *context);

typedef enum TaskPriority {
    TASK_PRIORITY_NORMAL,
    TASK_PRIORITY_BACKGROUND, // keeps frames smooth, yet still progresses while the view moves
    TASK_PRIORITY_COUNT
} TaskPriority;

typedef struct Task Task;

// Runs `function` on a pool thread at once, without queueing behind other work, so it may block.
[[nodiscard]] Task *task_start(void (*function)(void *context), void *context, TaskPriority priority,
                               Error *error);

// After true, the function's writes are visible to the caller.
bool task_is_finished(const Task *task);

// Waits for the function to return, then frees the task. Accepts nullptr.
void task_join(Task *task);
