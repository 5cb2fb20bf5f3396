# cpack --config build/CPackConfig.cmake writes build/tripod_VERSION_ARCHITECTURE.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "Tripod maintainers <maintainers@users.noreply.tripod.example>"
    CACHE STRING "The maintainer that the Debian package names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Vulkan 3D viewer whose camera is a plugin")
set(CPACK_PACKAGE_DESCRIPTION "\
tripod shows OBJ, STL, PLY, glTF, FBX, Collada, 3MF, OFF and 3DS models, and
LAS, XYZ and PTS scans, with or without a GPU. Its cameras switch while it
runs, and a new one is a single C file that reloads on save. It also renders
to PNG and measures frame times.
The package includes the headers and the static camera library.")
# An explicit component, instead of ALL, avoids overwriting install_manifest.txt, which may list a real install.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} tripod Unspecified /)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)

# dpkg-shlibdeps finds what is linked, but not what is loaded at run time: volk loads the Vulkan loader,
# that loads a driver, and GLFW loads the X extensions for raw motion, monitors and cursors.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libxcursor1, libxi6, libxrandr2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev | libc-dev") # for --plugin FILE.c
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, make") # the last two build what `tripod new` writes

include(CPack)
