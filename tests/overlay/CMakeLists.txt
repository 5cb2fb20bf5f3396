tripod_test(test_overlay.c LINK tripod_overlay)
tripod_test(test_timeline_panel.c LINK tripod_overlay)

add_executable(bench_overlay bench_overlay.c)
target_link_libraries(bench_overlay PRIVATE tripod_overlay)
