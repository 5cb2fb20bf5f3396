tripod_fuzzer(fuzz_script.c LINK tripod_input
    SEEDS ../released/bench/script.txt ../released/session/recording.txt)
tripod_test(test_bindings.c LINK tripod_input)
tripod_test(test_script.c LINK tripod_input)
tripod_test(test_stored_files.c LINK tripod_input)
tripod_test(test_released.c LINK tripod_input)
tripod_test(test_recorder.c LINK tripod_input)
