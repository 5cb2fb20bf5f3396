// Neither a CPU device nor the validation layer detects a missing barrier between submissions, or before a
// host read. These hooks check the barriers around each transfer as it is recorded.
#include "fixture.h"

#include "../gpu/hooks.h"

static const VkPipelineStageFlags2 SHADER_STAGES =
    VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;

typedef struct CommandBufferState {
    bool follows_shader_reads; // a transfer may now overwrite what earlier frames read
    bool needs_shader_barrier, needs_host_barrier;
} CommandBufferState;

static GHashTable *states; // from each recording VkCommandBuffer to its CommandBufferState
static unsigned copy_count, update_count, readback_count;

static CommandBufferState *get_state(VkCommandBuffer commands) {
    if (!g_hash_table_contains(states, commands))
        g_hash_table_insert(states, commands, g_new0(CommandBufferState, 1));
    return g_hash_table_lookup(states, commands);
}

static bool includes_stages(VkPipelineStageFlags2 mask, VkPipelineStageFlags2 stages) {
    return (mask & VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT) || (mask & stages) == stages;
}

static void apply_barrier(CommandBufferState *state, VkMemoryBarrier2 barrier) {
    state->follows_shader_reads = includes_stages(barrier.srcStageMask, SHADER_STAGES) &&
                                  includes_stages(barrier.dstStageMask, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT);
    if (!includes_stages(barrier.srcStageMask, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT) ||
        !(barrier.srcAccessMask & VK_ACCESS_2_TRANSFER_WRITE_BIT))
        return;
    if (includes_stages(barrier.dstStageMask, SHADER_STAGES) &&
        barrier.dstAccessMask & VK_ACCESS_2_MEMORY_READ_BIT)
        state->needs_shader_barrier = false;
    if (barrier.dstStageMask & VK_PIPELINE_STAGE_2_HOST_BIT &&
        barrier.dstAccessMask & VK_ACCESS_2_HOST_READ_BIT)
        state->needs_host_barrier = false;
}

DEFINE_HOOK(void, vkCmdPipelineBarrier2, VkCommandBuffer commands, const VkDependencyInfo *dependency) {
    for (uint32_t i = 0; i < dependency->memoryBarrierCount; i++)
        apply_barrier(get_state(commands), dependency->pMemoryBarriers[i]);
    for (uint32_t i = 0; i < dependency->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *barrier = &dependency->pBufferMemoryBarriers[i];
        apply_barrier(get_state(commands), (VkMemoryBarrier2){VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr,
                                                              barrier->srcStageMask, barrier->srcAccessMask,
                                                              barrier->dstStageMask, barrier->dstAccessMask});
    }
    real_vkCmdPipelineBarrier2(commands, dependency);
}

static void check_buffer_write(VkCommandBuffer commands) {
    require(get_state(commands)->follows_shader_reads);
    get_state(commands)->needs_shader_barrier = true;
}

DEFINE_HOOK(void, vkCmdCopyBuffer, VkCommandBuffer commands, VkBuffer source, VkBuffer destination,
            uint32_t count, const VkBufferCopy *regions) {
    copy_count++;
    check_buffer_write(commands);
    real_vkCmdCopyBuffer(commands, source, destination, count, regions);
}

DEFINE_HOOK(void, vkCmdUpdateBuffer, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
            VkDeviceSize size, const void *data) {
    update_count++;
    check_buffer_write(commands);
    real_vkCmdUpdateBuffer(commands, buffer, offset, size, data);
}

DEFINE_HOOK(void, vkCmdCopyImageToBuffer, VkCommandBuffer commands, VkImage image, VkImageLayout layout,
            VkBuffer buffer, uint32_t count, const VkBufferImageCopy *regions) {
    readback_count++;
    get_state(commands)->needs_host_barrier = true;
    real_vkCmdCopyImageToBuffer(commands, image, layout, buffer, count, regions);
}

DEFINE_HOOK(VkResult, vkEndCommandBuffer, VkCommandBuffer commands) {
    require(!get_state(commands)->needs_shader_barrier && !get_state(commands)->needs_host_barrier);
    g_hash_table_remove(states, commands);
    return real_vkEndCommandBuffer(commands);
}

TEST(transfers_are_ordered_with_shader_reads_and_host_reads) {
    static const Hook HOOKS[] = {HOOK(vkCmdPipelineBarrier2), HOOK(vkCmdCopyBuffer), HOOK(vkCmdUpdateBuffer),
                                 HOOK(vkCmdCopyImageToBuffer), HOOK(vkEndCommandBuffer)};
    states = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    hooks_install(HOOKS, G_N_ELEMENTS(HOOKS));
    Fixture *fixture = fixture_create((RendererDesc){});
    SceneAsset *asset = create_asset();
    add_square(asset, make_unlit_material(1, 0, 0), (tripod_vec3){}, 1);
    set_scene(fixture, create_state(asset));
    for (int frame = 1; frame <= 3; frame++) {
        copy_count = update_count = readback_count = 0;
        scene_state_set_node_transform(fixture->scene, 0,
                                       affine_from_translation((tripod_vec3){0.1 * frame, 0, 0}));
        scene_state_update(fixture->scene);
        draw_frame(fixture, make_view_from(0, 0, 4));
        g_auto(HostImage) image = read_frame(fixture);
        assert_pixel(&image, 80, 60, 255, 0, 0);
        assert_true(copy_count > 0 && update_count > 0 && readback_count > 0);
    }
    fixture_destroy(fixture);
    g_hash_table_unref(states);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transfers_are_ordered_with_shader_reads_and_host_reads)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
