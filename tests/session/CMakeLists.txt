tripod_test(test_session.c LINK tripod_session)
tripod_test(test_timeline.c LINK tripod_session)
