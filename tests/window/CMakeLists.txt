tripod_test(test_files.py)
tripod_test(test_input.py)
tripod_test(test_life.py)

# Stands in for a gamepad, which a test machine does not have.
add_library(fake_gamepad MODULE fake_gamepad.c)
target_compile_options(fake_gamepad PRIVATE -fno-sanitize=all)
target_link_options(fake_gamepad PRIVATE -fno-sanitize=all)
