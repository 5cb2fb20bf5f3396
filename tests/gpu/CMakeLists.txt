add_library(test_vulkan_mocks STATIC hooks.c minimal_device.c)
target_include_directories(test_vulkan_mocks PRIVATE ../support)
target_link_libraries(test_vulkan_mocks PUBLIC tripod_gpu PkgConfig::cmocka)

tripod_compile_shaders(test_gpu_spirv multiply.comp)

tripod_test(test_commands.c LINK test_vulkan_mocks test_gpu_spirv)
set_target_properties(test_gpu_commands PROPERTIES C_COMPILER_LAUNCHER "") # ccache misses changes to an #embed
tripod_test(test_pipeline_cache.c LINK test_vulkan_mocks)
