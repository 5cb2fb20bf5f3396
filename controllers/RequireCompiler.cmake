# Included by the viewer's build, and by the camera library's when it is built alone.
if(NOT ((CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) OR
        (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
    message(FATAL_ERROR
        "tripod is written in C23 and requires GCC 16 or Clang 22, or later, but ${CMAKE_C_COMPILER} is "
        "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Set CC to a newer compiler, and configure again "
        "with cmake --fresh.")
endif()
