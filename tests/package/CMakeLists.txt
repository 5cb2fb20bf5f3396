tripod_test(test_install.py)
