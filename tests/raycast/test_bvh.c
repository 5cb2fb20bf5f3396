// The cost of building and traversing a BVH, counted in operations.
#include "check.h"
#include "raycast/closest_hit.h"
#include "raycast/slab_ray.h"

static constexpr uint32_t GRID_SIZE = 512;
static constexpr uint32_t ITEM_COUNT = GRID_SIZE * GRID_SIZE;

static size_t bounds_call_count, cancel_at_call, tested_item_count;
static atomic_bool cancelled;

// Unit squares on a grid, in scrambled order. Item 0 is a distant outlier.
static Aabb get_item_bounds([[maybe_unused]] const void *context, uint32_t item) {
    if (++bounds_call_count == cancel_at_call)
        cancelled = true;
    uint32_t cell = item * 104729 % ITEM_COUNT, row = cell / GRID_SIZE;
    float x = item == 0 ? 1e7f : cell % GRID_SIZE, y = row;
    return (Aabb){{{x, y, 0}}, {{x + 1, y + 1, 0}}};
}

// With a `cancel_at` of 0, the build is not cancelled.
static Bvh *create_grid_bvh(size_t cancel_at, Error *error) {
    bounds_call_count = 0;
    cancel_at_call = cancel_at;
    cancelled = false;
    return bvh_create((BvhItems){ITEM_COUNT, BVH_WIDTH, get_item_bounds, nullptr}, &cancelled, error);
}

static void intersect_boxes(const void *ray, const Aabb *boxes, size_t box_count, double *t_mins) {
    for (size_t i = 0; i < box_count; i++)
        t_mins[i] = slab_ray_intersect_box(ray, &boxes[i]);
}

static void intersect_items(const void *ray, ItemRange range, RayHit *closest) {
    for (size_t i = range.begin; i < range.end; i++, tested_item_count++) {
        Aabb box = get_item_bounds(nullptr, item_range_get(range, i));
        closest->distance = fmin(closest->distance, slab_ray_intersect_box(ray, &box));
    }
}

TEST(traversal_tests_few_items_despite_outlier_and_scrambled_order) {
    Error error;
    Bvh *bvh = create_grid_bvh(0, &error);
    require(bvh);
    for (uint32_t i = 1; i < GRID_SIZE; i++) {
        SlabRay ray =
            slab_ray_make((tripod_vec3){i + 0.5, i * 37 % GRID_SIZE + 0.5, 3}, (tripod_vec3){0, 0, -1}, 0);
        RayHit closest = {.distance = 100};
        find_closest_hit(&(HitQuery){bvh, ITEM_COUNT, &ray, intersect_boxes, intersect_items}, &closest);
        assert_near(closest.distance, 3, 1e-6);
    }
    assert_in_range(tested_item_count / GRID_SIZE, 1, 64);
    bvh_destroy(bvh);
}

TEST(build_stops_soon_after_cancellation_in_every_phase) {
    Error error;
    Bvh *bvh = create_grid_bvh(0, &error);
    require(bvh);
    bvh_destroy(bvh);
    size_t total_call_count = bounds_call_count;
    for (size_t call = 1; call < total_call_count; call += total_call_count / 20) {
        assert_null(create_grid_bvh(call, &error));
        assert_int_equal(error.code, ERROR_CANCELLED);
        assert_in_range(bounds_call_count - call, 0, ITEM_COUNT / 8);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traversal_tests_few_items_despite_outlier_and_scrambled_order),
        cmocka_unit_test(build_stops_soon_after_cancellation_in_every_phase),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
