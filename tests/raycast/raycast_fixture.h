// Casts every ray twice, by brute force and through the BVH, and checks that the results are bit-identical.
#pragma once

#include "../scene/scene_fixtures.h"
#include "raycast/raycaster.h"

typedef struct RaycastFixture {
    SceneState *scene;
    Raycaster *brute_force, *accelerated;
} RaycastFixture;

// Takes ownership of `scene`.
static inline RaycastFixture fixture_create(SceneState *scene) {
    Error error;
    require(scene);
    RaycastFixture fixture = {scene, raycaster_create(scene, &error), raycaster_create(scene, &error)};
    require(fixture.brute_force && fixture.accelerated && raycaster_wait_for_bvh(fixture.accelerated));
    return fixture;
}

static inline void fixture_destroy(RaycastFixture *fixture) {
    raycaster_destroy(fixture->brute_force);
    raycaster_destroy(fixture->accelerated);
    scene_state_destroy(fixture->scene);
}

static inline void fixture_update(RaycastFixture *fixture) {
    scene_state_update(fixture->scene);
    raycaster_update(fixture->brute_force);
    raycaster_update(fixture->accelerated);
}

// A miss has the distance INFINITY and the instance NO_INDEX.
static inline RayHit cast_ray(const Raycaster *raycaster, Ray ray) {
    RayHit hit = {.distance = INFINITY, .instance = NO_INDEX};
    bool has_hit = raycaster_cast(raycaster, ray, &hit);
    assert_int_equal(has_hit, hit.instance != NO_INDEX);
    return hit;
}

static inline RayHit fixture_cast(const RaycastFixture *fixture, Ray ray) {
    RayHit expected = cast_ray(fixture->brute_force, ray), actual = cast_ray(fixture->accelerated, ray);
    assert_memory_equal(&actual, &expected, sizeof expected);
    return actual;
}

#define assert_miss(hit) assert_int_equal((hit).instance, NO_INDEX)

static inline Ray make_downward_ray(double x, double y, double z) {
    return (Ray){.origin = {x, y, z}, .direction = {0, 0, -1}, .max_distance = INFINITY};
}

static inline tripod_vec3 make_random_vector(GRand *random, double max_component) {
    double x = g_rand_double_range(random, -max_component, max_component);
    double y = g_rand_double_range(random, -max_component, max_component);
    return (tripod_vec3){x, y, g_rand_double_range(random, -max_component, max_component)};
}

// With shear and non-uniform scale. Half of them mirror.
static inline Affine3d make_random_transform(GRand *random, double max_translation) {
    Affine3d transform = affine_from_translation(make_random_vector(random, max_translation));
    for (int i = 0; i < 9; i++)
        transform.rows[i / 3][i % 3] = g_rand_double_range(random, -1, 1);
    return transform;
}

static inline float get_terrain_height(float x, float y) {
    return 3 * sinf(x / 3) * cosf(y / 2);
}
