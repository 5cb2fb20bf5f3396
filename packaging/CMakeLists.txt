# Installs the files that belong to no module, and defines the Debian package.

# The link is relative, so the install is relocatable.
install(TARGETS tripod DESTINATION ${TRIPOD_PROGRAM_DIR})
cmake_path(ABSOLUTE_PATH TRIPOD_PROGRAM_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE program_dir)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_BINDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE bin_dir)
file(RELATIVE_PATH bin_to_program ${bin_dir} ${program_dir}/tripod)
file(CREATE_LINK ${bin_to_program} ${CMAKE_CURRENT_BINARY_DIR}/tripod SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tripod TYPE BIN)

set(data ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/shaders DESTINATION ${data}/tripod PATTERN CMakeLists.txt EXCLUDE)
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME tripod)
install(FILES tripod.desktop DESTINATION ${data}/applications)
install(FILES tripod.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES mime-types.xml DESTINATION ${data}/mime/packages RENAME tripod.xml)

install(CODE "
    set(program [==[$<TARGET_FILE:tripod>]==])
    set(man_dir [==[${CMAKE_INSTALL_MANDIR}/man1]==])
    set(description [==[${PROJECT_DESCRIPTION}]==])
    include([==[${CMAKE_CURRENT_SOURCE_DIR}/ManPages.cmake]==])")

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES copyright TYPE DOC)
# These libraries are compiled into the program, so their licence notices are installed with it.
foreach(package glslang-dev libcglm-dev libshaderc-dev libvulkan-volk-dev spirv-tools)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package} OPTIONAL)
endforeach()

include(Debian.cmake)
