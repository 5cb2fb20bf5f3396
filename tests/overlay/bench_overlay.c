// Prints the CPU time of one overlay layout, and the pixel area of its shapes.
#include "base/clock.h"
#include "overlay_fixture.h"

#include <stdio.h>

static constexpr int ITERATION_COUNT = 2000;

static void measure_layout(const char *name, OverlayFixture *fixture) {
    double start_time = clock_get_seconds();
    for (int i = 0; i < ITERATION_COUNT; i++) {
        FrameStats stats = {.start_time = i, .completion_time = i + 0.01, .has_gpu_times = true};
        overlay_add_frame_stats(fixture->overlay, &stats);
        update_layout(fixture);
    }
    double seconds = (clock_get_seconds() - start_time) / ITERATION_COUNT, pixel_count = 0;
    const OverlayBatch *batch = &fixture->batch;
    for (uint32_t i = 0; i < batch->shape_count; i++)
        pixel_count += 4 * batch->shapes[i].half_size[0] * batch->shapes[i].half_size[1];
    printf("%-12s %7.1f us per layout, %5u shapes, %7.0f pixels\n", name, seconds * 1e6, batch->shape_count,
           pixel_count);
}

int main() {
    OverlayFixture *fixture = overlay_fixture_create();
    measure_layout("default", fixture);
    open_all_panels(fixture);
    measure_layout("all panels", fixture);
    overlay_fixture_destroy(fixture);
    return 0;
}
