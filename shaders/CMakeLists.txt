find_program(GLSLC glslc REQUIRED)

# tripod_compile_shaders(TARGET FILE...)
#
# Compiles each FILE to FILE.spv, and adds the interface library TARGET, whose dependents can #embed "FILE.spv".
function(tripod_compile_shaders target)
    # glslc's own dependency files break on a path with a space.
    file(GLOB included_files *.glsl *.h)
    set(output_directory ${CMAKE_CURRENT_BINARY_DIR}/spirv)
    file(MAKE_DIRECTORY ${output_directory})
    foreach(shader IN LISTS ARGN)
        set(output ${output_directory}/${shader}.spv)
        add_custom_command(OUTPUT ${output}
            COMMAND ${GLSLC} --target-env=vulkan1.2 -O -Werror -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
            DEPENDS ${shader} ${included_files}
            COMMENT "Compiling shader ${shader}"
            VERBATIM)
        list(APPEND outputs ${output})
    endforeach()
    add_library(${target} INTERFACE ${outputs})
    target_compile_options(${target} INTERFACE --embed-dir=${output_directory})
endfunction()

tripod_compile_shaders(tripod_spirv surface.vert surface.frag grid.vert grid.frag overlay.vert overlay.frag)

# For shared.h.
add_library(tripod_shaders INTERFACE)
target_include_directories(tripod_shaders INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
