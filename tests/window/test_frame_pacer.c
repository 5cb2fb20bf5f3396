#include "check.h"
#include "simulated_fifo.h"
#include "window/frame_pacer.h"

#include <glib.h>

static constexpr double FRAME_SECONDS = 0.004;
static constexpr double MARGIN_SECONDS = 0.0011; // the pacer starts a frame 1 ms early

typedef struct Simulation {
    FramePacer pacer;
    SimulatedFifo fifo;
    double time;
} Simulation;

typedef struct RunResult {
    double max_latency;     // from reading the input to displaying the frame
    unsigned repeat_count;  // refreshes that showed no new frame
    unsigned blocked_count; // acquires
} RunResult;

static Simulation make_simulation(double reported_rate, double actual_rate, unsigned image_count) {
    Simulation simulation = {.fifo = {.period = 1 / actual_rate, .image_count = image_count}, .time = 100};
    frame_pacer_set_refresh_rate(&simulation.pacer, reported_rate);
    return simulation;
}

// Each frame takes a random time from `min_seconds` to `max_seconds`.
static RunResult run_frames(Simulation *simulation, unsigned frame_count, double min_seconds,
                            double max_seconds) {
    g_autoptr(GRand) generator = g_rand_new_with_seed(1);
    RunResult result = {};
    for (unsigned i = 0; i < frame_count; i++) {
        double start_time = fmax(simulation->time, frame_pacer_get_next_start_time(&simulation->pacer));
        FrameTiming timing = {.start_time = start_time,
                              .acquire_start_time = start_time,
                              .acquire_end_time = simulated_fifo_acquire(&simulation->fifo, start_time)};
        timing.end_time = timing.acquire_end_time + g_rand_double_range(generator, min_seconds, max_seconds);
        double previous_display_time = simulation->fifo.display_times[0];
        double display_time = simulated_fifo_present(&simulation->fifo, timing.end_time);
        frame_pacer_add_frame(&simulation->pacer, &timing);
        simulation->time = timing.end_time;

        result.max_latency = fmax(result.max_latency, display_time - start_time);
        result.blocked_count += frame_timing_is_acquire_blocked(&timing);
        if (i > 0)
            result.repeat_count +=
                lround((display_time - previous_display_time) / simulation->fifo.period) - 1;
    }
    return result;
}

static void assert_steady_state(Simulation *simulation) {
    RunResult result = run_frames(simulation, 5000, FRAME_SECONDS, FRAME_SECONDS);
    assert_between(result.max_latency, 0, simulation->fifo.period + FRAME_SECONDS + MARGIN_SECONDS);
    assert_between(result.repeat_count, 0, 10);
    assert_int_equal(result.blocked_count, 0);
}

TEST(latency_is_one_refresh_at_exact_and_rounded_rates) {
    const double rates[] = {30, 59.94, 60, 60.05, 119.88, 143.86};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        Simulation simulation = make_simulation(round(rates[i]), rates[i], 3);
        assert_steady_state(&simulation);
    }
}

TEST(varying_frame_times_keep_the_refresh_rate) {
    Simulation simulation = make_simulation(60, 60, 3);
    RunResult result = run_frames(&simulation, 5000, 0.006, 0.010);
    assert_between(result.max_latency, 0, 1.0 / 60 + 0.010 + MARGIN_SECONDS);
    assert_between(result.repeat_count, 0, 50);
}

TEST(slow_frame_leaves_no_frame_queued) {
    for (int milliseconds = 10; milliseconds < 60; milliseconds++) {
        Simulation simulation = make_simulation(60, 60, 3);
        run_frames(&simulation, 20, FRAME_SECONDS, FRAME_SECONDS);
        run_frames(&simulation, 1, milliseconds / 1000.0, milliseconds / 1000.0);
        assert_steady_state(&simulation);
    }
}

TEST(frames_slower_than_the_display_start_without_delay) {
    Simulation simulation = make_simulation(60, 60, 3);
    run_frames(&simulation, 2, 0.03, 0.03);
    double start_time = simulation.time;
    run_frames(&simulation, 100, 0.03, 0.03);
    assert_near(simulation.time - start_time, 3, 1e-6);
}

TEST(period_is_measured_if_display_is_slower_than_reported) {
    const double rates[][2] = {{144, 60}, {60, 50}, {60, 59.6}, {60, 24}};
    for (unsigned image_count = 3; image_count <= 4; image_count++) {
        for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
            Simulation simulation = make_simulation(rates[i][0], rates[i][1], image_count);
            assert_between(run_frames(&simulation, 1000, FRAME_SECONDS, FRAME_SECONDS).blocked_count, 1, 12);
            assert_steady_state(&simulation);
        }
    }
}

TEST(queue_drains_after_display_stalls) {
    for (int refresh_count = 3; refresh_count < 10; refresh_count++) {
        Simulation simulation = make_simulation(60, 60, 3);
        run_frames(&simulation, 20, FRAME_SECONDS, FRAME_SECONDS);
        simulation.fifo.display_times[0] += refresh_count * simulation.fifo.period;
        assert_between(run_frames(&simulation, 20, FRAME_SECONDS, FRAME_SECONDS).blocked_count, 1, 12);
        assert_steady_state(&simulation);
    }
}

TEST(measured_period_expires_at_rest) {
    Simulation simulation = make_simulation(60, 30, 3);
    run_frames(&simulation, 100, FRAME_SECONDS, FRAME_SECONDS);
    simulation.fifo.period = 1.0 / 60;
    simulation.time += 6;
    assert_steady_state(&simulation);
}

// Adds frames of 30 ms, of which the acquire takes `acquire_seconds` for a reason other than the display.
static void add_slow_frames(Simulation *simulation, double acquire_seconds, bool is_resized) {
    for (int i = 0; i < 20; i++) {
        double start_time = simulation->time;
        simulation->time += 0.03;
        frame_pacer_add_frame(&simulation->pacer,
                              &(FrameTiming){start_time, start_time, start_time + acquire_seconds,
                                             simulation->time, is_resized});
    }
}

TEST(slow_frames_and_resizes_are_not_measured_as_the_period) {
    Simulation simulation = make_simulation(60, 60, 3);
    add_slow_frames(&simulation, 0.001, false);
    run_frames(&simulation, FRAME_PACER_HISTORY_LENGTH, FRAME_SECONDS, FRAME_SECONDS);
    assert_steady_state(&simulation);
    add_slow_frames(&simulation, 0.02, true);
    run_frames(&simulation, FRAME_PACER_HISTORY_LENGTH, FRAME_SECONDS, FRAME_SECONDS);
    assert_steady_state(&simulation);
}

TEST(queue_drains_after_hidden_window_is_shown) {
    Simulation simulation = make_simulation(60, 1, 3);
    run_frames(&simulation, 25, FRAME_SECONDS, FRAME_SECONDS);
    simulation.fifo.period = 1.0 / 60;
    run_frames(&simulation, 30, FRAME_SECONDS, FRAME_SECONDS);
    assert_steady_state(&simulation);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(latency_is_one_refresh_at_exact_and_rounded_rates),
        cmocka_unit_test(varying_frame_times_keep_the_refresh_rate),
        cmocka_unit_test(slow_frame_leaves_no_frame_queued),
        cmocka_unit_test(frames_slower_than_the_display_start_without_delay),
        cmocka_unit_test(period_is_measured_if_display_is_slower_than_reported),
        cmocka_unit_test(queue_drains_after_display_stalls),
        cmocka_unit_test(measured_period_expires_at_rest),
        cmocka_unit_test(slow_frames_and_resizes_are_not_measured_as_the_period),
        cmocka_unit_test(queue_drains_after_hidden_window_is_shown),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
