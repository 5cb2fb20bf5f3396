# tripod_plugin(NAME SOURCE DIRECTORY) builds DIRECTORY/NAME.so, as the target plugin_NAME.
function(tripod_plugin name source directory)
    add_library(plugin_${name} MODULE ${source})
    target_link_libraries(plugin_${name} PRIVATE tripod_headers m)
    set_target_properties(plugin_${name} PROPERTIES
        OUTPUT_NAME ${name} PREFIX "" C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${directory})
endfunction()

foreach(name arcball map path walk)
    tripod_plugin(${name} ${name}.c ${PROJECT_BINARY_DIR}/plugins)
    set_target_properties(plugin_${name} PROPERTIES C_STANDARD 11) # users copy these and use their own compiler
    add_dependencies(viewer plugin_${name})
    install(TARGETS plugin_${name} DESTINATION ${TRIPOD_PROGRAM_DIR}/plugins)
endforeach()

# `tripod new` and `--plugin FILE.c` look for the template and the headers beside the program.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/template ${PROJECT_BINARY_DIR}/template SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/../include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(CREATE_LINK ../${lib_to_include} ${CMAKE_CURRENT_BINARY_DIR}/include SYMBOLIC)
install(DIRECTORY template DESTINATION ${TRIPOD_PROGRAM_DIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/include DESTINATION ${TRIPOD_PROGRAM_DIR})
