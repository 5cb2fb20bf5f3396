pkg_check_modules(glib REQUIRED IMPORTED_TARGET GLOBAL glib-2.0)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(cglm REQUIRED IMPORTED_TARGET GLOBAL cglm)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

# Each folder may use only those above it.
add_subdirectory(base)
add_subdirectory(scene)
add_subdirectory(detail)
add_subdirectory(gpu)
add_subdirectory(formats)
add_subdirectory(render)
add_subdirectory(input)
add_subdirectory(window)
add_subdirectory(overlay)
add_subdirectory(bench)

add_subdirectory(app)
