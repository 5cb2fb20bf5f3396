# The target shaderc_libraries. Debian 12's shared libshaderc lacks glslang, and its pkg-config files
# do not link, so where the shared library is incomplete, the archives are named one by one.
include(CheckLibraryExists)
set(CMAKE_REQUIRED_QUIET ON)
check_library_exists(shaderc shaderc_compiler_initialize "" SHADERC_SHARED_LINKS)

add_library(shaderc_libraries INTERFACE)
if(SHADERC_SHARED_LINKS)
    target_link_libraries(shaderc_libraries INTERFACE shaderc)
else()
    target_link_libraries(shaderc_libraries INTERFACE
        shaderc_combined glslang MachineIndependent OSDependent OGLCompiler GenericCodeGen
        SPIRV SPIRV-Tools-opt SPIRV-Tools stdc++ m)
endif()
