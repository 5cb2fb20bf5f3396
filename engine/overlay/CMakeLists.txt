tripod_module(overlay
    SOURCES canvas.c font.c frame_time_panel.c gizmo.c help_panel.c notifications.c overlay.c parameter_panel.c
            progress_bar.c slider.c timeline_panel.c toolbar.c ui.c
    PUBLIC tripod_image tripod_input tripod_rig tripod_scene
    PRIVATE PkgConfig::stb)

# font.c embeds Inter from the system's package.
set(font_directories opentype/inter truetype/inter rsms-inter-fonts inter OTF TTF)
find_file(TRIPOD_FONT_REGULAR NAMES Inter-Regular.otf Inter-Regular.ttf
    PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES ${font_directories} REQUIRED)
find_file(TRIPOD_FONT_SEMIBOLD NAMES Inter-SemiBold.otf Inter-SemiBold.ttf
    PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES ${font_directories} REQUIRED)
set_source_files_properties(font.c PROPERTIES COMPILE_DEFINITIONS
    "REGULAR_FONT_PATH=\"${TRIPOD_FONT_REGULAR}\";SEMIBOLD_FONT_PATH=\"${TRIPOD_FONT_SEMIBOLD}\"")
