tripod_test(test_bvh.c LINK tripod_raycast)
tripod_test(test_points_and_lines.c LINK tripod_raycast)
tripod_test(test_raycaster.c LINK tripod_raycast)
tripod_test(test_point_picking.py)
