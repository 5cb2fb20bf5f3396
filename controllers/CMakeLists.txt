# The camera library. It builds as part of the viewer, and alone: cmake -S controllers -B build-cameras
cmake_minimum_required(VERSION 4.4)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(tripod VERSION 1.0.0 LANGUAGES C)
    include(RequireCompiler.cmake)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release)
    endif()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(tripod_headers INTERFACE)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS include/*.h)
target_sources(tripod_headers INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
set_target_properties(tripod_headers PROPERTIES EXPORT_NAME headers VERIFY_INTERFACE_HEADER_SETS ON)

add_library(tripod_rig_objects OBJECT
    builtin/focus.c builtin/fps.c builtin/orbit.c
    rig/controller_instance.c rig/descriptor.c rig/dispatch.c rig/displayed_pose.c rig/events.c rig/framing.c
    rig/host_services.c rig/pose_delta.c rig/pose_smoother.c rig/pose_transition.c rig/projection.c
    rig/registry.c rig/rig.c rig/update.c)
file(GLOB private_headers CONFIGURE_DEPENDS builtin/*.h rig/*.h)
target_sources(tripod_rig_objects PRIVATE FILE_SET HEADERS FILES ${private_headers})
target_compile_features(tripod_rig_objects PRIVATE c_std_23)
target_compile_options(tripod_rig_objects PRIVATE -ffp-contract=off -fno-lto) # objcopy needs machine code
target_link_libraries(tripod_rig_objects PRIVATE tripod_headers)
set_target_properties(tripod_rig_objects PROPERTIES POSITION_INDEPENDENT_CODE ON VERIFY_PRIVATE_HEADER_SETS ON)

# A static library exports every non-static symbol. Partially linking its objects first lets objcopy localize all
# symbols except tripod_* and the compiler's own.
add_custom_command(OUTPUT rig.o
    COMMAND ${CMAKE_LINKER} -r -o rig.o $<TARGET_OBJECTS:tripod_rig_objects>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tripod_* --keep-global-symbol=_* rig.o
    DEPENDS tripod_rig_objects $<TARGET_OBJECTS:tripod_rig_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(tripod_rig STATIC ${CMAKE_CURRENT_BINARY_DIR}/rig.o)
target_link_libraries(tripod_rig PUBLIC tripod_headers m)
set_target_properties(tripod_rig PROPERTIES EXPORT_NAME rig LINKER_LANGUAGE C)

# INCLUDES serves projects whose CMake is older than 3.23, and so ignores imported file sets.
install(TARGETS tripod_headers tripod_rig EXPORT tripod
    FILE_SET HEADERS
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/tripod)
install(EXPORT tripod NAMESPACE tripod:: FILE tripod-targets.cmake DESTINATION ${package_directory})
write_basic_package_version_file(tripod-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES tripod-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tripod-config-version.cmake DESTINATION ${package_directory})

# Paths between installed files are relative, so an install works from any prefix.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tripod.pc.in tripod.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tripod.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET viewer)
    add_subdirectory(host)
    add_subdirectory(plugins)
endif()
