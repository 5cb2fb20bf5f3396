#include "gpu/timer.h"

#include <assert.h>

static constexpr uint32_t QUERY_COUNT = 8192;
static constexpr uint32_t MAX_FRAME_QUERIES = 64;

// Collects the scopes beyond either MAX_FRAME_QUERIES or MAX_GPU_SCOPES.
#define OVERFLOW_SCOPE_NAME "other"

bool gpu_timer_init(const Gpu *gpu, GpuTimer *timer, Error *error) {
    if (gpu->capabilities.timestamp_bits == 0)
        return true;
    timer->scope_names = g_new(const char *, QUERY_COUNT);
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = QUERY_COUNT};
    return GPU_CHECK(vkCreateQueryPool(gpu->device, &info, nullptr, &timer->pool), error);
}

void gpu_timer_deinit(Gpu *gpu, GpuTimer *timer) {
    GPU_RELEASE(gpu, QUERY_POOL, timer->pool);
    g_free(timer->scope_names);
    *timer = (GpuTimer){};
}

// The timestamp is taken when all earlier commands have completed.
static void write_timestamp(const Gpu *gpu, const GpuTimer *timer, VkCommandBuffer commands, uint32_t query) {
    vkResetQueryPool(gpu->device, timer->pool, query, 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT, timer->pool, query);
}

void gpu_timer_begin_scope(const Gpu *gpu, GpuTimer *timer, VkCommandBuffer commands, const char *name) {
    TimedFrame *frame = &timer->frame;
    if (!timer->pool)
        return;
    if (frame->scope_count + 2 >= MAX_FRAME_QUERIES)
        name = OVERFLOW_SCOPE_NAME;
    uint32_t query = frame->first_query + frame->scope_count;
    if (frame->scope_count > 0) {
        if (strcmp(timer->scope_names[query], name) == 0)
            return;
        write_timestamp(gpu, timer, commands, query);
    }
    timer->scope_names[query + 1] = name;
    frame->scope_count++;
}

bool gpu_timer_end_frame(const Gpu *gpu, GpuTimer *timer, GpuFrame *frame, bool is_queue_idle,
                         TimedFrame *timed_frame, Error *error) {
    if (!timer->pool)
        return true;
    assert(timer->frame.scope_count > 0);
    if (is_queue_idle) {
        if (!gpu_frame_begin_preamble(frame, error))
            return false;
        write_timestamp(gpu, timer, frame->preamble_commands, timer->frame.first_query);
    }
    uint32_t last_query = timer->frame.first_query + timer->frame.scope_count;
    write_timestamp(gpu, timer, frame->commands, last_query);
    *timed_frame = timer->frame;
    timed_frame->has_start = is_queue_idle;
    timer->frame = (TimedFrame){.first_query = last_query + 1};
    return true;
}

void gpu_timer_discard_frame(GpuTimer *timer) {
    timer->frame.scope_count = 0;
}

// Masking the difference also handles a counter that has wrapped.
static double get_elapsed_seconds(const Gpu *gpu, uint64_t start_ticks, uint64_t end_ticks) {
    uint64_t ticks = (end_ticks - start_ticks) & UINT64_MAX >> (64 - gpu->capabilities.timestamp_bits);
    return (double)ticks * gpu->capabilities.seconds_per_tick;
}

static void add_scope_time(FrameStats *stats, const char *name, double seconds) {
    uint32_t index = 0;
    while (index < stats->gpu_scope_count && strcmp(stats->gpu_scopes[index].name, name) != 0)
        index++;
    if (index == MAX_GPU_SCOPES)
        stats->gpu_scopes[--index].name = OVERFLOW_SCOPE_NAME;
    else if (index == stats->gpu_scope_count)
        stats->gpu_scopes[stats->gpu_scope_count++] = (GpuScopeTime){.name = name};
    stats->gpu_scopes[index].seconds += seconds;
}

bool gpu_timer_read(const Gpu *gpu, GpuTimer *timer, TimedFrame timed_frame, FrameStats *stats,
                    Error *error) {
    if (!timer->pool)
        return true;
    uint64_t ticks[MAX_FRAME_QUERIES] = {timer->last_ticks};
    uint32_t first = timed_frame.has_start ? 0 : 1, count = 1 + timed_frame.scope_count - first;
    if (!GPU_CHECK(vkGetQueryPoolResults(gpu->device, timer->pool, timed_frame.first_query + first, count,
                                         count * sizeof *ticks, ticks + first, sizeof *ticks,
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                   error))
        return false;
    for (uint32_t i = 1; i <= timed_frame.scope_count; i++)
        add_scope_time(stats, timer->scope_names[timed_frame.first_query + i],
                       get_elapsed_seconds(gpu, ticks[i - 1], ticks[i]));
    uint64_t end_ticks = ticks[timed_frame.scope_count];
    stats->has_gpu_times = true;
    stats->gpu_seconds = get_elapsed_seconds(gpu, ticks[0], end_ticks);
    stats->gpu_interval_seconds =
        timer->has_last_ticks ? get_elapsed_seconds(gpu, timer->last_ticks, end_ticks) : 0;
    timer->has_last_ticks = true;
    timer->last_ticks = end_ticks;
    return true;
}

bool gpu_timer_is_full(const GpuTimer *timer) {
    return timer->frame.first_query + MAX_FRAME_QUERIES > QUERY_COUNT;
}

void gpu_timer_reset(GpuTimer *timer) {
    timer->frame = (TimedFrame){};
}
