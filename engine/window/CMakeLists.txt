find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(x11 REQUIRED IMPORTED_TARGET x11)

tripod_module(window
    SOURCES captured_pointer.c frame_pacer.c gamepad.c monitor.c window.c x11_pointer.c
    PUBLIC tripod_gpu tripod_input
    PRIVATE glfw PkgConfig::x11)
target_compile_definitions(tripod_window PRIVATE GLFW_INCLUDE_NONE)
