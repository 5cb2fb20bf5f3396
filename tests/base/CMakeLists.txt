tripod_test(test_file_watcher.c LINK tripod_base)
tripod_test(test_text_and_files.c LINK tripod_base)
tripod_test(test_thread_pool.c LINK tripod_base)
tripod_test(test_file_guard.c LINK tripod_base)
