add_library(tripod_host STATIC
    child_process.c conformance.c helper_process.c library.c plugin.c protocol.c random_input.c rig_harness.c
    serialized_descriptor.c symbolizer.c watchdog.c)
target_include_directories(tripod_host PUBLIC ..)
target_link_libraries(tripod_host PUBLIC tripod_rig ${CMAKE_DL_LIBS})

add_executable(tripod-plugin-host crash_handler.c helper_main.c)
target_link_libraries(tripod-plugin-host PRIVATE tripod_host)
target_link_options(tripod-plugin-host PRIVATE -static-libgcc) # the unwinder; saves loading libgcc_s at each start
set_target_properties(tripod-plugin-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(viewer tripod-plugin-host)
install(TARGETS tripod-plugin-host DESTINATION ${TRIPOD_PROGRAM_DIR})

tripod_verify_headers(tripod_host PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/.. ${CMAKE_CURRENT_SOURCE_DIR})
