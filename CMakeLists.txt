cmake_minimum_required(VERSION 4.4)
project(tripod VERSION 1.0.0 LANGUAGES C CXX DESCRIPTION "A Vulkan 3D viewer whose camera is a plugin")

option(TRIPOD_TESTS "Build the tests" OFF)
option(TRIPOD_WERROR "Treat warnings as errors" OFF)
set(TRIPOD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Modules.cmake)

# Builds the program with all that it starts or loads at run time, and no tests.
add_custom_target(viewer)
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF) # an up-to-date make build prints nothing

add_subdirectory(controllers)
add_subdirectory(shaders)
add_subdirectory(engine)
add_subdirectory(packaging)

if(TRIPOD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
