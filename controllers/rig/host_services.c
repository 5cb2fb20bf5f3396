#include "host_services.h"

#include "rig_state.h"

#include <stdckdint.h>
#include <stdlib.h>

static bool cast_ray(const tripod_host *host, const tripod_ray *ray, tripod_hit *hit) {
    const tripod_rig *rig = host->context;
    tripod_ray unit_ray = {ray->origin, tripod_vec3_normalize(ray->direction)};
    bool is_valid =
        isfinite(tripod_vec3_length(unit_ray.origin)) && tripod_vec3_length(unit_ray.direction) > 0.5;
    double distance;
    tripod_vec3 normal;
    if (!is_valid || !rig->services.cast_ray ||
        !rig->services.cast_ray(rig->services.context, &unit_ray, &distance, &normal))
        return false;
    if (tripod_vec3_dot(normal, unit_ray.direction) > 0)
        normal = tripod_vec3_scale(normal, -1);
    *hit = (tripod_hit){tripod_vec3_along(unit_ray.origin, unit_ray.direction, distance), normal, distance};
    return true;
}

static void cast_rays(const tripod_host *host, const tripod_ray *rays, uint32_t count, tripod_hit *hits) {
    for (uint32_t i = 0; i < count; i++)
        if (!cast_ray(host, &rays[i], &hits[i]))
            hits[i] = (tripod_hit){.distance = INFINITY};
}

static bool get_bookmark(const tripod_host *host, uint32_t index, tripod_pose *pose) {
    const tripod_rig *rig = host->context;
    if (index >= rig->host.bookmark_count)
        return false;
    *pose = rig->bookmarks[index];
    return true;
}

[[nodiscard]] static bool reserve_bookmarks(tripod_rig *rig, size_t count) {
    if (count <= rig->bookmark_capacity)
        return true;
    size_t capacity = count + rig->bookmark_capacity / 2, byte_count;
    if (count > UINT32_MAX || ckd_mul(&byte_count, capacity, sizeof(tripod_pose)))
        return false;
    tripod_pose *bookmarks = realloc(rig->bookmarks, byte_count);
    if (!bookmarks)
        return false;
    rig->bookmarks = bookmarks;
    rig->bookmark_capacity = capacity;
    return true;
}

static void append_valid_bookmark(tripod_rig *rig, const tripod_pose *pose) {
    if (tripod_pose_valid(pose))
        rig->bookmarks[rig->host.bookmark_count++] = *pose;
}

bool tripod_rig_set_bookmarks(tripod_rig *rig, const tripod_pose *poses, uint32_t count) {
    if (!reserve_bookmarks(rig, count))
        return false;
    rig->host.bookmark_count = 0;
    for (uint32_t i = 0; i < count; i++)
        append_valid_bookmark(rig, &poses[i]);
    return true;
}

bool tripod_rig_add_bookmark(tripod_rig *rig, const tripod_pose *pose) {
    if (!reserve_bookmarks(rig, (size_t)rig->host.bookmark_count + 1))
        return false;
    append_valid_bookmark(rig, pose);
    return true;
}

void rig_send_notice(const tripod_rig *rig, tripod_notice kind) {
    if (rig->services.notice)
        rig->services.notice(rig->services.context, kind, rig->message.text);
}

void rig_flush_log(tripod_rig *rig) {
    if (!rig->pending_log_line[0])
        return;
    error_text_set(&rig->message, "%s: %s", rig->running_controller_name, rig->pending_log_line);
    rig->pending_log_line[0] = '\0';
    rig_send_notice(rig, TRIPOD_NOTICE_LOG);
}

static void log_line(const tripod_host *host, const char *text) {
    tripod_rig *rig = host->context;
    rig_flush_log(rig);
    snprintf(rig->pending_log_line, sizeof rig->pending_log_line, "%s", text ? text : "");
}

void rig_init_host(tripod_rig *rig) {
    rig->host = (tripod_host){.size = sizeof(tripod_host),
                              .context = rig,
                              .cast_ray = cast_ray,
                              .cast_rays = cast_rays,
                              .bookmark = get_bookmark,
                              .log = log_line,
                              .extension = host_find_extension};
}
