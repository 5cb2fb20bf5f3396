tripod_plugin(probe1 probe.c ${CMAKE_CURRENT_BINARY_DIR})
tripod_plugin(probe2 probe.c ${CMAKE_CURRENT_BINARY_DIR})
tripod_plugin(future probe.c ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(plugin_probe1 PRIVATE VERSION=1 ABI=1)
target_compile_definitions(plugin_probe2 PRIVATE VERSION=2 ABI=1)
target_compile_definitions(plugin_future PRIVATE VERSION=1 ABI=2)
tripod_plugin(first v1/first.c ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(plugin_first BEFORE PRIVATE v1)
tripod_plugin(my-camera ${PROJECT_SOURCE_DIR}/controllers/plugins/template/camera.c ${CMAKE_CURRENT_BINARY_DIR})

add_executable(embed ${PROJECT_SOURCE_DIR}/controllers/examples/embed.c)
target_link_libraries(embed PRIVATE tripod_rig)

add_library(camera_fixture STATIC camera_fixture.c)
target_include_directories(camera_fixture PUBLIC ../support)
target_compile_definitions(camera_fixture PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(camera_fixture PUBLIC tripod_host PkgConfig::cmocka)

foreach(name builtin bundled interaction isolation rig smoothing)
    tripod_test(test_${name}.c LINK camera_fixture)
endforeach()

# The loader finds the helper and the headers beside the executable, so this test is built beside tripod.
tripod_test(test_reload.c LINK camera_fixture tripod_session)
set_target_properties(test_controllers_reload PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

tripod_test(test_commands.py)
tripod_test(test_frozen_api.py)
tripod_test(test_library.py)
tripod_test(test_path_scaling.py)
tripod_test(test_plugin_faults.py)
tripod_test(test_window_plugins.py)

add_executable(bench_cameras bench_cameras.c)
target_link_libraries(bench_cameras PRIVATE camera_fixture tripod_rig_objects)
