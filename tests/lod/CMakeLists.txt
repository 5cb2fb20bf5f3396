tripod_test(test_lod_mesh.c LINK tripod_lod tripod_raycast)
