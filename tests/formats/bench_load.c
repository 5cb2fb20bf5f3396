// Times loading and ray casts: bench_load MODEL...
#include "base/clock.h"
#include "formats/model.h"
#include "raycast/raycaster.h"
#include "scene/statistics.h"

#include <glib.h>
#include <stdio.h>

static constexpr int LOAD_COUNT = 7;
static constexpr int BRUTE_FORCE_RAY_COUNT = 10;
static constexpr int BVH_RAY_COUNT = 20000;

static tripod_vec3 generate_random_point(GRand *random, const SceneState *scene) {
    tripod_vec3 size = tripod_vec3_sub(scene->max, scene->min);
    return tripod_vec3_add(scene->min,
                           (tripod_vec3){size.x * g_rand_double(random), size.y * g_rand_double(random),
                                         size.z * g_rand_double(random)});
}

// Returns the mean over rays that start outside the bounds and pass through two points within them.
static double measure_ray_milliseconds(const SceneState *scene, const Raycaster *raycaster, int count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double start = clock_get_seconds(), size = tripod_vec3_length(tripod_vec3_sub(scene->max, scene->min));
    for (int i = 0; i < count; i++) {
        tripod_vec3 target = generate_random_point(random, scene);
        tripod_vec3 direction =
            tripod_vec3_normalize(tripod_vec3_sub(target, generate_random_point(random, scene)));
        raycaster_cast(
            raycaster,
            (Ray){tripod_vec3_sub(target, tripod_vec3_scale(direction, size)), direction, INFINITY, {}},
            &(RayHit){});
    }
    return (clock_get_seconds() - start) * 1e3 / count;
}

static bool measure_model(const char *path, Error *error) {
    SceneState *scene = nullptr;
    double min_load_seconds = INFINITY;
    for (int i = 0; i < LOAD_COUNT; i++) {
        scene_state_destroy(scene);
        double start = clock_get_seconds();
        scene = model_load(&(ModelRequest){.path = path, .importer_directory = BUILD_DIR}, error);
        min_load_seconds = fmin(min_load_seconds, clock_get_seconds() - start);
        if (!scene)
            return false;
    }
    Raycaster *raycaster = raycaster_create(scene, error);
    if (raycaster) {
        double brute_force_milliseconds = measure_ray_milliseconds(scene, raycaster, BRUTE_FORCE_RAY_COUNT),
               start = clock_get_seconds();
        raycaster_wait_for_bvh(raycaster);
        double build_seconds = clock_get_seconds() - start;
        printf("%10.0f %8.1f %12.2f %9.0f %8.4f  %s\n",
               (double)scene_count_primitives(scene, TOPOLOGY_TRIANGLES), min_load_seconds * 1e3,
               brute_force_milliseconds, build_seconds * 1e3,
               measure_ray_milliseconds(scene, raycaster, BVH_RAY_COUNT), path);
    }
    bool ok = raycaster != nullptr;
    raycaster_destroy(raycaster);
    scene_state_destroy(scene);
    return ok;
}

int main(int argc, char **argv) {
    printf("%10s %8s %12s %9s %8s\n", "triangles", "load ms", "brute ray ms", "BVH ms", "ray ms");
    for (int i = 1; i < argc; i++) {
        Error error;
        if (!measure_model(argv[i], &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}
