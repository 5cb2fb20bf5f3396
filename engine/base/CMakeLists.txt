tripod_module(base
    SOURCES
        array.c
        error.c
        file_guard.c
        file_identity.c
        file_watcher.c
        files.c
        text.c
        text_encoding.c
        thread_pool.c
    PUBLIC PkgConfig::glib m
    PRIVATE Threads::Threads)
