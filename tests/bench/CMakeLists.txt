tripod_test(test_statistics.c LINK tripod_bench)
tripod_test(test_comparison.c LINK tripod_bench)
tripod_test(test_bench.py)
tripod_test(test_compare.py)
tripod_test(test_ending.py)

tripod_plugin(hitch hitch.c ${CMAKE_CURRENT_BINARY_DIR})
