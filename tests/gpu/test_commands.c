// Uploads, compute, readback, deferred destruction and timestamps, on the minimal device. The validation
// layer checks the synchronisation within a command buffer.
#include "minimal_device.h"
#include "require_ok.h"

#include "gpu/descriptor.h"
#include "gpu/pipeline.h"
#include "gpu/readback_ring.h"
#include "gpu/staging_ring.h"
#include "gpu/timer.h"

static constexpr uint32_t WORKGROUP_SIZE = 64;

alignas(uint32_t) static const uint8_t MULTIPLY_SHADER[] = {
#embed "multiply.comp.spv"
};

typedef struct Context {
    Gpu gpu;
    StagingRing staging;
    ReadbackRing readback;
    GpuFrame frame;
} Context;

static int set_up(void **state) {
    Context *context = *state = g_new0(Context, 1);
    minimal_device_install((MinimalDeviceDesc){.timestamp_bits = 36});
    require_ok(gpu_init(&context->gpu, &(GpuDesc){}, &error));
    return 0;
}

static int tear_down(void **state) {
    Context *context = *state;
    gpu_frame_deinit(&context->gpu, &context->frame);
    staging_ring_deinit(&context->gpu, &context->staging);
    readback_ring_deinit(&context->gpu, &context->readback);
    gpu_deinit(&context->gpu);
    g_free(context);
    return minimal_device_get_allocated_size(MINIMAL_HEAP_DEVICE) +
               minimal_device_get_allocated_size(MINIMAL_HEAP_HOST) !=
           0;
}

static GpuBuffer create_buffer(Context *context, const void *data, VkDeviceSize size) {
    GpuBuffer buffer = {};
    GpuBufferDesc desc = {.name = "test buffer",
                          .size = size,
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                          .memory_usage = MEMORY_STATIC};
    require_ok(gpu_buffer_init(&context->gpu, &buffer, &desc, &error) &&
               staging_ring_upload_buffer(&context->gpu, &context->staging, &buffer, 0, data, size, &error) &&
               staging_ring_flush(&context->gpu, &context->staging, &error));
    return buffer;
}

static void request_readback(Context *context, const GpuBuffer *buffer) {
    ReadbackSlot *slot;
    require_ok(slot = readback_ring_begin(&context->gpu, &context->readback, buffer->size, &error));
    vkCmdCopyBuffer(slot->frame.commands, buffer->handle, slot->buffer.handle, 1,
                    &(VkBufferCopy){.size = buffer->size});
    require_ok(readback_ring_submit(&context->gpu, &context->readback, &error));
}

static const uint32_t *receive_readback(Context *context) {
    const uint32_t *values;
    require_ok(values = readback_ring_receive(&context->gpu, &context->readback, &error));
    return values;
}

TEST(upload_larger_than_staging_ring_uses_bounded_memory) {
    Context *context = *state;
    constexpr size_t SIZE = 5 * STAGING_SEGMENT_COUNT * STAGING_SEGMENT_SIZE + 12;
    g_autofree uint32_t *values = g_malloc(SIZE);
    for (uint32_t i = 0; i < SIZE / sizeof *values; i++)
        values[i] = i * 2654435761u;
    GpuBuffer buffer = create_buffer(context, values, SIZE);
    assert_between(minimal_device_get_allocated_size(MINIMAL_HEAP_HOST), 1,
                   2 * STAGING_SEGMENT_COUNT * STAGING_SEGMENT_SIZE);
    request_readback(context, &buffer);
    assert_memory_equal(receive_readback(context), values, SIZE);
    gpu_buffer_deinit(&context->gpu, &buffer);
}

TEST(readbacks_arrive_in_order_between_uploads) {
    Context *context = *state;
    GpuBuffer buffer = create_buffer(context, &(uint32_t){0}, sizeof(uint32_t));
    uint32_t expected = 1;
    for (uint32_t value = 1; value <= 3 * MAX_SUBMISSIONS_IN_FLIGHT; value++) {
        if (readback_ring_is_full(&context->readback))
            assert_int_equal(*receive_readback(context), expected++);
        require_ok(staging_ring_upload_buffer(&context->gpu, &context->staging, &buffer, 0, &value,
                                              sizeof value, &error) &&
                   staging_ring_flush(&context->gpu, &context->staging, &error));
        request_readback(context, &buffer);
    }
    assert_int_equal(expected, 3 * MAX_SUBMISSIONS_IN_FLIGHT - READBACK_SLOT_COUNT + 1);
    gpu_buffer_deinit(&context->gpu, &buffer);
}

static PFN_vkCmdPipelineBarrier2 real_pipeline_barrier;
static VkMemoryBarrier2 last_memory_barrier;

static VKAPI_ATTR void VKAPI_CALL spy_on_barrier(VkCommandBuffer commands,
                                                 const VkDependencyInfo *dependency) {
    if (dependency->memoryBarrierCount > 0)
        last_memory_barrier = *dependency->pMemoryBarriers;
    real_pipeline_barrier(commands, dependency);
}

// Neither a CPU device nor the validation layer detects a missing barrier between submissions.
TEST(upload_barrier_covers_compute_and_indirect_reads) {
    Context *context = *state;
    real_pipeline_barrier = vkCmdPipelineBarrier2;
    vkCmdPipelineBarrier2 = spy_on_barrier;
    GpuBuffer buffer = create_buffer(context, &(uint32_t){0}, sizeof(uint32_t));
    vkCmdPipelineBarrier2 = real_pipeline_barrier;
    assert_true(last_memory_barrier.srcAccessMask & VK_ACCESS_2_TRANSFER_WRITE_BIT);
    assert_true(last_memory_barrier.dstStageMask & VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    assert_true(last_memory_barrier.dstAccessMask & VK_ACCESS_2_MEMORY_READ_BIT);
    gpu_buffer_deinit(&context->gpu, &buffer);
}

typedef struct ComputeProgram {
    DescriptorLayout set_layout;
    VkPipelineLayout layout;
    VkShaderModule shader;
    VkPipeline pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet sets[2];
} ComputeProgram;

// Set i binds buffers[i].
static ComputeProgram create_multiply_program(Gpu *gpu, uint32_t factor, const GpuBuffer buffers[2]) {
    ComputeProgram program = {
        .set_layout.bindings = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
    require_ok(
        descriptor_layout_init(gpu, &program.set_layout, &error) &&
        gpu_create_pipeline_layout(gpu, &program.set_layout.handle, 1, VK_SHADER_STAGE_COMPUTE_BIT,
                                   &program.layout, &error) &&
        gpu_create_shader_module(gpu, MULTIPLY_SHADER, sizeof MULTIPLY_SHADER, &program.shader, &error) &&
        descriptor_sets_create(gpu, &program.set_layout, 2, &program.pool, program.sets, &error));
    ComputePipelineDesc desc = {
        .name = "multiply", .layout = program.layout, .shader = program.shader, .variant = factor};
    require_ok(gpu_create_compute_pipeline(gpu, &desc, &program.pipeline, &error));
    for (int i = 0; i < 2; i++)
        descriptor_set_write(gpu, &program.set_layout, program.sets[i],
                             &(DescriptorResources){
                                 .buffers = &(VkDescriptorBufferInfo){buffers[i].handle, 0, VK_WHOLE_SIZE}});
    return program;
}

static void bind_program(VkCommandBuffer commands, const ComputeProgram *program, int set_index,
                         uint32_t addend) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1,
                            &program->sets[set_index], 0, nullptr);
    vkCmdPushConstants(commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof addend, &addend);
}

TEST(compute_reads_uploads_and_drives_indirect_dispatch) {
    Context *context = *state;
    Gpu *gpu = &context->gpu;
    // The first dispatch turns the arguments {1, 0, 0} into {4, 1, 1}.
    uint32_t arguments[WORKGROUP_SIZE] = {1}, values[5 * WORKGROUP_SIZE];
    for (uint32_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = i;
    GpuBuffer buffers[] = {create_buffer(context, arguments, sizeof arguments),
                           create_buffer(context, values, sizeof values)};
    ComputeProgram program = create_multiply_program(gpu, 3, buffers);

    require_ok(gpu_frame_begin(gpu, &context->frame, &error));
    VkCommandBuffer commands = context->frame.commands;
    bind_program(commands, &program, 0, 1);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_record_buffer_barrier(commands, &buffers[0], BUFFER_ACCESS_COMPUTE, BUFFER_ACCESS_INDIRECT_READ);
    bind_program(commands, &program, 1, 7);
    vkCmdDispatchIndirect(commands, buffers[0].handle, 0);
    gpu_record_buffer_barrier(commands, &buffers[1], BUFFER_ACCESS_COMPUTE, BUFFER_ACCESS_TRANSFER_READ);
    require_ok(gpu_frame_submit(gpu, &context->frame, nullptr, &error));
    request_readback(context, &buffers[1]);

    // All of these are still in use.
    GPU_RELEASE(gpu, PIPELINE, program.pipeline);
    GPU_RELEASE(gpu, SHADER_MODULE, program.shader);
    GPU_RELEASE(gpu, DESCRIPTOR_POOL, program.pool);
    GPU_RELEASE(gpu, PIPELINE_LAYOUT, program.layout);
    descriptor_layout_deinit(gpu, &program.set_layout);
    gpu_buffer_deinit(gpu, &buffers[0]);
    gpu_buffer_deinit(gpu, &buffers[1]);
    const uint32_t *results = receive_readback(context);
    for (uint32_t i = 0; i < G_N_ELEMENTS(values); i++)
        assert_int_equal(results[i], i < 4 * WORKGROUP_SIZE ? 3 * i + 7 : i);
}

TEST(destruction_is_deferred_until_submission_completes) {
    Context *context = *state;
    Gpu *gpu = &context->gpu;
    GpuBuffer idle = create_buffer(context, &(uint32_t){0}, sizeof(uint32_t));
    require_ok(gpu_queue_wait(&gpu->queue, gpu->queue.submitted_serial, &error));
    gpu_buffer_deinit(gpu, &idle);
    assert_int_equal(minimal_device_get_allocated_size(MINIMAL_HEAP_DEVICE), 0);

    GpuBuffer busy = create_buffer(context, &(uint32_t){0}, sizeof(uint32_t));
    gpu_buffer_deinit(gpu, &busy);
    require_ok(gpu_queue_wait(&gpu->queue, gpu->queue.submitted_serial - 1, &error));
    assert_int_not_equal(minimal_device_get_allocated_size(MINIMAL_HEAP_DEVICE), 0);
    require_ok(gpu_queue_wait(&gpu->queue, gpu->queue.submitted_serial, &error));
    assert_int_equal(minimal_device_get_allocated_size(MINIMAL_HEAP_DEVICE), 0);
}

TEST(full_heap_falls_back_for_only_what_does_not_fit) {
    Context *context = *state;
    minimal_device_install((MinimalDeviceDesc){.device_heap_free_size = 3 << 19});
    g_autofree uint32_t *values = g_malloc0(1 << 20);
    values[12345] = 678;
    GpuBuffer buffers[] = {create_buffer(context, values, 1 << 20), create_buffer(context, values, 1 << 20)};
    assert_between(minimal_device_get_allocated_size(MINIMAL_HEAP_DEVICE), 1 << 20, 3 << 19);
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++) {
        request_readback(context, &buffers[i]);
        assert_memory_equal(receive_readback(context), values, 1 << 20);
        gpu_buffer_deinit(&context->gpu, &buffers[i]);
    }
}

static FrameStats time_scopes(Context *context, const char *const *names, size_t name_count) {
    Gpu *gpu = &context->gpu;
    GpuTimer timer = {};
    TimedFrame timed_frame;
    FrameStats stats = {};
    require_ok(gpu_timer_init(gpu, &timer, &error) && gpu_frame_begin(gpu, &context->frame, &error));
    for (size_t i = 0; i < name_count; i++)
        gpu_timer_begin_scope(gpu, &timer, context->frame.commands, names[i]);
    require_ok(gpu_timer_end_frame(gpu, &timer, &context->frame, true, &timed_frame, &error) &&
               gpu_frame_submit(gpu, &context->frame, nullptr, &error) &&
               gpu_queue_wait(&gpu->queue, context->frame.serial, &error) &&
               gpu_timer_read(gpu, &timer, timed_frame, &stats, &error));
    gpu_timer_deinit(gpu, &timer);
    return stats;
}

TEST(scopes_are_summed_by_name_and_total_covers_all) {
    const char *names[] = {"cull", "scene", "scene", "copy", "scene"};
    FrameStats stats = time_scopes(*state, names, G_N_ELEMENTS(names));
    const GpuScopeTime expected[] = {{"cull", 1}, {"scene", 2}, {"copy", 1}}; // in timestamp steps
    assert_int_equal(stats.gpu_scope_count, G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_string_equal(stats.gpu_scopes[i].name, expected[i].name);
        assert_near(stats.gpu_scopes[i].seconds, expected[i].seconds * MINIMAL_TIMESTAMP_STEP_SECONDS, 1e-12);
    }
    assert_near(stats.gpu_seconds, 4 * MINIMAL_TIMESTAMP_STEP_SECONDS, 1e-12);
}

TEST(excess_scopes_still_sum_to_total) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz";
    const char *names[200];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        names[i] = LETTERS + i % strlen(LETTERS);
    FrameStats stats = time_scopes(*state, names, G_N_ELEMENTS(names));
    assert_int_equal(stats.gpu_scope_count, MAX_GPU_SCOPES);
    assert_string_equal(stats.gpu_scopes[MAX_GPU_SCOPES - 1].name, "other");
    double sum = 0;
    for (uint32_t i = 0; i < stats.gpu_scope_count; i++)
        sum += stats.gpu_scopes[i].seconds;
    assert_near(sum, stats.gpu_seconds, 1e-12);
}

#define GPU_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main() {
    const struct CMUnitTest tests[] = {
        GPU_TEST(upload_larger_than_staging_ring_uses_bounded_memory),
        GPU_TEST(readbacks_arrive_in_order_between_uploads),
        GPU_TEST(upload_barrier_covers_compute_and_indirect_reads),
        GPU_TEST(compute_reads_uploads_and_drives_indirect_dispatch),
        GPU_TEST(destruction_is_deferred_until_submission_completes),
        GPU_TEST(full_heap_falls_back_for_only_what_does_not_fit),
        GPU_TEST(scopes_are_summed_by_name_and_total_covers_all),
        GPU_TEST(excess_scopes_still_sum_to_total),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
