// A FIFO swapchain on a simulated clock. The display shows at most one new image at each vertical blank, and
// then releases the image that it showed before.
#pragma once

#include <math.h>

constexpr unsigned MAX_FIFO_IMAGE_COUNT = 4;

typedef struct SimulatedFifo {
    double period;
    unsigned image_count;
    double display_times[MAX_FIFO_IMAGE_COUNT]; // of the last presented images, the newest first
} SimulatedFifo;

// When an acquire that starts at `time` returns.
static inline double simulated_fifo_acquire(const SimulatedFifo *fifo, double time) {
    return fmax(time, fifo->display_times[fifo->image_count - 2]);
}

// The number of presented images that are still waiting for a vertical blank.
static inline unsigned simulated_fifo_get_queue_depth(const SimulatedFifo *fifo, double time) {
    unsigned depth = 0;
    while (depth < MAX_FIFO_IMAGE_COUNT && fifo->display_times[depth] > time)
        depth++;
    return depth;
}

// Returns when the image is displayed.
static inline double simulated_fifo_present(SimulatedFifo *fifo, double time) {
    double refresh_index = fmax(ceil(time / fifo->period), round(fifo->display_times[0] / fifo->period) + 1);
    for (unsigned i = MAX_FIFO_IMAGE_COUNT - 1; i > 0; i--)
        fifo->display_times[i] = fifo->display_times[i - 1];
    fifo->display_times[0] = refresh_index * fifo->period;
    return fifo->display_times[0];
}
