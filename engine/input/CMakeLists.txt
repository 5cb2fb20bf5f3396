pkg_check_modules(inih REQUIRED IMPORTED_TARGET inih)

tripod_module(input
    SOURCES
        actions.c
        bindings.c
        bookmarks.c
        config.c
        config_writer.c
        event_syntax.c
        input_translator.c
        keys.c
        model_settings.c
        name_lookup.c
        playback.c
        recorder.c
        script.c
        text_file.c
    PUBLIC tripod_base tripod_headers
    PRIVATE PkgConfig::inih)
