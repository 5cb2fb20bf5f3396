// Frames with several views, changes of the scene state, the cache of refined images, and cancellation.
#include "fixture.h"

#include "../gpu/hooks.h"
#include "../scene/displaced_sphere.h"

#include "shared.h"

// What the renderer has asked of Vulkan.
static struct {
    VkDeviceSize copied_size;
    unsigned submission_count, unnamed_count;
    GString *labels;
} spy;

static atomic_bool cancel_flag;
static unsigned cancelling_submission; // the submission count at which the flag is set; 0 for never
static bool is_gpu_hung;               // every wait times out, and the third sets the flag

DEFINE_HOOK(void, vkCmdCopyBuffer, VkCommandBuffer commands, VkBuffer source, VkBuffer destination,
            uint32_t count, const VkBufferCopy *regions) {
    for (uint32_t i = 0; i < count; i++)
        spy.copied_size += regions[i].size;
    real_vkCmdCopyBuffer(commands, source, destination, count, regions);
}

DEFINE_HOOK(VkResult, vkQueueSubmit2, VkQueue queue, uint32_t count, const VkSubmitInfo2 *submissions,
            VkFence fence) {
    if (++spy.submission_count == cancelling_submission)
        cancel_flag = true;
    return real_vkQueueSubmit2(queue, count, submissions, fence);
}

DEFINE_HOOK(VkResult, vkWaitForFences, VkDevice device, uint32_t count, const VkFence *fences,
            VkBool32 wait_all, uint64_t timeout) {
    static unsigned timeout_count;
    if (!is_gpu_hung)
        return real_vkWaitForFences(device, count, fences, wait_all, timeout);
    require(timeout <= 100'000'000);
    if (timeout > 0 && ++timeout_count % 3 == 0)
        cancel_flag = true;
    return VK_TIMEOUT;
}

DEFINE_HOOK(void, vkCmdBeginDebugUtilsLabelEXT, VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {
    g_string_append_printf(spy.labels, "%s(", label->pLabelName);
    real_vkCmdBeginDebugUtilsLabelEXT(commands, label);
}

DEFINE_HOOK(void, vkCmdEndDebugUtilsLabelEXT, VkCommandBuffer commands) {
    g_string_append(spy.labels, ") ");
    real_vkCmdEndDebugUtilsLabelEXT(commands);
}

DEFINE_HOOK(VkResult, vkBindBufferMemory, VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
            VkDeviceSize offset) {
    spy.unnamed_count++;
    return real_vkBindBufferMemory(device, buffer, memory, offset);
}

DEFINE_HOOK(VkResult, vkBindImageMemory, VkDevice device, VkImage image, VkDeviceMemory memory,
            VkDeviceSize offset) {
    spy.unnamed_count++;
    return real_vkBindImageMemory(device, image, memory, offset);
}

DEFINE_HOOK(VkResult, vkSetDebugUtilsObjectNameEXT, VkDevice device,
            const VkDebugUtilsObjectNameInfoEXT *info) {
    spy.unnamed_count -=
        info->objectType == VK_OBJECT_TYPE_BUFFER || info->objectType == VK_OBJECT_TYPE_IMAGE;
    return real_vkSetDebugUtilsObjectNameEXT(device, info);
}

static int set_up(void **state) {
    static const Hook HOOKS[] = {HOOK(vkCmdCopyBuffer),
                                 HOOK(vkQueueSubmit2),
                                 HOOK(vkWaitForFences),
                                 HOOK(vkCmdBeginDebugUtilsLabelEXT),
                                 HOOK(vkCmdEndDebugUtilsLabelEXT),
                                 HOOK(vkBindBufferMemory),
                                 HOOK(vkBindImageMemory),
                                 HOOK(vkSetDebugUtilsObjectNameEXT)};
    hooks_install(HOOKS, G_N_ELEMENTS(HOOKS));
    spy.labels = g_string_new("");
    *state = fixture_create((RendererDesc){.cancel_flag = &cancel_flag});
    return 0;
}

static HostImage crop_image(const HostImage *image, PixelRect rect) {
    size_t row_size = (size_t)rect.width * image->channels;
    HostImage cropped = {rect.width, rect.height, image->channels, malloc(row_size * rect.height)};
    require(cropped.pixels);
    for (size_t y = 0; y < rect.height; y++)
        memcpy(cropped.pixels + y * row_size,
               image->pixels + ((rect.y + y) * image->width + rect.x) * image->channels, row_size);
    return cropped;
}

static FrameStats draw_two_views(Fixture *fixture, RenderView *const render_views[2], const View views[2],
                                 const PixelRect rects[2]) {
    Renderer *renderer = fixture->renderer;
    require_ok(renderer_begin_frame(renderer, 300, 140, &error) &&
               renderer_draw_view(renderer, render_views[0], &views[0], &rects[0], &error) &&
               renderer_draw_view(renderer, render_views[1], &views[1], &rects[1], &error) &&
               renderer_end_frame(renderer, nullptr, 0, &error) && renderer_finish(renderer, &error));
    return fixture->last_stats;
}

TEST(two_views_in_one_frame_equal_separate_captures) {
    Fixture *fixture = *state;
    set_scene(fixture, create_sphere_scene(24, true, true, nullptr, 0));
    // The second rectangle is clipped to the frame.
    const PixelRect rects[] = {{3, 5, 131, 120}, {141, 20, 999, 999}},
                    clipped[] = {rects[0], {141, 20, 159, 120}};
    View views[] = {make_view_from(0, 0, 4), make_view_from(3, 2, -1)};
    views[0].background = 0x203040;
    views[1].pose.projection = TRIPOD_ORTHOGRAPHIC;
    views[1].samples = 4;
    RenderView *render_views[2];
    for (int i = 0; i < 2; i++)
        require_ok(render_views[i] = renderer_create_view(fixture->renderer, &error));

    // Each round refines one more view.
    for (int refined_count = 0; refined_count <= 2; refined_count++) {
        if (refined_count > 0)
            refine_until_ready(fixture, render_views[refined_count - 1]);
        FrameStats stats = draw_two_views(fixture, render_views, views, rects);
        assert_int_equal(stats.is_cached, refined_count == 2);
        assert_int_equal(stats.gpu_scope_count, !stats.has_gpu_times ? 0 : refined_count == 2 ? 1 : 2);
        g_auto(HostImage) frame = read_frame(fixture);
        assert_pixel(&frame, 1, 1, 0, 0, 0);
        assert_pixel(&frame, 137, 70, 0, 0, 0);
        for (int i = 0; i < 2; i++) {
            View view = views[i];
            view.width = clipped[i].width;
            view.height = clipped[i].height;
            g_auto(HostImage) expected = capture_image(fixture, view);
            g_auto(HostImage) actual = crop_image(&frame, clipped[i]);
            assert_images_match(&expected, &actual, 0);
        }
    }
    for (int i = 0; i < 2; i++)
        renderer_destroy_view(fixture->renderer, render_views[i]);
}

// Red, green and blue squares at x = -1, 0 and 1, which are at the pixel columns 44, 80 and 116.
static SceneState *create_three_squares() {
    SceneAsset *asset = create_asset();
    for (int i = 0; i < 3; i++)
        add_square(asset, make_unlit_material(i == 0, i == 1, i == 2), (tripod_vec3){i - 1, 0, 0}, 0.3f);
    return create_state(asset);
}

// Updates the scene state, and draws a frame that must upload exactly `instance_count` instances.
static HostImage draw_changed_scene(Fixture *fixture, uint32_t instance_count) {
    scene_state_update(fixture->scene);
    spy.copied_size = 0;
    FrameStats stats = draw_frame(fixture, make_view_from(0, 0, 4));
    assert_false(stats.is_cached);
    assert_int_equal(stats.uploaded_instance_count, instance_count);
    assert_int_equal(spy.copied_size, instance_count * sizeof(InstanceRecord));
    return read_frame(fixture);
}

TEST(hiding_or_moving_a_node_uploads_only_its_instance) {
    Fixture *fixture = *state;
    set_scene(fixture, create_three_squares());
    g_auto(HostImage) original = draw_changed_scene(fixture, 0);
    assert_pixel(&original, 80, 60, 0, 255, 0);

    scene_state_set_node_hidden(fixture->scene, 1, true);
    g_auto(HostImage) hidden = draw_changed_scene(fixture, 1);
    assert_pixel(&hidden, 44, 60, 255, 0, 0);
    assert_pixel(&hidden, 80, 60, 0, 0, 0);

    // The new transform also mirrors.
    scene_state_set_node_transform(fixture->scene, 2,
                                   (Affine3d){{{-1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 0}}});
    g_auto(HostImage) moved = draw_changed_scene(fixture, 1);
    assert_pixel(&moved, 116, 60, 0, 0, 0);
    assert_pixel(&moved, 116, 24, 0, 0, 255);

    scene_state_set_node_hidden(fixture->scene, 1, false);
    scene_state_set_node_transform(fixture->scene, 2, affine_from_translation((tripod_vec3){1, 0, 0}));
    g_auto(HostImage) restored = draw_changed_scene(fixture, 2);
    assert_images_match(&original, &restored, 0);
    g_auto(HostImage) unchanged = draw_changed_scene(fixture, 0);
}

TEST(scene_change_invalidates_refined_and_captured_images) {
    Fixture *fixture = *state;
    View view = make_view_from(0, 0, 4);
    set_scene(fixture, create_three_squares());
    draw_frame(fixture, view);
    refine_until_ready(fixture, fixture->render_view);
    assert_true(draw_frame(fixture, view).is_cached);

    scene_state_set_node_hidden(fixture->scene, 0, true);
    g_auto(HostImage) drawn = draw_changed_scene(fixture, 1);
    assert_pixel(&drawn, 44, 60, 0, 0, 0);
    refine_until_ready(fixture, fixture->render_view);
    assert_true(draw_frame(fixture, view).is_cached);

    // The capture renders the new version, which the frame on the screen does not have yet.
    scene_state_set_node_hidden(fixture->scene, 1, true);
    scene_state_update(fixture->scene);
    g_auto(HostImage) captured = capture_image(fixture, view);
    assert_pixel(&captured, 80, 60, 0, 0, 0);
    assert_pixel(&captured, 116, 60, 0, 0, 255);
    refine_until_ready(fixture, fixture->render_view);
}

TEST(hidden_or_moved_occluder_does_not_occlude) {
    Fixture *fixture = *state;
    Affine3d transforms[] = {{{{0.4, 0, 0, 0}, {0, 0.4, 0, 0}, {0, 0, 0.4, 0}}}, AFFINE_IDENTITY};
    View view = make_view_from(0, 0, 4);
    g_auto(HostImage) expected =
        capture_scene(fixture, create_sphere_scene(24, false, true, transforms, 1), view);
    for (int is_moved = 0; is_moved < 2; is_moved++) {
        g_auto(HostImage) occluded =
            capture_scene(fixture, create_sphere_scene(24, false, true, transforms, 2), view);
        assert_true(count_differing_pixels(&expected, &occluded, 2) > 1000);
        if (is_moved)
            scene_state_set_node_transform(fixture->scene, 1,
                                           affine_from_translation((tripod_vec3){50, 0, 0}));
        else
            scene_state_set_node_hidden(fixture->scene, 1, true);
        scene_state_update(fixture->scene);
        g_auto(HostImage) plain = capture_image(fixture, with_detail(view, DETAIL_PLAIN));
        g_auto(HostImage) full = capture_image(fixture, view);
        assert_images_match(&plain, &full, 0);
        assert_in_range(count_differing_pixels(&expected, &full, 2), 0, 5); // the scenes' units differ
    }
}

// One float has a precision of 0.5 at this distance, and the squares are 0.6 wide.
TEST(distant_instance_keeps_its_precision) {
    Fixture *fixture = *state;
    tripod_vec3 offset = {4500000.3, -7000000.7, 0};
    g_auto(HostImage) expected = capture_scene(fixture, create_three_squares(), make_view_from(0.3, 0.2, 4));
    for (uint32_t i = 0; i < 3; i++)
        scene_state_set_node_transform(
            fixture->scene, i,
            affine_from_translation(tripod_vec3_add(offset, (tripod_vec3){i - 1.0, 0, 0})));
    scene_state_update(fixture->scene);
    g_auto(HostImage) actual =
        capture_image(fixture, make_view(tripod_vec3_add(offset, (tripod_vec3){0.3, 0.2, 4}), offset));
    assert_true(count_foreground_pixels(&actual) > 1000);
    assert_in_range(count_differing_pixels(&expected, &actual, 0), 0, 2);
}

TEST(passes_are_labelled_in_order_and_resources_are_named) {
    Fixture *fixture = *state;
    SceneAsset *asset = create_asset();
    Material glass = material_get_default();
    glass.alpha_mode = ALPHA_BLEND;
    add_square(asset, glass, (tripod_vec3){}, 1);
    set_scene(fixture, create_state(asset));
    View view = make_view_from(0, 1, 4);
    view.grid = true;
    view.shading_mode = SHADING_MODE_EDGES;
    OverlayShape shape = {
        .center = {9, 9}, .half_size = {4, 4}, .axis = {1, 0}, .texel = {-1, 0}, .color = {255, 0, 0, 255}};
    g_string_truncate(spy.labels, 0);
    require_ok(renderer_draw_frame(fixture->renderer, fixture->render_view, &view,
                                   &(OverlayBatch){&shape, 1, (uint8_t[15]){}, 5, 3, 1}, 0, &error));
    assert_string_equal(spy.labels->str, "grid() opaque() blend() edges() overlay() ");
    assert_int_equal(spy.unnamed_count, 0);
    g_auto(HostImage) frame = read_frame(fixture);
    assert_pixel(&frame, 9, 9, 255, 0, 0);
}

static void assert_cancelled(bool result, const Error *error) {
    assert_false(result);
    assert_int_equal(error->code, ERROR_CANCELLED);
    cancel_flag = false;
}

TEST(capture_is_sliced_and_can_be_cancelled) {
    Fixture *fixture = *state;
    View view = with_detail(make_view_from(0, 0, 4), DETAIL_PLAIN);
    set_scene(fixture, create_sphere_scene(130, false, true, nullptr, 0));
    draw_frame(fixture, view);
    g_auto(HostImage) expected = read_frame(fixture);

    // The first slice is followed by a second, and not by the readback.
    Error failure;
    cancelling_submission = spy.submission_count + 2;
    g_string_truncate(spy.labels, 0);
    assert_cancelled(
        renderer_capture(fixture->renderer, fixture->render_view, &view, &(HostImage){}, &failure), &failure);
    assert_int_equal(spy.submission_count, cancelling_submission);
    assert_string_equal(spy.labels->str, "opaque() opaque() ");
    g_auto(HostImage) actual = capture_image(fixture, view);
    assert_images_match(&expected, &actual, 0);
}

TEST(waits_for_a_hung_gpu_can_be_cancelled) {
    Fixture *fixture = *state;
    Renderer *renderer = fixture->renderer;
    View view = make_view_from(0, 0, 4);
    g_auto(HostImage) expected = capture_scene(fixture, create_three_squares(), view);
    Error failure;
    is_gpu_hung = true;
    for (int i = 0; i < 2; i++)
        require_ok(renderer_draw_frame(renderer, fixture->render_view, &view, nullptr, 0, &error));
    assert_cancelled(renderer_begin_frame(renderer, view.width, view.height, &failure), &failure);
    assert_cancelled(renderer_finish(renderer, &failure), &failure);
    assert_cancelled(renderer_refine_view(renderer, fixture->render_view, &failure) != REFINE_FAILED,
                     &failure);
    assert_cancelled(renderer_capture(renderer, fixture->render_view, &view, &(HostImage){}, &failure),
                     &failure);
    is_gpu_hung = false;

    // Culling and uploads check the flag too.
    require_ok(renderer_finish(renderer, &error) &&
               renderer_begin_frame(renderer, view.width, view.height, &error));
    cancel_flag = true;
    assert_cancelled(renderer_draw_view(renderer, fixture->render_view, &view, nullptr, &failure), &failure);
    assert_true(renderer_needs_redraw(renderer));
    SceneState *other_scene = create_sphere_scene(4, false, true, nullptr, 0);
    cancel_flag = true;
    assert_cancelled(renderer_set_scene(renderer, other_scene, &failure), &failure);
    scene_state_destroy(other_scene);

    draw_frame(fixture, view);
    g_auto(HostImage) actual = read_frame(fixture);
    assert_images_match(&expected, &actual, 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_views_in_one_frame_equal_separate_captures),
        cmocka_unit_test(hiding_or_moving_a_node_uploads_only_its_instance),
        cmocka_unit_test(scene_change_invalidates_refined_and_captured_images),
        cmocka_unit_test(hidden_or_moved_occluder_does_not_occlude),
        cmocka_unit_test(distant_instance_keeps_its_precision),
        cmocka_unit_test(passes_are_labelled_in_order_and_resources_are_named),
        cmocka_unit_test(capture_is_sliced_and_can_be_cancelled),
        cmocka_unit_test(waits_for_a_hung_gpu_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, set_up, fixture_tear_down);
}
