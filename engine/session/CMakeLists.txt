tripod_module(session
    SOURCES
        controller_lookup.c
        document.c
        parameter_settings.c
        playback_state.c
        selector.c
        session.c
        session_document.c
        session_events.c
        session_playback.c
        session_plugins.c
        session_recording.c
        session_script.c
        session_validation.c
        start_view.c
        timeline.c
        viewport.c
        viewport_bookmarks.c
        visibility.c

        plugins/compiler.c
        plugins/discovery.c
        plugins/make_rule.c
        plugins/plugin_file.c
        plugins/plugins.c
        plugins/subprocess.c
    PUBLIC tripod_base tripod_host tripod_input tripod_raycast tripod_scene)
