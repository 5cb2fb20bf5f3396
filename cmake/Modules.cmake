find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Helper programs and plugins sit beside the executable: in the top of the build tree, and in this
# directory of an install, where bin/tripod is a link.
set(TRIPOD_PROGRAM_DIR ${CMAKE_INSTALL_LIBDIR}/tripod)

# Lists the headers under `directory` as the target's header set, with `base_directory` as their include root.
# The target all_verify_header_sets then compiles each of them on its own.
function(tripod_verify_headers target scope base_directory directory)
    file(GLOB_RECURSE headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h)
    list(TRANSFORM headers PREPEND ${directory}/)
    set_source_files_properties(${headers} PROPERTIES LANGUAGE C)
    target_sources(${target} ${scope} FILE_SET HEADERS BASE_DIRS ${base_directory} FILES ${headers})
    set_target_properties(${target} PROPERTIES VERIFY_${scope}_HEADER_SETS ON)
endfunction()

# tripod_module(NAME [SOURCES ...] [PUBLIC ...] [PRIVATE ...])
#
# Makes the current directory the library tripod_NAME: static, or header-only without SOURCES. Its headers are
# "NAME/file.h", through a symlink that only its dependents can see, so an include that violates the layering
# fails to compile.
function(tripod_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    set(include_directory ${PROJECT_BINARY_DIR}/modules/${name})
    file(MAKE_DIRECTORY ${include_directory})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_directory}/${name} SYMBOLIC)
    if(arg_SOURCES)
        add_library(tripod_${name} STATIC ${arg_SOURCES})
        target_include_directories(tripod_${name} PUBLIC ${include_directory})
        target_link_libraries(tripod_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
        tripod_verify_headers(tripod_${name} PRIVATE ${include_directory} ${include_directory}/${name})
    else()
        add_library(tripod_${name} INTERFACE)
        target_include_directories(tripod_${name} INTERFACE ${include_directory})
        target_link_libraries(tripod_${name} INTERFACE ${arg_PUBLIC})
        tripod_verify_headers(tripod_${name} INTERFACE ${include_directory} ${include_directory}/${name})
    endif()
endfunction()
