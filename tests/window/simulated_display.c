// Runs the program on a simulated clock, against a FIFO swapchain of three images at SIMULATED_REFRESH_RATE
// hertz. Time passes only in a timed wait for events, in a blocked acquire, and by SIMULATED_FRAME_SECONDS in
// each frame. Each present appends to the file "frames.txt" the time at which input was last read, the time
// at which the frame is displayed, and the number of frames that are queued before it.
#include "simulated_fifo.h"
#include "vulkan_shim.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static constexpr uintptr_t MAX_EXECUTABLE_SIZE = 256 << 20;

static _Atomic double current_time = 1000.003;
static _Atomic double input_time;
static SimulatedFifo fifo = {.image_count = 3};
static double frame_seconds;
static FILE *frame_log;

static PFN_vkAcquireNextImageKHR next_acquire;
static PFN_vkQueuePresentKHR next_present;

static double get_required_number(const char *variable) {
    const char *value = getenv(variable);
    if (!value)
        abort();
    return strtod(value, nullptr);
}

[[gnu::constructor]] static void init_simulation() {
    fifo.period = 1 / get_required_number("SIMULATED_REFRESH_RATE");
    frame_seconds = get_required_number("SIMULATED_FRAME_SECONDS");
    frame_log = fopen("frames.txt", "we");
    if (!frame_log)
        abort();
    setlinebuf(frame_log);
}

// Libraries, such as the driver, keep the real clock.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved identifiers
int clock_gettime(clockid_t clock, struct timespec *result) {
    bool is_called_by_executable =
        (uintptr_t)__builtin_return_address(0) - getauxval(AT_PHDR) < MAX_EXECUTABLE_SIZE;
    if (clock != CLOCK_MONOTONIC || !is_called_by_executable)
        return (int)syscall(SYS_clock_gettime, clock, result);
    long long nanoseconds = llround(current_time * 1e9);
    *result = (struct timespec){nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    return 0;
}

static void read_input_with(const char *function_name) {
    void (*function)();
    *(void **)&function = dlsym(RTLD_NEXT, function_name);
    function();
    input_time = current_time;
}

void glfwPollEvents() {
    read_input_with("glfwPollEvents");
}

void glfwWaitEvents() {
    read_input_with("glfwWaitEvents");
}

void glfwWaitEventsTimeout(double timeout) {
    constexpr double WAKE_UP_LATENCY_SECONDS = 0.0001;
    current_time += timeout + WAKE_UP_LATENCY_SECONDS;
    glfwPollEvents();
}

static VkResult acquire_image(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                              VkSemaphore semaphore, VkFence fence, uint32_t *index) {
    current_time = simulated_fifo_acquire(&fifo, current_time);
    return next_acquire(device, swapchain, timeout, semaphore, fence, index);
}

static VkResult present_image(VkQueue queue, const VkPresentInfoKHR *info) {
    double frame_input_time = input_time;
    current_time += frame_seconds;
    unsigned queue_depth = simulated_fifo_get_queue_depth(&fifo, current_time);
    fprintf(frame_log, "%.6f %.6f %u\n", frame_input_time, simulated_fifo_present(&fifo, current_time),
            queue_depth);
    return next_present(queue, info);
}

PFN_vkVoidFunction wrap_vulkan_function(const char *name, PFN_vkVoidFunction next) {
    if (strcmp(name, "vkAcquireNextImageKHR") == 0) {
        next_acquire = (PFN_vkAcquireNextImageKHR)next;
        return (PFN_vkVoidFunction)acquire_image;
    }
    if (strcmp(name, "vkQueuePresentKHR") == 0) {
        next_present = (PFN_vkQueuePresentKHR)next;
        return (PFN_vkVoidFunction)present_image;
    }
    return next;
}
