// Follows a spline through the bookmarks at constant speed. With no bookmarks it is a turntable.
#include <tripod/helpers.h>

#include <string.h>

enum { SPEED, TURNTABLE_SPEED, LOOP };

static const tripod_parameter parameters[] = {
    [SPEED] = {"speed", "Speed", 1, 0.01, 30, "R/s", TRIPOD_LOGARITHMIC},
    [TURNTABLE_SPEED] = {"turn_speed", "Turntable", 30, -360, 360, "deg/s", TRIPOD_NUMBER},
    [LOOP] = {"loop", "Go round again", 1, 0, 1, "", TRIPOD_TOGGLE},
    {0},
};

static const tripod_action actions[] = {{"play", "Play or pause", "p, pad-a"}, {0}};

static const tripod_hint hints[] = {
    {"Pause and turn", TRIPOD_USES_LEFT_DRAG, 0},
    {"Change the speed", TRIPOD_USES_WHEEL, 0},
    {0},
};

enum { ARC_LENGTH_SAMPLE_COUNT = 1024 };

// Bounds the cost of a step, however many bookmarks coincide or lie close together.
enum { MAX_SEGMENTS_PER_STEP = 1024 };

// In degrees per second. It limits only segments whose eyes nearly coincide.
static const double MAX_ANGULAR_SPEED = 240;

// A pose that the spline interpolates, with its derivatives per unit of a segment's `scale`.
typedef struct SplineKnot {
    tripod_pose pose;
    tripod_vec3 tangent;         // of the eye
    tripod_vec3 angular_tangent; // in camera space
} SplineKnot;

// The spline between two knots. An anchor on the view axis follows a cubic Hermite curve, and the eye rotates
// about it. So a segment between two views of one object is an arc around it, and one between parallel views
// is straight.
typedef struct SplineSegment {
    SplineKnot from, to;
    double scale;                                         // the approximate arc length
    double anchor_depth;                                  // from the eye to the anchor
    tripod_vec3 rotation;                                 // from `from` to `to`, in camera space
    tripod_vec3 anchor_delta, start_tangent, end_tangent; // the anchor's Hermite curve
    double arc_lengths[ARC_LENGTH_SAMPLE_COUNT + 1]; // cumulative, at uniform steps of the curve parameter
    double progress;                                 // the fraction of the arc length that is complete
} SplineSegment;

// The state that survives a reload.
typedef struct PlaybackState {
    uint32_t is_playing;
    uint32_t next_index; // the bookmark at the end of the current segment
} PlaybackState;

typedef struct PathState {
    PlaybackState playback;
    bool has_segment; // `segment` is valid
    SplineSegment segment;
} PathState;

// A cubic from zero to `delta`, whose tangents are multiplied by `scale`.
static tripod_vec3 evaluate_hermite(tripod_vec3 delta, tripod_vec3 start_tangent, tripod_vec3 end_tangent,
                                    double scale, double t) {
    tripod_vec3 value = tripod_vec3_scale(delta, tripod_smoothstep(t));
    value = tripod_vec3_along(value, start_tangent, scale * t * (1 - t) * (1 - t));
    return tripod_vec3_along(value, end_tangent, scale * t * t * (t - 1));
}

// Returns a rotation vector in camera space, in degrees.
static tripod_vec3 compute_relative_rotation(const tripod_pose *from, const tripod_pose *to) {
    return tripod_quat_to_turn(tripod_quat_multiply(tripod_quat_inverse(from->orientation), to->orientation));
}

static tripod_vec3 compute_forward_delta(const tripod_pose *from, const tripod_pose *to) {
    return tripod_vec3_sub(tripod_pose_forward(to), tripod_pose_forward(from));
}

// The depth of the point on the view axis that moves least between two poses.
static double compute_anchor_depth(const tripod_pose *from, const tripod_pose *to) {
    tripod_vec3 forward_delta = compute_forward_delta(from, to);
    double anchor_depth = tripod_vec3_dot(tripod_vec3_sub(from->eye, to->eye), forward_delta) /
                          (tripod_vec3_dot(forward_delta, forward_delta) + 1e-12);
    return tripod_clamp(anchor_depth, 0, fmin(from->distance, to->distance));
}

static tripod_vec3 compute_anchor_delta(const tripod_pose *from, const tripod_pose *to) {
    return tripod_vec3_along(tripod_vec3_sub(to->eye, from->eye), compute_forward_delta(from, to),
                             compute_anchor_depth(from, to));
}

// The eye's velocity at one `endpoint` of a uniform motion between two poses over one second.
static tripod_vec3 compute_eye_velocity(const tripod_pose *from, const tripod_pose *to,
                                        const tripod_pose *endpoint) {
    tripod_vec3 angular_velocity = tripod_quat_rotate(from->orientation, compute_relative_rotation(from, to));
    return tripod_vec3_along(compute_anchor_delta(from, to),
                             tripod_vec3_cross(tripod_pose_forward(endpoint), angular_velocity),
                             compute_anchor_depth(from, to) * TRIPOD_RADIANS);
}

// Interpolates only the eye and the orientation.
static tripod_pose evaluate_segment(const SplineSegment *segment, double t) {
    const tripod_pose *from = &segment->from.pose;
    tripod_vec3 rotation = evaluate_hermite(segment->rotation, segment->from.angular_tangent,
                                            segment->to.angular_tangent, segment->scale, t);
    tripod_pose pose = *from;
    pose.orientation = tripod_quat_multiply(from->orientation, tripod_quat_from_turn(rotation));
    tripod_vec3 anchor_offset =
        evaluate_hermite(segment->anchor_delta, segment->start_tangent, segment->end_tangent, 1, t);
    pose.eye = tripod_vec3_add(from->eye, tripod_vec3_along(anchor_offset, compute_forward_delta(from, &pose),
                                                            -segment->anchor_depth));
    return pose;
}

// The anchor's tangent at `t` (0 or 1) that gives the eye the knot's tangent, so that segments join smoothly.
static tripod_vec3 compute_anchor_tangent(const SplineSegment *segment, const SplineKnot *knot, double t) {
    const double epsilon = 1e-5;
    tripod_pose before = evaluate_segment(segment, fmax(0, t - epsilon)),
                after = evaluate_segment(segment, fmin(1, t + epsilon));
    return tripod_vec3_along(tripod_vec3_scale(knot->tangent, segment->scale),
                             compute_forward_delta(&before, &after), segment->anchor_depth / epsilon);
}

static void init_segment_curve(SplineSegment *segment) {
    const tripod_pose *from = &segment->from.pose, *to = &segment->to.pose;
    segment->rotation = compute_relative_rotation(from, to);
    segment->scale = tripod_vec3_length(compute_eye_velocity(from, to, from));
    segment->anchor_depth = compute_anchor_depth(from, to);
    segment->anchor_delta = compute_anchor_delta(from, to);
    segment->start_tangent = compute_anchor_tangent(segment, &segment->from, 0);
    segment->end_tangent = compute_anchor_tangent(segment, &segment->to, 1);
    segment->progress = 0;
    if (segment->scale == 0 && segment->anchor_depth == 0) { // the eye is stationary
        memset(segment->arc_lengths, 0, sizeof segment->arc_lengths);
        return;
    }
    tripod_vec3 previous = from->eye;
    for (int i = 1; i <= ARC_LENGTH_SAMPLE_COUNT; i++) {
        tripod_vec3 eye = evaluate_segment(segment, (double)i / ARC_LENGTH_SAMPLE_COUNT).eye;
        segment->arc_lengths[i] = segment->arc_lengths[i - 1] + tripod_vec3_distance(previous, eye);
        previous = eye;
    }
}

static bool is_upright(const tripod_pose *pose, tripod_vec3 up) {
    return fabs(tripod_vec3_dot(tripod_pose_right(pose), up)) < 1e-6 &&
           fabs(tripod_pose_pitch(pose, up)) < 75;
}

// Inverts the arc-length table by binary search: returns the curve parameter at `progress`.
static double find_curve_parameter(const SplineSegment *segment) {
    double length = segment->progress * segment->arc_lengths[ARC_LENGTH_SAMPLE_COUNT];
    int index = 0;
    for (int stride = ARC_LENGTH_SAMPLE_COUNT / 2; stride > 0; stride /= 2)
        if (segment->arc_lengths[index + stride] <= length)
            index += stride;
    double interval = segment->arc_lengths[index + 1] - segment->arc_lengths[index];
    return interval > 0
               ? (index + (length - segment->arc_lengths[index]) / interval) / ARC_LENGTH_SAMPLE_COUNT
               : segment->progress;
}

// Whether the field of view and the distance change, while the target and its size on screen hardly do.
static bool is_dolly_zoom(const tripod_pose *from, const tripod_pose *to) {
    const double tolerance = 0.05; // relative to the change of distance
    double target_offset = tripod_vec3_distance(tripod_pose_target(from), tripod_pose_target(to));
    double size_ratio =
        tripod_pose_half_height(to, to->distance) / tripod_pose_half_height(from, from->distance);
    return from->fov != to->fov && target_offset < tolerance * fabs(to->distance - from->distance) &&
           fabs(log(size_ratio)) < tolerance * fabs(log(to->distance / from->distance));
}

// Derives the distance and the field of view from the target's actual depth, which keeps its size on screen.
static void apply_dolly_zoom(tripod_pose *pose, const tripod_pose *from, const tripod_pose *to,
                             double weight) {
    tripod_vec3 target = tripod_vec3_mix(tripod_pose_target(from), tripod_pose_target(to), weight);
    double half_height = tripod_pose_half_height(from, from->distance) * (1 - weight) +
                         tripod_pose_half_height(to, to->distance) * weight;
    pose->distance = fmax(tripod_pose_depth(pose, target), fmin(from->distance, to->distance) / 2);
    pose->fov = 2 * atan(half_height / pose->distance) / TRIPOD_RADIANS;
}

// Between two level poses the horizon stays level.
static tripod_pose sample_current_pose(const SplineSegment *segment, tripod_vec3 up) {
    const tripod_pose *from = &segment->from.pose, *to = &segment->to.pose;
    double t = find_curve_parameter(segment);
    tripod_pose pose = evaluate_segment(segment, t);
    if (is_upright(from, up) && is_upright(to, up))
        pose.orientation = tripod_look_along(tripod_pose_forward(&pose), up);
    if (is_dolly_zoom(from, to)) {
        apply_dolly_zoom(&pose, from, to, tripod_smoothstep(t));
    } else {
        pose.distance *= pow(to->distance / from->distance, tripod_smoothstep(t));
        pose.fov += (to->fov - from->fov) * tripod_smoothstep(t);
    }
    return pose;
}

static SplineKnot make_knot(const tripod_pose *before, const tripod_pose *pose, const tripod_pose *after,
                            tripod_vec3 up) {
    tripod_vec3 incoming = compute_eye_velocity(before, pose, pose),
                outgoing = compute_eye_velocity(pose, after, pose);
    double total_length = tripod_vec3_length(incoming) + tripod_vec3_length(outgoing);
    if (total_length == 0)
        return (SplineKnot){.pose = *pose};

    tripod_vec3 tangent = tripod_vec3_add(tripod_vec3_normalize(incoming), tripod_vec3_normalize(outgoing));
    if (tripod_vec3_length(tangent) > 1e-6) {
        tangent = tripod_vec3_normalize(tangent);
    } else { // the path reverses, so the tangent points sideways, away from the view direction
        tripod_vec3 side = tripod_quat_rotate(tripod_look_along(tripod_vec3_normalize(incoming), up),
                                              (tripod_vec3){1, 0, 0});
        // A larger rotation gets a narrower loop, which keeps the subject in view.
        double lateral_scale = 0.8 - 0.5 * tripod_vec3_length(compute_relative_rotation(before, pose)) / 180;
        tangent = tripod_vec3_scale(
            side, tripod_vec3_dot(side, tripod_pose_forward(pose)) > 0 ? -lateral_scale : lateral_scale);
    }
    tripod_vec3 rotation =
        tripod_vec3_add(compute_relative_rotation(before, pose), compute_relative_rotation(pose, after));
    return (SplineKnot){*pose, tangent, tripod_vec3_scale(rotation, 1 / total_length)};
}

// The index after `index`, or the bookmark count if playback ends there.
static uint32_t get_next_index(const tripod_step *step, uint32_t index) {
    uint32_t count = step->host->bookmark_count;
    return step->parameters[LOOP] && count > 1 ? (index + 1) % count : index + 1;
}

// The segment starts at the end of the previous one, or else at the current pose.
static void start_next_segment(PathState *path, const tripod_step *step) {
    const tripod_host *host = step->host;
    SplineSegment *segment = &path->segment;
    tripod_pose current = step->pose, next = current;
    host->bookmark(host, path->playback.next_index, &next);
    tripod_pose after = next;
    host->bookmark(host, get_next_index(step, path->playback.next_index), &after);

    segment->from = path->has_segment ? segment->to : make_knot(&current, &current, &next, host->up);
    segment->to = make_knot(&current, &next, &after, host->up);
    init_segment_curve(segment);
    path->has_segment = true;
}

static void advance_playback(PathState *path, tripod_step *step) {
    SplineSegment *segment = &path->segment;
    uint32_t count = step->host->bookmark_count;
    if (path->playback.next_index >= count)
        path->playback.next_index = 0;
    if (!path->has_segment)
        start_next_segment(path, step);

    // Zero-length segments take no time, so the loop needs a bound. The user can toggle the projection during
    // playback; it changes automatically only between two bookmarks that differ in it.
    double seconds = step->seconds;
    uint32_t max_segment_count = count < MAX_SEGMENTS_PER_STEP ? count + 1 : MAX_SEGMENTS_PER_STEP;
    for (uint32_t segment_count = 0; segment_count < max_segment_count; segment_count++) {
        double duration = fmax(segment->arc_lengths[ARC_LENGTH_SAMPLE_COUNT] /
                                   (step->parameters[SPEED] * step->host->radius),
                               tripod_vec3_length(segment->rotation) / MAX_ANGULAR_SPEED);
        int32_t projection = step->pose.projection;
        if (seconds < (1 - segment->progress) * duration) {
            segment->progress += seconds / duration;
            step->pose = sample_current_pose(segment, step->host->up);
            step->pose.projection = projection;
            return;
        }
        seconds -= (1 - segment->progress) * duration;
        step->pose = segment->to.pose;
        if (segment->from.pose.projection == segment->to.pose.projection)
            step->pose.projection = projection;
        path->playback.next_index = get_next_index(step, path->playback.next_index);
        if (path->playback.next_index >= count) {
            path->playback.is_playing = path->has_segment = false;
            return;
        }
        start_next_segment(path, step);
    }
}

static uint32_t path_step(void *state, tripod_step *step) {
    PathState *path = state;
    const tripod_host *host = step->host;
    uint32_t result = 0;
    if (step->kind == TRIPOD_STEP_ADOPT) {
        path->playback = (PlaybackState){0};
        path->has_segment = false;
    } else if (step->kind == TRIPOD_STEP_ACTION) {
        path->playback.is_playing = !path->playback.is_playing;
    } else if (step->kind == TRIPOD_STEP_WHEEL) {
        step->parameters[host->bookmark_count ? SPEED : TURNTABLE_SPEED] *= pow(1.15, step->notches);
    } else if (step->kind == TRIPOD_STEP_MOTION && step->buttons & TRIPOD_BUTTON_LEFT) {
        path->playback.is_playing = path->has_segment = false;
        tripod_step_turn_level(step, tripod_step_look(step, true, 0.3, 0), -89, 89);
    } else if (step->kind == TRIPOD_STEP_TIME && path->playback.is_playing) {
        result = TRIPOD_UNEASED;
        path->has_segment = path->has_segment && host->bookmark_count;
        if (host->bookmark_count)
            advance_playback(path, step);
        else
            tripod_step_turn(step, host->up, step->parameters[TURNTABLE_SPEED] * step->seconds);
    }
    return path->playback.is_playing ? result | TRIPOD_MOVING : result;
}

static uint32_t save_state(void *state, void *bytes) {
    memcpy(bytes, &((PathState *)state)->playback, sizeof(PlaybackState));
    return sizeof(PlaybackState);
}

static void restore_state(void *state, const void *bytes, uint32_t size) {
    if (size == sizeof(PlaybackState))
        memcpy(&((PathState *)state)->playback, bytes, size);
}

static const void *get_extension(const char *name) {
    static const tripod_handover handover = {save_state, restore_state};
    return strcmp(name, TRIPOD_HANDOVER) == 0 ? &handover : NULL;
}

const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "path",
    .summary = "Flies through the bookmarks, or turns like a turntable",
    .parameters = parameters,
    .actions = actions,
    .hints = hints,
    .state_size = sizeof(PathState),
    .step = path_step,
    .extension = get_extension,
};
