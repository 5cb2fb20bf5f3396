# Language, warnings and sanitizers for every target.

include(${PROJECT_SOURCE_DIR}/controllers/RequireCompiler.cmake)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
# C++ is only for the interfaces to libraries that have no C API.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>"
    -ffp-contract=off # a recording replays to the same bits whether or not the processor has FMA
    -fno-math-errno)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TRIPOD_WERROR})

if(TRIPOD_SANITIZE)
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
    add_compile_options(-fsanitize=${TRIPOD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${TRIPOD_SANITIZE})
endif()
