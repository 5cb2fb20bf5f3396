pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
# The system's Python comes first, since it is the one that sees the system's Pillow.
find_program(TRIPOD_PYTHON python3 HINTS /usr/bin REQUIRED)

set(test_environment
    TRIPOD_VALIDATE=1
    TRIPOD_BUILD=${PROJECT_BINARY_DIR}
    TRIPOD_SANITIZE=${TRIPOD_SANITIZE}
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache
    PYTHONDONTWRITEBYTECODE=1
    G_SLICE=always-malloc
    ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1
    UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)

# tripod_test(FILE [DISPLAY] [SOURCES ...] [LINK ...])
#
# Adds the test DIRECTORY/NAME for test_NAME.c, a cmocka program, or test_NAME.py, a unittest module
# that drives the built program. DISPLAY gives a cmocka program an X server of its own.
function(tripod_test file)
    cmake_parse_arguments(PARSE_ARGV 1 arg "DISPLAY" "" "SOURCES;LINK")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME directory)
    string(REGEX REPLACE "^test_|\\.(c|py)$" "" name ${file})
    if(file MATCHES "\\.py$")
        add_test(NAME ${directory}/${name} COMMAND ${TRIPOD_PYTHON} -m unittest -v test_${name}
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    else()
        set(target test_${directory}_${name})
        add_executable(${target} ${file} ${arg_SOURCES})
        target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
        target_compile_definitions(${target} PRIVATE
            BUILD_DIR="${PROJECT_BINARY_DIR}" TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
        target_link_libraries(${target} PRIVATE ${arg_LINK} PkgConfig::cmocka m)
        if(arg_DISPLAY)
            set(launcher xvfb-run --auto-servernum --server-args=-noreset)
        endif()
        add_test(NAME ${directory}/${name} COMMAND ${launcher} $<TARGET_FILE:${target}>)
    endif()
    set_tests_properties(${directory}/${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 240)
endfunction()

include(support/Fuzz.cmake)

add_subdirectory(base)
add_subdirectory(controllers)
add_subdirectory(scene)
add_subdirectory(raycast)
add_subdirectory(lod)
add_subdirectory(formats)
add_subdirectory(gpu)
add_subdirectory(render)
add_subdirectory(input)
add_subdirectory(session)
add_subdirectory(overlay)
add_subdirectory(app)
add_subdirectory(window)
add_subdirectory(bench)
add_subdirectory(package)
