tripod_test(test_meshes.c LINK tripod_scene)
tripod_test(test_fit.c LINK tripod_scene tripod_rig)
tripod_test(test_scene_state.c LINK tripod_scene)
tripod_test(test_animation.c LINK tripod_raycast)

add_executable(bench_animation bench_animation.c)
target_link_libraries(bench_animation PRIVATE tripod_scene)
