add_library(test_render_fixture STATIC fixture.c)
target_include_directories(test_render_fixture PRIVATE ../support)
target_link_libraries(test_render_fixture PUBLIC tripod_render tripod_rig test_vulkan_mocks)

tripod_test(test_clip_space.c LINK test_render_fixture)
tripod_test(test_culling.c LINK test_render_fixture)
tripod_test(test_faults.c DISPLAY LINK test_render_fixture tripod_window)
tripod_test(test_limits.c LINK test_render_fixture)
tripod_test(test_materials.c LINK test_render_fixture)
