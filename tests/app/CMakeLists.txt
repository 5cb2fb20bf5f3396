tripod_test(test_background.py)
tripod_test(test_replay.py)
tripod_test(test_render.py)
tripod_test(test_released.py)
