#include "window/frame_pacer.h"

#include <math.h>

// A reported rate is rounded, as 59.94 Hz is to 60. A period that is too long repeats one frame in a
// thousand, whereas one that is too short fills the queue.
static constexpr double PERIOD_SAFETY_FACTOR = 1.0012;

// Added to the predicted duration of a frame, for the latency of the wake-up.
static constexpr double START_MARGIN_SECONDS = 0.001;

static constexpr double MIN_BLOCKED_ACQUIRE_SECONDS = 0.0005;
static constexpr unsigned MEASURED_PERIOD_COUNT = 8;

// If the acquires take less of the time than this, the frames themselves have set the rate.
static constexpr double MIN_WAIT_FRACTION = 0.125;

// A longer measured period is a compositor throttling a hidden window, and not a refresh rate.
static constexpr double MAX_MEASURED_PERIOD = 1.0 / 23;

// From the return of a blocked acquire to the frame's deadline. It drains a swapchain of up to four images,
// and puts the deadlines midway between vertical blanks.
static constexpr double DRAIN_PERIOD_COUNT = 2.5;

// A measurement can be too long, and nothing would show that, so it expires when the view has been at rest.
static constexpr double MEASUREMENT_EXPIRY_SECONDS = 5;

static void reset_period(FramePacer *pacer) {
    pacer->period = PERIOD_SAFETY_FACTOR / pacer->reported_rate;
}

void frame_pacer_set_refresh_rate(FramePacer *pacer, double hertz) {
    if (hertz == pacer->reported_rate)
        return;
    pacer->reported_rate = hertz;
    reset_period(pacer);
}

double frame_pacer_get_next_start_time(const FramePacer *pacer) {
    return pacer->next_start_time;
}

static double get_acquire_seconds(const FrameTiming *timing) {
    return timing->acquire_end_time - timing->acquire_start_time;
}

bool frame_timing_is_acquire_blocked(const FrameTiming *timing) {
    return !timing->is_resized && get_acquire_seconds(timing) > MIN_BLOCKED_ACQUIRE_SECONDS;
}

// The second longest recent duration covers the usual variation, and ignores a single hitch.
static double predict_duration(const FramePacer *pacer) {
    double longest = 0, second_longest = 0;
    for (unsigned i = 0; i < FRAME_PACER_HISTORY_LENGTH; i++) {
        second_longest = fmax(second_longest, fmin(longest, pacer->durations[i]));
        longest = fmax(longest, pacer->durations[i]);
    }
    return second_longest + START_MARGIN_SECONDS;
}

static void apply_measurement(FramePacer *pacer, double end_time) {
    double elapsed_seconds = end_time - pacer->measurement_start_time;
    double period = elapsed_seconds / MEASURED_PERIOD_COUNT;
    if (period > MAX_MEASURED_PERIOD) {
        pacer->blocked_count = 0; // measure again
    } else if (pacer->measured_wait_seconds >= MIN_WAIT_FRACTION * elapsed_seconds) {
        pacer->period = PERIOD_SAFETY_FACTOR * fmax(period, 1 / pacer->reported_rate);
        pacer->deadline = end_time + DRAIN_PERIOD_COUNT * pacer->period;
    }
}

// While the queue is full, each acquire returns at a vertical blank. The first interval is skipped, since it
// may begin with the end of a stall. Returns whether the measurement needs more frames.
static bool measure_period(FramePacer *pacer, const FrameTiming *timing) {
    pacer->blocked_count = frame_timing_is_acquire_blocked(timing) ? pacer->blocked_count + 1 : 0;
    pacer->measured_wait_seconds += get_acquire_seconds(timing);
    if (pacer->blocked_count == 2) {
        pacer->measurement_start_time = timing->acquire_end_time;
        pacer->measured_wait_seconds = 0;
    }
    if (pacer->blocked_count == 2 + MEASURED_PERIOD_COUNT)
        apply_measurement(pacer, timing->acquire_end_time);
    return pacer->blocked_count > 0 && pacer->blocked_count < 2 + MEASURED_PERIOD_COUNT;
}

void frame_pacer_add_frame(FramePacer *pacer, const FrameTiming *timing) {
    if (timing->start_time > pacer->deadline + MEASUREMENT_EXPIRY_SECONDS)
        reset_period(pacer);
    pacer->durations[pacer->frame_count++ % FRAME_PACER_HISTORY_LENGTH] =
        timing->end_time - timing->start_time - get_acquire_seconds(timing);

    // Frames that skip the schedule, as during a resize, postpone later ones by no more than a full queue.
    double max_deadline = timing->end_time + DRAIN_PERIOD_COUNT * pacer->period;
    pacer->deadline = fmax(fmin(pacer->deadline + pacer->period, max_deadline), timing->end_time);
    bool is_measuring = measure_period(pacer, timing);
    pacer->next_start_time =
        is_measuring ? timing->end_time : pacer->deadline + pacer->period - predict_duration(pacer);
}
